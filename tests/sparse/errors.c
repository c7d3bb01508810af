// Bad input gets a code and a message, and nothing is written or leaked.
#include <stdlib.h>

#include "tests/sparse/support.h"

static void refuses_cloud(const int32_t *coords, int count, int columns, tcsparseResult code,
                          const char *words) {
    int32_t *memory = upload(coords, sizeof(int32_t) * count * columns);
    tcsparseCloud cloud = {
        .size = sizeof cloud, .count = count, .columns = columns, .coords = memory};
    tcsparseSites sites = (tcsparseSites)&cloud;
    REFUSES(tcsparseCreateSites(&sites, &cloud, NULL), code, words);
    ck_assert_ptr_null(sites);
    backend_free(memory);
}

TEST(bad_coordinates_are_named) {
    const int32_t twice[] = {1, -2, 3, 0, 0, 0, 9, 9, 9, 1, -2, 3};
    refuses_cloud(twice, 4, 3, TCSPARSE_DUPLICATE_COORDS, "rows 0 and 3 are both (1, -2, 3)");
    const int32_t batched[] = {2, 5, 5, 5, 2, 5, 5, 5, 1, 5, 5, 5};
    refuses_cloud(batched, 3, 4, TCSPARSE_DUPLICATE_COORDS, "rows 0 and 1 are both (2, 5, 5, 5)");
    refuses_cloud(batched, 2, 4, TCSPARSE_DUPLICATE_COORDS, "rows 0 and 1");
    const int32_t wide[] = {0, 0, 0, 1 << 21, (1 << 21) - 1, 1 << 20};
    refuses_cloud(wide, 2, 3, TCSPARSE_RANGE_TOO_WIDE, "keys of 64 bits");
    const int32_t widest[] = {INT32_MIN, INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX, INT32_MAX};
    refuses_cloud(widest, 2, 3, TCSPARSE_RANGE_TOO_WIDE, "4294967296 x 4294967296");
    refuses_cloud(twice, 6, 2, TCSPARSE_SHAPE_MISMATCH, "2 columns");
}

TEST(bad_clouds_are_refused) {
    tcsparseSites sites = NULL;
    tcsparseCloud cloud = {.count = 1};
    REFUSES(tcsparseCreateSites(NULL, &cloud, NULL), TCSPARSE_INVALID_VALUE, "sites is NULL");
    REFUSES(tcsparseCreateSites(&sites, NULL, NULL), TCSPARSE_INVALID_VALUE, "cloud is NULL");
    REFUSES(tcsparseCreateSites(&sites, &cloud, NULL), TCSPARSE_INVALID_VALUE, "cloud->size");
    cloud.size = sizeof cloud;
    REFUSES(tcsparseCreateSites(&sites, &cloud, NULL), TCSPARSE_INVALID_VALUE, "coords is NULL");
    cloud.count = -1;
    REFUSES(tcsparseCreateSites(&sites, &cloud, NULL), TCSPARSE_INVALID_SIZE, "count is -1");
    cloud.count = (1LL << 30) + 1;
    REFUSES(tcsparseCreateSites(&sites, &cloud, NULL), TCSPARSE_INVALID_SIZE, "2^30");
}

TEST(bad_plans_are_refused) {
    int32_t coords[] = {0, 0, 0, 0};
    tcsparseSites three = sites_of((test_cloud){coords, 1, 3});
    tcsparseSites four = sites_of((test_cloud){coords, 1, 4});
    tcsparseSites coarse = NULL;
    tcsparseMap map = NULL;
    REFUSES(tcsparsePlan(&map, three, NULL, NULL, NULL), TCSPARSE_INVALID_PLAN, "output is NULL");
    REFUSES(tcsparsePlan(&map, three, four, NULL, NULL), TCSPARSE_SHAPE_MISMATCH, "3 columns");
    tcsparseWindow window = cubic_window(6, 1);
    REFUSES(tcsparsePlan(&map, four, four, &window, NULL), TCSPARSE_INVALID_SIZE, "kernel[0] is 6");
    window = cubic_window(3, -2);
    REFUSES(tcsparsePlan(&map, four, four, &window, NULL), TCSPARSE_INVALID_SIZE, "stride[0]");
    window = cubic_window(3, 2);
    window.flags = 2;
    REFUSES(tcsparsePlan(&map, four, four, &window, NULL), TCSPARSE_INVALID_VALUE, "flags");
    window.flags = TCSPARSE_TRANSPOSED;
    REFUSES(tcsparseCreateStridedSites(&coarse, four, &window, NULL), TCSPARSE_INVALID_VALUE,
            "transposed");
    ck_assert(!map && !coarse);
    tcsparseDestroySites(three);
    tcsparseDestroySites(four);
}

