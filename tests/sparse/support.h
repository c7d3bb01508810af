// Clouds, arrays and assertions for the tests of libtcsparse.
#ifndef TESTS_SPARSE_SUPPORT_H
#define TESTS_SPARSE_SUPPORT_H

#include "tcsparse.h"
#include "tests/support/backend.h"
#include "tests/support/samples.h"
#include "tests/support/suites.h"

#define WORKS(call) expect_sparse((call), TCSPARSE_SUCCESS, "", #call, __FILE__, __LINE__)
// The call returns `code`, and its message contains `words`.
#define REFUSES(call, code, words) expect_sparse((call), code, words, #call, __FILE__, __LINE__)

void expect_sparse(tcsparseResult result, tcsparseResult wanted, const char *words,
                   const char *call, const char *file, int line);

// False on the emulator and under slow tools, which get fewer and smaller cases.
extern bool at_full_size;

// Coordinates on the host.
typedef struct {
    int32_t *coords;
    int count, columns;
} test_cloud;

// A copy in the back end's memory, or in the host's; NULL if there is nothing to upload.
void *upload(const void *host, size_t bytes);
void *download(const void *memory, size_t bytes);

// Sorts the rows, and drops those that repeat.
void make_distinct(test_cloud *cloud);
void shuffle_rows(test_cloud *cloud, test_random *random);
// Up to `count` sites in no order, in a cube of `side` that starts at `corner`.
test_cloud random_cloud(test_random *random, int count, int columns, int side, int32_t corner);

tcsparseSites sites_of(test_cloud cloud);
test_cloud cloud_of(tcsparseSites sites, int columns);
void require_same_rows(test_cloud got, test_cloud wanted);

// The same size along each axis, with no field left to its default.
tcsparseWindow cubic_window(int kernel, int stride);

void add_sparse_draw_tests(TCase *tests);
void add_sparse_case_tests(TCase *tests);
void add_sparse_gradient_tests(TCase *tests);
void add_sparse_error_tests(TCase *tests);
void add_sparse_scan_tests(TCase *tests);
// Those that only this back end has.
void add_sparse_backend_tests(Suite *suite, int timeout_seconds);

#endif
