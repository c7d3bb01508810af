// A cloud's coordinates as sorted keys.
#ifndef SPARSE_SITES_H
#define SPARSE_SITES_H

#include "sparse/window.h"

enum { SPARSE_MAX_SITES = 1 << 30 };

typedef struct tcsparseSites_st {
    sparse_home home;
    sparse_keys sorted;
    uint32_t columns;
    void *memory;
} sparse_sites;

// These two fill in `sites`, whose home and columns are set. Its memory is the caller's to release,
// even if they fail.
tc_status sparse_sites_sort(sparse_sites *sites, const int32_t *coords, uint32_t count,
                            void *stream);
tc_status sparse_sites_coarsen(sparse_sites *sites, const sparse_sites *fine,
                               const sparse_window *window, void *stream);

tc_status sparse_sites_write_coords(const sparse_sites *sites, int32_t *coords, void *stream);

#endif
