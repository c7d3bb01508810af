// Finds each site's neighbours by a search in two levels. A kernel defines WITHIN_MARGIN before it
// includes this: whether sites look among themselves, no further than their box's margin.
//
// Adding an offset keeps sorted sites in order, so a segment's queries are sorted without ever
// being stored. A warp takes a stretch of one segment. It finds the block of targets where its
// first query would be, copies that to shared memory, and there each lane searches for its own
// queries. Any that lie past the block go round again.
#ifndef SPARSE_KERNELS_SEARCH_H
#define SPARSE_KERNELS_SEARCH_H

#include "sparse/kernels/common.h"

enum {
    WARPS = SPARSE_SEARCH_THREADS / 32,
    LANE_QUERIES = SPARSE_SEARCH_QUERIES / 32,
    BLOCK_BYTES = 8 * SPARSE_BLOCK_KEYS,
    CLOSE_ENOUGH = 48 // keys from the start of a block to its first query
};

typedef struct {
    uint64_t key;    // of the run's first offset that lies inside the targets' box
    uint32_t inside; // a bit for each offset of the run that does
    bool pending;
} query;

TC_DEVICE query make_query(const sparse_search_arguments *job, uint32_t segment, uint64_t site,
                           bool exists) {
    query result = {0, 0, exists};
    if (WITHIN_MARGIN) {
        result.key = site + job->key_step[segment];
        result.inside = UINT32_MAX;
        return result;
    }
    const sparse_box *box = &job->targets.box;
    int64_t distance[SPARSE_AXES];
    TC_UNROLL
    for (int axis = 0; axis < SPARSE_AXES; axis++)
        distance[axis] =
            (int64_t)sparse_distance(&job->queries.box, site, axis) * job->stride[axis] +
            (job->first[axis] + (int64_t)job->index[segment][axis] * job->dilation[axis]);
    bool inside = exists;
    TC_UNROLL
    for (int axis = 0; axis < SPARSE_Z; axis++) {
        inside &= (uint64_t)distance[axis] <= box->span[axis];
        result.key |= (uint64_t)(uint32_t)distance[axis] << box->shift[axis];
    }
    int64_t z = distance[SPARSE_Z];
    int64_t room = (int64_t)box->span[SPARSE_Z] - z;
    if (inside && z > -(int64_t)job->run && room >= 0) {
        uint32_t below = z < 0 ? (uint32_t)-z : 0;
        uint32_t last = room < job->run ? (uint32_t)room : job->run - 1;
        result.key |= (uint32_t)z + below;
        result.inside = (2U << last) - (1U << below);
    }
    return result;
}

// The first level. Each round probes 32 keys, one a lane. Returns an even position, with no key
// before it that is `key` or more.
TC_DEVICE uint32_t find_block(const sparse_keys *targets, uint64_t key) {
    uint32_t start = 0;
    for (uint32_t length = targets->count; length > CLOSE_ENOUGH;) {
        length = (length + 31) / 32;
        uint32_t probe = start + (tc_thread() % 32 + 1) * length;
        probe = probe < targets->count ? probe : targets->count;
        start += length * tc_count_bits(tc_vote(tc_global_load_long(targets->keys + probe) <= key));
    }
    return start & ~1U;
}

TC_DEVICE uint64_t shared_key(uint32_t offset) {
    uint32_t words[2];
    tc_shared_load(words, offset, 2);
    return words[0] | (uint64_t)words[1] << 32;
}

// The second level: where the block's first key is that is a query's or more, or else its last.
TC_DEVICE void find_in_block(uint32_t block, const query *queries, uint32_t *at) {
    TC_UNROLL
    for (int i = 0; i < LANE_QUERIES; i++)
        at[i] = block;
    TC_UNROLL
    for (uint32_t step = BLOCK_BYTES / 2; step >= 8; step /= 2) {
        TC_UNROLL
        for (int i = 0; i < LANE_QUERIES; i++)
            if (shared_key(at[i] + step - 8) < queries[i].key)
                at[i] += step;
    }
}

