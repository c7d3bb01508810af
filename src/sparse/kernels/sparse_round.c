// Copies a call's arrays, of any format, layout and alignment, into what products read fastest.
#include "sparse/kernels/common.h"
#include "sparse/kernels/view.h"

// With a peak of 2^e it is e - 14, so that rounding cannot overflow.
TC_DEVICE int32_t exponent_for(const uint32_t *peaks) {
    uint32_t words[SPARSE_PEAKS / 32];
    tc_global_load_vector(words, peaks + (size_t)(tc_thread() % 32 * 4));
    uint32_t peak = 0;
    TC_UNROLL
    for (int i = 0; i < SPARSE_PEAKS / 32; i++)
        peak = words[i] > peak ? words[i] : peak;
    int32_t exponent = (int32_t)(tc_warp_max(peak) >> 23) - 127 - 14;
    return exponent < -126 ? -126 : exponent;
}

TC_DEVICE void body(const sparse_copy_arguments *job) {
    uint32_t which = job->count - 1;
    while (tc_block() < job->copies[which].first_block)
        which--;
    const sparse_copy *copy = &job->copies[which];
    uint64_t item = (uint64_t)(tc_block() - copy->first_block) * SPARSE_THREADS + tc_thread();
    int32_t exponent = copy->peaks ? exponent_for(copy->peaks) : 0;
    if (copy->peaks && item == 0)
        sparse_store(copy->exponent, (uint32_t)exponent);
    if (item >= count_chunks(&copy->from))
        return;

    sparse_chunk_place place = place_of(&copy->from, item);
    float values[8];
    load_gated(copy, place, values);
    float factor = sparse_power_of_two(-exponent);
    uint32_t words[4];
    TC_UNROLL
    for (int i = 0; i < 8; i += 2)
        words[i / 2] = sparse_pack(job->format, values[i] * factor, values[i + 1] * factor);
    uint64_t chunk = (uint64_t)place.row * row_chunks(&copy->from) + place.chunk;
    tc_global_store(copy->to + chunk * SPARSE_CHUNKS, words, 4);
}

SPARSE_KERNEL(sparse_round, sparse_copy_arguments)