TEST(bad_padding_and_growth_are_refused) {
    int32_t coords[] = {0, 0, INT32_MAX};
    tcsparseSites fine = sites_of((test_cloud){coords, 1, 3});
    tcsparseSites coarse = NULL;
    tcsparseWindow window = cubic_window(3, 1);
    window.padding[1] = 1;
    REFUSES(tcsparseCreateStridedSites(&coarse, fine, &window, NULL), TCSPARSE_INVALID_VALUE,
            "lacks TCSPARSE_PADDED");
    window.flags = TCSPARSE_PADDED | TCSPARSE_GROW;
    window.padding[2] = -1;
    REFUSES(tcsparseCreateStridedSites(&coarse, fine, &window, NULL), TCSPARSE_INVALID_SIZE,
            "padding[2] is -1");
    window.padding[2] = 1;
    REFUSES(tcsparseCreateStridedSites(&coarse, fine, &window, NULL), TCSPARSE_RANGE_TOO_WIDE,
            "to 2147483648");
    window.outputShape[0] = -1;
    REFUSES(tcsparseCreateStridedSites(&coarse, fine, &window, NULL), TCSPARSE_INVALID_SIZE,
            "outputShape[0] is -1");
    // The first release's struct ends before the padding.
    window.size = offsetof(tcsparseWindow, padding);
    window.flags = 0;
    WORKS(tcsparseCreateStridedSites(&coarse, fine, &window, NULL));
    tcsparseDestroySites(coarse);
    tcsparseDestroySites(fine);
}

#define REFUSES_LAYER(field, value, code, words)             \
    do {                                                     \
        tcsparseLayer bad = layer;                           \
        bad.field = (value);                                 \
        REFUSES(tcsparseExec(map, &bad, NULL), code, words); \
    } while (0)

