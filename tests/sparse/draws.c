// The property test: each draw is a cloud, a convolution and a layer, all from its number.
#include <stdlib.h>

#include "tests/sparse/layers.h"

typedef enum { SUBMANIFOLD, STRIDED, TRANSPOSED, OTHER_SITES, KINDS } convolution_kind;

static tcsparseWindow draw_window(test_random *random, convolution_kind kind) {
    tcsparseWindow window = cubic_window(1 + random_below(random, 5), kind == SUBMANIFOLD ? 1 : 2);
    bool cubic = random_below(random, 2);
    bool dilated = random_below(random, 3) == 0;
    for (int axis = 0; axis < 3; axis++) {
        if (!cubic)
            window.kernel[axis] = 1 + random_below(random, 5);
        if (!cubic && kind != SUBMANIFOLD)
            window.stride[axis] = 1 + random_below(random, 4);
        if (dilated)
            window.dilation[axis] = 1 + random_below(random, 3);
    }
    return window;
}

static test_layer draw_layer(test_random *random) {
    test_layer spec = {.seed = random_bits(random)};
    // Half of the draws have every array in whole chunks of 16 bytes.
    bool whole = random_below(random, 2);
    int *sizes[] = {&spec.in, &spec.out, &spec.input_gap, &spec.output_gap, &spec.misalignment};
    for (int i = 0; i < COUNT(sizes); i++) {
        int unit = whole ? 8 : 1 << random_below(random, 4);
        *sizes[i] = unit * (i < 2 ? 1 + random_below(random, 72 / unit) : random_below(random, 2));
    }
    spec.tile = random_below(random, 2) ? 1 + random_below(random, tcsparseGetTileCount()) : 0;
    spec.work_area = random_below(random, 2);
    spec.bias = random_below(random, 2);
    spec.flags = random_below(random, 2) ? TCSPARSE_RELU : 0;
    return spec;
}

static void draw_padding(test_random *random, tcsparseWindow *window) {
    bool padded = random_below(random, 2);
    bool bounded = random_below(random, 3) == 0;
    window->flags |= (padded ? TCSPARSE_PADDED : 0) | (random_below(random, 2) ? TCSPARSE_GROW : 0);
    for (int axis = 0; axis < 3; axis++) {
        int span = (window->kernel[axis] - 1) * window->dilation[axis];
        window->padding[axis] = padded ? random_below(random, span + 2) : 0;
        window->outputShape[axis] = bounded ? random_below(random, 9) : 0;
    }
}

// Too few values would not average their rounding, so these have three channels or more.
static void draw_training(test_random *random, test_layer *spec) {
    int format = random_below(random, 3);
    bool mixed = random_below(random, 2);
    for (int i = 0; i < ARRAYS; i++)
        spec->formats[i] = mixed ? random_below(random, 3) : format;
    spec->in = spec->in < 3 ? 3 : spec->in;
    spec->out = spec->out < 3 ? 3 : spec->out;
    spec->flags |= random_below(random, 2) ? TCSPARSE_OUTPUT_MAJOR : 0;
    spec->flags |= random_below(random, 3) ? 0 : TCSPARSE_REVERSED;
    spec->work_area = true;
    spec->gradients = random_below(random, 2) ? ALL_GRADIENTS : 1 + random_below(random, 7);
}

// The header's rule, found by trial: the least shift that keeps a cell's end inside the window.
static int64_t cell_of(int64_t coord, const tcsparseWindow *window, int axis) {
    int stride = window->stride[axis];
    int first = -(int)padding_of(window, axis);
    int last = first + (window->kernel[axis] - 1) * window->dilation[axis];
    int shift = 0;
    while (stride - 1 - shift > last && -shift > first)
        shift++;
    coord += shift;
    return coord / stride - (coord % stride < 0);
}

// Whether a site comes of this input and offset. Without growth, the first offset names the cell.
static bool find_fed_site(const int32_t *fine, const tcsparseWindow *window, int offset,
                          int32_t *coarse) {
    bool grows = window->flags & TCSPARSE_GROW;
    bool found = grows || offset == 0;
    for (int axis = 0; axis < 3; offset /= window->kernel[axis++]) {
        int64_t index = offset % window->kernel[axis];
        int64_t start = fine[axis] + padding_of(window, axis) - index * window->dilation[axis];
        int64_t site = grows ? start / window->stride[axis] : cell_of(fine[axis], window, axis);
        found &= !grows || start % window->stride[axis] == 0;
        found &= !window->outputShape[axis] || (site >= 0 && site < window->outputShape[axis]);
        coarse[axis] = (int32_t)site;
    }
    return found;
}

