#include "codegen/fft/pow2/layout/sweep.h"

#include "fft/kernels/pow2/device/mapped/arguments.h"

enum { CONFLICT_FREE_LANE_BITS = 3, UNROLLED_BITS = 3 };

bit_list exponent_bits(const gen_schedule *schedule) {
    bool has_one = schedule->spec.mapped && schedule->spec.role != PASS_ALONE;
    return has_one ? (bit_list){0} : schedule->tile.index[FFT_INPUT][POW2_BATCH];
}

gen_sweep sweep_for(const gen_schedule *schedule, fft_io io) {
    bit_list own = exponent_bits(schedule);
    bit_set batch = list_set(&own);
    int unrolled_bits = schedule->spec.mapped ? POW2_MAPPED_BITS : UNROLLED_BITS;
    bit_list local = local_bits(schedule, io);
    bit_list rest = list_slice(&local, POW2_VECTOR_BITS + CONFLICT_FREE_LANE_BITS, MAX_BITS);
    rest = list_joined(list_filter(&rest, batch), list_filter(&rest, ~batch));
    int more = LANE_BITS + schedule->spec.warp_bits - CONFLICT_FREE_LANE_BITS;
    bit_list registers = list_slice(&rest, more, MAX_BITS);
    bit_list items = list_filter(&registers, ~batch);
    gen_sweep result = {
        .place = placement_at(schedule, io),
        .vector = list_slice(&local, 0, POW2_VECTOR_BITS),
        .threads = list_joined(list_slice(&local, POW2_VECTOR_BITS, CONFLICT_FREE_LANE_BITS),
                               list_slice(&rest, 0, more)),
        .groups = list_filter(&registers, batch),
        .rounds = list_slice(&items, unrolled_bits, MAX_BITS),
        .unrolled = list_slice(&items, 0, unrolled_bits)};
    result.vector_batch = list_filter(&result.vector, batch);
    bit_list warps = list_slice(&result.threads, LANE_BITS, MAX_BITS);
    result.parts = list_filter(&warps, ~batch);
    return result;
}