TEST(bad_layers_are_refused) {
    int32_t coords[] = {0, 0, 0, 0, 0, 1};
    tcsparseSites sites = sites_of((test_cloud){coords, 2, 3});
    tcsparseMap map = NULL;
    WORKS(tcsparsePlan(&map, sites, sites, NULL, NULL));
    uint16_t halves[512];
    tcsparseHalf *memory = backend_allocate(sizeof halves);
    backend_fill(memory, 0x3c, sizeof halves);
    tcsparseLayer layer = {.size = sizeof layer,
                           .input = memory,
                           .output = memory + 16,
                           .weights = memory + 32,
                           .inputChannels = 4,
                           .outputChannels = 4};
    REFUSES(tcsparseExec(NULL, &layer, NULL), TCSPARSE_INVALID_PLAN, "map is NULL");
    REFUSES(tcsparseExec(map, NULL, NULL), TCSPARSE_INVALID_VALUE, "layer is NULL");
    REFUSES_LAYER(inputRows, 3, TCSPARSE_SHAPE_MISMATCH, "3 rows of features, but the map has 2");
    REFUSES_LAYER(outputRows, 1, TCSPARSE_SHAPE_MISMATCH, "2 output sites");
    REFUSES_LAYER(kernel[1], 5, TCSPARSE_SHAPE_MISMATCH, "the map's is 3 x 3 x 3");
    REFUSES_LAYER(inputPitch, 3, TCSPARSE_SHAPE_MISMATCH, "inputPitch is 3");
    REFUSES_LAYER(outputChannels, 0, TCSPARSE_INVALID_SIZE, "outputChannels is 0");
    REFUSES_LAYER(weights, NULL, TCSPARSE_INVALID_VALUE, "weights is NULL");
    REFUSES_LAYER(bias, (void *)((char *)memory + 1), TCSPARSE_INVALID_VALUE, "misaligned");
    REFUSES_LAYER(output, memory + 7, TCSPARSE_INVALID_VALUE, "overlaps layer->input");
    REFUSES_LAYER(output, memory + 25, TCSPARSE_INVALID_VALUE, "overlaps layer->weights");
    REFUSES_LAYER(flags, 6, TCSPARSE_INVALID_VALUE, "flags");
    REFUSES_LAYER(flags, TCSPARSE_REVERSED, TCSPARSE_INVALID_VALUE, "TCSPARSE_BACKWARD");
    REFUSES_LAYER(weightsFormat, TCSPARSE_FP32, TCSPARSE_INVALID_VALUE, "workArea is NULL");
    REFUSES_LAYER(biasFormat, 3, TCSPARSE_INVALID_VALUE, "biasFormat is 3");
    REFUSES_LAYER(tile, tcsparseGetTileCount() + 1, TCSPARSE_INVALID_VALUE, "tcsparseTune");
    size_t work_bytes = 0;
    WORKS(tcsparseGetWorkSize(map, &layer, &work_bytes));
    ck_assert_uint_eq(work_bytes, (size_t)(2 + 27 * 4) * 16);
    REFUSES_LAYER(workArea, memory + 480, TCSPARSE_INVALID_VALUE, "workBytes is 0");
    layer.workBytes = work_bytes;
    REFUSES_LAYER(workArea, memory + 484, TCSPARSE_INVALID_VALUE, "misaligned");
    REFUSES_LAYER(workArea, memory + 456, TCSPARSE_INVALID_VALUE, "overlaps layer->weights");
    backend_copy(halves, memory, sizeof halves);
    for (int i = 0; i < COUNT(halves); i++)
        REQUIRE(halves[i] == 0x3c3c, "half %d was written", i);
    // What lies past `size` is not read.
    layer.size = offsetof(tcsparseLayer, workArea);
    layer.workArea = memory;
    WORKS(tcsparseExec(map, &layer, NULL));
    backend_free(memory);
    tcsparseDestroyMap(map);
    tcsparseDestroySites(sites);
}

#define REFUSES_GRADIENTS(field, value, code, words)                         \
    do {                                                                     \
        tcsparseGradients bad = gradients;                                   \
        bad.field = (value);                                                 \
        REFUSES(tcsparseExecBackward(map, &layer, &bad, NULL), code, words); \
    } while (0)

