#include "tests/sparse/support.h"

#include <stdlib.h>
#include <string.h>

void expect_sparse(tcsparseResult result, tcsparseResult wanted, const char *words,
                   const char *call, const char *file, int line) {
    const char *message = result == TCSPARSE_SUCCESS ? "" : tcsparseGetLastErrorMessage();
    REQUIRE(result == wanted && strstr(message, words),
            "%s:%d: %s gave %s \"%s\", and not %s \"%s\"", file, line, call,
            tcsparseGetErrorString(result), message, tcsparseGetErrorString(wanted), words);
}

void *upload(const void *host, size_t bytes) {
    if (bytes == 0)
        return NULL;
    void *memory = backend_allocate(bytes);
    backend_copy(memory, host, bytes);
    return memory;
}

void *download(const void *memory, size_t bytes) {
    void *host = test_allocate(bytes, 1);
    if (bytes)
        backend_copy(host, memory, bytes);
    return host;
}

static int compare_columns(const int32_t *one, const int32_t *other, int columns) {
    for (int i = 0; i < columns; i++)
        if (one[i] != other[i])
            return one[i] < other[i] ? -1 : 1;
    return 0;
}

static int compare_three(const void *one, const void *other) {
    return compare_columns(one, other, 3);
}

static int compare_four(const void *one, const void *other) {
    return compare_columns(one, other, 4);
}

void make_distinct(test_cloud *cloud) {
    size_t bytes = sizeof(int32_t) * cloud->columns;
    char *rows = (char *)cloud->coords;
    qsort(rows, cloud->count, bytes, cloud->columns == 3 ? compare_three : compare_four);
    int kept = 0;
    for (int row = 0; row < cloud->count; row++)
        if (kept == 0 || memcmp(rows + row * bytes, rows + (kept - 1) * bytes, bytes) != 0)
            memmove(rows + kept++ * bytes, rows + row * bytes, bytes);
    cloud->count = kept;
}

void shuffle_rows(test_cloud *cloud, test_random *random) {
    for (int row = 1; row < cloud->count; row++) {
        int32_t *one = cloud->coords + (size_t)row * cloud->columns;
        int32_t *other = cloud->coords + (size_t)random_below(random, row + 1) * cloud->columns;
        for (int i = 0; i < cloud->columns; i++) {
            int32_t kept = one[i];
            one[i] = other[i];
            other[i] = kept;
        }
    }
}

test_cloud random_cloud(test_random *random, int count, int columns, int side, int32_t corner) {
    test_cloud cloud = {test_allocate(count, sizeof(int32_t) * columns), count, columns};
    for (int i = 0; i < count * columns; i++) {
        bool is_batch = columns == 4 && i % 4 == 0;
        cloud.coords[i] = is_batch ? random_below(random, 3) : corner + random_below(random, side);
    }
    make_distinct(&cloud);
    shuffle_rows(&cloud, random);
    return cloud;
}

tcsparseSites sites_of(test_cloud cloud) {
    int32_t *coords = upload(cloud.coords, sizeof(int32_t) * cloud.count * cloud.columns);
    tcsparseCloud given = {
        .size = sizeof given, .count = cloud.count, .columns = cloud.columns, .coords = coords};
    tcsparseSites sites = NULL;
    WORKS(tcsparseCreateSites(&sites, &given, NULL));
    backend_free(coords);
    return sites;
}

test_cloud cloud_of(tcsparseSites sites, int columns) {
    long long count = -1;
    WORKS(tcsparseGetSiteCount(sites, &count));
    size_t bytes = sizeof(int32_t) * count * columns;
    int32_t *coords = count ? backend_allocate(bytes) : NULL;
    WORKS(tcsparseGetCoords(sites, coords, NULL));
    test_cloud cloud = {download(coords, bytes), (int)count, columns};
    backend_free(coords);
    return cloud;
}

void require_same_rows(test_cloud got, test_cloud wanted) {
    ck_assert_int_eq(got.count, wanted.count);
    for (int i = 0; i < got.count * got.columns; i++)
        REQUIRE(got.coords[i] == wanted.coords[i], "row %d has %d, not %d", i / got.columns,
                got.coords[i], wanted.coords[i]);
}

tcsparseWindow cubic_window(int kernel, int stride) {
    return (tcsparseWindow){.size = sizeof(tcsparseWindow),
                            .kernel = {kernel, kernel, kernel},
                            .stride = {stride, stride, stride},
                            .dilation = {1, 1, 1}};
}