static test_cloud check_strided_sites(tcsparseSites *coarse, tcsparseSites sites, test_cloud fine,
                                      const tcsparseWindow *window) {
    int columns = fine.columns;
    int offsets = window->kernel[0] * window->kernel[1] * window->kernel[2];
    test_cloud cells = {test_allocate((size_t)fine.count * offsets, columns * sizeof(int32_t)), 0,
                        columns};
    for (int i = 0; i < fine.count * offsets; i++) {
        const int32_t *from = fine.coords + (size_t)(i / offsets) * columns;
        int32_t *to = cells.coords + (size_t)cells.count * columns;
        *to = *from;
        cells.count += find_fed_site(from + columns - 3, window, i % offsets, to + columns - 3);
    }
    make_distinct(&cells);
    WORKS(tcsparseCreateStridedSites(coarse, sites, window, NULL));
    test_cloud made = cloud_of(*coarse, columns);
    require_same_rows(made, cells);
    free(made.coords);
    return cells;
}

static void check_draw(int number, bool trains) {
    test_random random = {(uint64_t)number + (trains ? 1000 : 0)};
    convolution_kind kind = number % KINDS;
    int count = 1 + random_below(&random, number % 5 ? 200 : at_full_size ? 4000 : 700);
    int columns = 3 + random_below(&random, 2);
    int side = 2 + random_below(&random, 20);
    const int32_t corners[] = {0, -side / 2, -1001, 123456789, INT32_MIN, INT32_MAX - side + 1};
    int choices = kind == OTHER_SITES ? 2 : COUNT(corners) - 2 * trains;
    int32_t corner = corners[random_below(&random, choices)];
    tcsparseWindow window = draw_window(&random, kind);
    if (trains) {
        window.flags = TCSPARSE_BACKWARD;
        draw_padding(&random, &window);
        count = window.flags & TCSPARSE_GROW ? count / 4 + 1 : count;
    }

    test_cloud clouds[2] = {random_cloud(&random, count, columns, side, corner)};
    tcsparseSites sites[2] = {sites_of(clouds[0])};
    test_cloud decoded = cloud_of(sites[0], columns);
    require_same_rows(decoded, clouds[0]);
    free(decoded.coords);
    if (kind == OTHER_SITES) {
        clouds[1] = random_cloud(&random, count / 2 + 1, columns, side, -random_below(&random, 9));
        sites[1] = sites_of(clouds[1]);
    } else if (kind != SUBMANIFOLD) {
        clouds[1] = check_strided_sites(&sites[1], sites[0], clouds[0], &window);
    }

    int from = kind == TRANSPOSED;
    int to = kind == STRIDED || kind == OTHER_SITES;
    if (kind == TRANSPOSED || (kind == OTHER_SITES && random_below(&random, 2)))
        window.flags |= TCSPARSE_TRANSPOSED;
    test_map expected = brute_force_map(clouds[from], clouds[to], &window);
    tcsparseMap map = plan_and_check(sites[from], sites[to], &window, expected);
    test_layer spec = draw_layer(&random);
    if (trains)
        draw_training(&random, &spec);
    if (spec.flags & TCSPARSE_REVERSED) {
        free(expected.neighbors);
        window.flags ^= TCSPARSE_TRANSPOSED;
        expected = brute_force_map(clouds[to], clouds[from], &window);
    }
    for (int i = 0; i < 2; i++) {
        tcsparseDestroySites(sites[i]);
        free(clouds[i].coords);
    }
    (void)run_and_check(map, expected, spec);
    tcsparseDestroyMap(map);
    free(expected.neighbors);
}

LOOP_TEST(a_drawn_convolution_is_right, 0, at_full_size ? 200 : 48) {
    check_draw(_i, false);
}

// With padding, growth, formats and gradients.
LOOP_TEST(a_drawn_convolution_trains, 0, at_full_size ? 400 : 96) {
    check_draw(_i, true);
}

void add_sparse_draw_tests(TCase *tests) {
    add_file_tests(tests);
}