TEST(bad_gradients_are_refused) {
    int32_t coords[] = {0, 0, 0, 0, 0, 1};
    tcsparseSites sites = sites_of((test_cloud){coords, 2, 3});
    tcsparseWindow window = cubic_window(1, 1);
    tcsparseMap map = NULL;
    float values[1024];
    float *memory = backend_allocate(sizeof values);
    backend_fill(memory, 0, sizeof values);
    tcsparseLayer layer = {.size = sizeof layer,
                           .input = (void *)memory,
                           .weights = (void *)(memory + 4),
                           .inputChannels = 4,
                           .outputChannels = 4};
    tcsparseGradients gradients = {sizeof gradients, memory + 12, memory + 16, memory + 20,
                                   memory + 36,      0,           0,           0,
                                   memory + 40,      3000};
    backend_fill(memory + 16, 0x3c, sizeof values - 16 * sizeof *values);
    WORKS(tcsparsePlan(&map, sites, sites, &window, NULL));
    REFUSES_GRADIENTS(tile, 0, TCSPARSE_INVALID_VALUE, "planned with TCSPARSE_BACKWARD");
    tcsparseDestroyMap(map);
    window.flags = TCSPARSE_BACKWARD;
    WORKS(tcsparsePlan(&map, sites, sites, &window, NULL));
    REFUSES(tcsparseExecBackward(map, &layer, NULL, NULL), TCSPARSE_INVALID_VALUE,
            "gradients is NULL");
    REFUSES(tcsparseTuneBackward(map, &layer, NULL, NULL), TCSPARSE_INVALID_VALUE,
            "gradients is NULL");
    REFUSES_GRADIENTS(size, 8, TCSPARSE_INVALID_VALUE, "gradients->size");
    REFUSES_GRADIENTS(output, NULL, TCSPARSE_INVALID_VALUE, "gradients->output is NULL");
    REFUSES_GRADIENTS(inputPitch, 2, TCSPARSE_SHAPE_MISMATCH, "gradients->inputPitch is 2");
    REFUSES_GRADIENTS(input, memory + 13, TCSPARSE_INVALID_VALUE, "overlaps gradients->output");
    REFUSES_GRADIENTS(bias, memory + 35, TCSPARSE_INVALID_VALUE, "overlaps gradients->weights");
    REFUSES_GRADIENTS(weights, memory + 2, TCSPARSE_INVALID_VALUE, "overlaps layer->input");
    REFUSES_GRADIENTS(workArea, NULL, TCSPARSE_INVALID_VALUE, "gradients->workArea is NULL");
    REFUSES_GRADIENTS(workArea, memory + 36, TCSPARSE_INVALID_VALUE, "overlaps gradients->bias");
    REFUSES_GRADIENTS(workBytes, 16, TCSPARSE_INVALID_VALUE, "tcsparseGetBackwardWorkSize asks");
    REFUSES_GRADIENTS(tile, -1, TCSPARSE_INVALID_VALUE, "gradients->tile is -1");
    layer.flags = TCSPARSE_RELU;
    REFUSES_GRADIENTS(tile, 0, TCSPARSE_INVALID_VALUE, "layer->output is NULL");
    backend_copy(values, memory, sizeof values);
    for (int i = 16; i < COUNT(values); i++)
        REQUIRE(values[i] == 0x1.787878p-7F, "value %d was written", i);
    layer.flags = 0;
    WORKS(tcsparseTuneBackward(map, &layer, &gradients, NULL));
    ck_assert(gradients.tile >= 1 && gradients.tile <= tcsparseGetTileCount());
    backend_free(memory);
    tcsparseDestroyMap(map);
    tcsparseDestroySites(sites);
}

typedef struct {
    int left, held;
} counted_pool;

static void *take(void *context, size_t bytes) {
    counted_pool *pool = context;
    if (pool->left-- <= 0)
        return NULL;
    pool->held++;
    return backend_allocate(bytes);
}

static void give_back(void *context, void *memory) {
    ((counted_pool *)context)->held--;
    backend_free(memory);
}

// Each of the three calls allocates twice, and a map for gradients three times more.
LOOP_TEST(a_pool_that_runs_dry_gets_everything_back, 0, 17) {
    int allowed = _i < 7 ? _i : _i - 7;
    int needed = _i < 7 ? 6 : 9;
    const int32_t coords[] = {0, 0, 0, 0, 0, 1};
    int32_t *memory = upload(coords, sizeof coords);
    counted_pool pool = {allowed, 0};
    tcsparseCloud cloud = {sizeof cloud, 2, 3, memory, take, NULL, &pool};
    tcsparseWindow window = cubic_window(3, 2);
    window.flags = _i < 7 ? 0 : TCSPARSE_BACKWARD;
    tcsparseSites fine = NULL;
    tcsparseSites coarse = NULL;
    tcsparseMap map = NULL;
    REFUSES(tcsparseCreateSites(&fine, &cloud, NULL), TCSPARSE_INVALID_VALUE, "or neither");
    cloud.release = give_back;
    tcsparseResult result = tcsparseCreateSites(&fine, &cloud, NULL);
    if (fine)
        result = tcsparseCreateStridedSites(&coarse, fine, &window, NULL);
    if (coarse)
        result = tcsparsePlan(&map, fine, coarse, &window, NULL);
    if (allowed < needed) {
        REFUSES(result, TCSPARSE_ALLOC_FAILED, "pool");
        ck_assert_int_eq(pool.held, allowed < 4 ? allowed / 2 : 2);
    } else {
        WORKS(result);
        ck_assert_int_eq(pool.held, needed - (window.flags ? 4 : 3));
    }
    tcsparseDestroySites(fine);
    tcsparseDestroySites(coarse);
    tcsparseDestroyMap(map);
    ck_assert_int_eq(pool.held, 0);
    backend_free(memory);
}

void add_sparse_error_tests(TCase *tests) {
    add_file_tests(tests);
}
