// A map: the result of the search, with its outputs grouped so that products waste little.
#ifndef SPARSE_MAP_H
#define SPARSE_MAP_H

#include "sparse/pairs.h"
#include "sparse/sites.h"

// One direction of a map.
typedef struct {
    uint32_t inputs, outputs;
    sparse_schedule schedule;
    bool mirrored; // the schedule's last offset is the weights' first, and so on
    sparse_totals totals;
    void *memory;
} sparse_way;

// The way back, and the pairs, are there only with TCSPARSE_BACKWARD.
typedef struct tcsparseMap_st {
    sparse_home home;
    sparse_window window;
    sparse_way ways[2];
    sparse_pair_lists pairs;
} sparse_map;

// Fills in `map`, which is all zeros but for its home and window. It is the caller's to release,
// even if this fails.
tc_status sparse_map_build(sparse_map *map, const sparse_sites *input, const sparse_sites *output,
                           void *stream);
void sparse_map_release(sparse_map *map);

tc_status sparse_map_write_neighbors(const sparse_map *map, int32_t *neighbors, void *stream);

#endif