// Walks the runs of the queries whose whole run the block covers. `start` is the block's position,
// and `position` that of the lane's first query.
TC_DEVICE void answer(const sparse_search_arguments *job, uint32_t *column, uint32_t position,
                      uint32_t block, uint32_t start, query *queries) {
    uint64_t last = shared_key(block + BLOCK_BYTES - 8) - job->run;
    uint32_t at[LANE_QUERIES];
    bool covered[LANE_QUERIES];
    find_in_block(block, queries, at);
    TC_UNROLL
    for (int i = 0; i < LANE_QUERIES; i++) {
        covered[i] = queries[i].pending && (!queries[i].inside || queries[i].key <= last);
        queries[i].pending &= !covered[i];
    }
    TC_ROLLED
    for (uint32_t z = 0; z < job->run; z++, column += job->pitch) {
        TC_UNROLL
        for (uint32_t i = 0; i < LANE_QUERIES; i++) {
            bool inside = WITHIN_MARGIN || (queries[i].inside >> z & 1U);
            uint32_t along = WITHIN_MARGIN ? z : tc_count_bits(queries[i].inside & ((1U << z) - 1));
            bool found = (shared_key(at[i]) == queries[i].key + along) & inside & covered[i];
            uint32_t target = found ? start - block / 8 + at[i] / 8 : SPARSE_NONE;
            if (WITHIN_MARGIN || !job->transposed) {
                if (covered[i])
                    sparse_store(column + position + (size_t)32 * i, target);
            } else if (found) {
                sparse_store(column + target, position + 32 * i);
            }
            at[i] += found ? 8 : 0;
        }
    }
}

// The smallest key that any lane still asks for. Returns whether there is one.
TC_DEVICE bool next_key(const query *queries, uint64_t *key) {
    TC_UNROLL
    for (int i = 0; i < LANE_QUERIES; i++) {
        uint32_t lanes = tc_vote(queries[i].pending && queries[i].inside);
        if (lanes) {
            uint32_t lane = tc_lowest_bit(lanes);
            uint64_t low = tc_value_of_lane((uint32_t)queries[i].key, lane);
            *key = low | (uint64_t)tc_value_of_lane((uint32_t)(queries[i].key >> 32), lane) << 32;
            return true;
        }
    }
    return false;
}

TC_DEVICE void body(const sparse_search_arguments *job) {
    uint32_t lane = tc_thread() % 32;
    uint32_t block = tc_thread() / 32 * BLOCK_BYTES;
    uint32_t segment = tc_block() % job->segments;
    uint32_t first =
        (tc_block() / job->segments * WARPS + tc_thread() / 32) * SPARSE_SEARCH_QUERIES;
    uint32_t *column = job->table + (size_t)segment * job->run * job->pitch;
    if (first >= job->queries.count)
        return;

    query queries[LANE_QUERIES];
    const uint64_t *sites = job->queries.keys + first + lane;
    uint64_t keys[LANE_QUERIES];
    TC_UNROLL
    for (size_t i = 0; i < LANE_QUERIES; i++)
        keys[i] = tc_global_load_long(sites + 32 * i);
    TC_UNROLL
    for (uint32_t i = 0; i < LANE_QUERIES; i++)
        queries[i] = make_query(job, segment, keys[i], first + lane + 32 * i < job->queries.count);

    // One round is needed even if every query is outside the box, to write the misses.
    uint64_t smallest = 0;
    (void)next_key(queries, &smallest);
    do {
        uint32_t start = find_block(&job->targets, smallest);
        const uint64_t *targets = job->targets.keys + (start + 2 * lane);
        TC_UNROLL
        for (uint32_t i = 0; i < SPARSE_BLOCK_KEYS; i += 64)
            tc_cp_async(block + 16 * lane + 8 * i, targets + i, 4);
        tc_cp_async_wait();
        tc_warp_sync();
        answer(job, column, first + lane, block, start, queries);
        tc_warp_sync();
    } while (next_key(queries, &smallest));
}

#endif
