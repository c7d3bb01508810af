// The property test: each draw is a cloud, a convolution and a layer, all from its number.
#include <stdlib.h>

#include "tests/sparse/reference.h"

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
    spec.relu = random_below(random, 2);
    return spec;
}

// The header's rule, found by trial: the least shift that keeps a cell's end inside the window.
static int64_t cell_of(int64_t coord, const tcsparseWindow *window, int axis) {
    int stride = window->stride[axis];
    int first = -(window->kernel[axis] / 2) * window->dilation[axis];
    int last = first + (window->kernel[axis] - 1) * window->dilation[axis];
    int shift = 0;
    while (stride - 1 - shift > last && -shift > first)
        shift++;
    coord += shift;
    return coord / stride - (coord % stride < 0);
}

static test_cloud check_strided_sites(tcsparseSites *coarse, tcsparseSites sites, int columns,
                                      const tcsparseWindow *window) {
    test_cloud cells = cloud_of(sites, columns);
    for (int i = 0; i < cells.count * cells.columns; i++) {
        int axis = i % cells.columns - (cells.columns - 3);
        if (axis >= 0)
            cells.coords[i] = (int32_t)cell_of(cells.coords[i], window, axis);
    }
    make_distinct(&cells);
    WORKS(tcsparseCreateStridedSites(coarse, sites, window, NULL));
    test_cloud made = cloud_of(*coarse, columns);
    require_same_rows(made, cells);
    free(made.coords);
    return cells;
}

LOOP_TEST(a_drawn_convolution_is_right, 0, at_full_size ? 200 : 48) {
    test_random random = {(uint64_t)_i};
    convolution_kind kind = _i % KINDS;
    int count = 1 + random_below(&random, _i % 5 ? 200 : at_full_size ? 4000 : 700);
    int columns = 3 + random_below(&random, 2);
    int side = 2 + random_below(&random, 20);
    const int32_t corners[] = {0, -side / 2, -1001, 123456789, INT32_MIN, INT32_MAX - side + 1};
    int32_t corner = corners[random_below(&random, kind == OTHER_SITES ? 2 : COUNT(corners))];
    tcsparseWindow window = draw_window(&random, kind);

    test_cloud clouds[2] = {random_cloud(&random, count, columns, side, corner)};
    tcsparseSites sites[2] = {sites_of(clouds[0])};
    test_cloud decoded = cloud_of(sites[0], columns);
    require_same_rows(decoded, clouds[0]);
    free(decoded.coords);
    if (kind == OTHER_SITES) {
        clouds[1] = random_cloud(&random, count / 2 + 1, columns, side, -random_below(&random, 9));
        sites[1] = sites_of(clouds[1]);
    } else if (kind != SUBMANIFOLD) {
        clouds[1] = check_strided_sites(&sites[1], sites[0], columns, &window);
    }

    int from = kind == TRANSPOSED;
    int to = kind == STRIDED || kind == OTHER_SITES;
    if (kind == TRANSPOSED || (kind == OTHER_SITES && random_below(&random, 2)))
        window.flags = TCSPARSE_TRANSPOSED;
    test_map expected = brute_force_map(clouds[from], clouds[to], &window);
    tcsparseMap map = plan_and_check(sites[from], sites[to], &window, expected);
    for (int i = 0; i < 2; i++) {
        tcsparseDestroySites(sites[i]);
        free(clouds[i].coords);
    }
    (void)run_and_check(map, expected, draw_layer(&random));
    tcsparseDestroyMap(map);
    free(expected.neighbors);
}

void add_sparse_draw_tests(TCase *tests) {
    add_file_tests(tests);
}
