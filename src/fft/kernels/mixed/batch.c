// Chooses the loop along which a pass's tiles lie, and joins to it those that go on from it.
#include "fft/kernels/mixed/nest.h"
#include "fft/kernels/smooth/fit.h"

// A loop joins if it goes on from this one on both sides, and in the twiddle.
static bool join(const mixed_nest *nest, mixed_span *fast, const mixed_span *slow) {
    bool joins = !mixed_is_batch(fast) && !mixed_is_batch(slow) && !fast->mirror &&
                 (fast->v ? slow->v == fast->length / fast->inner : slow->v <= 1);
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        joins &= slow->step[io] == fft_saturated_product(fast->step[io], fast->length) &&
                 !mixed_is_mapped(nest, io, fast);
    if (!joins)
        return false;
    if (!fast->v && slow->v) {
        fast->v = 1;
        fast->inner = fast->length;
    }
    fast->axis = slow->axis;
    fast->axis_inner = fast->length;
    fast->kept = fast->length *= slow->length;
    return true;
}

// The bytes that lie together in a transform, or along the batch too.
static int64_t run_of(const mixed_nest *nest, fft_io io, int64_t unit, bool with_batch) {
    int64_t run = unit;
    for (int round = 0; round <= nest->dimension_count; round++) {
        for (int i = 0; i < nest->dimension_count + with_batch; i++) {
            const mixed_span *span = i < nest->dimension_count ? &nest->dimensions[i] : nest->loops;
            int64_t length = io == nest->times ? span->length : span->kept;
            if (mixed_is_mapped(nest, io, span) && span->unit[io] == 1)
                length = fft_least(length,
                                   nest->pass->views[io].maps[span->axis].count * span->axis_inner);
            run = span->step[io] == run ? fft_saturated_product(run, length) : run;
        }
    }
    return run;
}

// Returns the bytes of a run that are put to use.
static int64_t measure_runs(mixed_nest *nest, fft_io io) {
    const mixed_span *batch = nest->loops;
    const int64_t element = mixed_lane_bytes(nest, io);
    int64_t unit = batch->length > 1 && batch->step[io] ? batch->step[io] : INT64_MAX;
    for (const mixed_span *span = nest->dimensions; span < nest->dimensions + nest->dimension_count;
         span++)
        unit = span->length > 1 && span->step[io] ? fft_least(unit, span->step[io]) : unit;
    nest->is_scattered[io] = unit > element && unit < INT64_MAX;
    unit = unit < SMOOTH_RUN_BYTES ? unit : element;
    nest->run[io] = run_of(nest, io, unit, false);
    const int64_t run = run_of(nest, io, unit, true);
    nest->batch_goes_on[io] = run > nest->run[io];
    return fft_least(run, SMOOTH_RUN_BYTES) * element / unit;
}

// A map on the batch, or on an axis that the tile has a part of, needs ranges. So does a halved
// loop. False if a side would have two such loops.
static bool find_ranged(mixed_nest *nest, fft_io io) {
    nest->ranged[io] = -1;
    for (int i = 0; i < nest->loop_count; i++) {
        const mixed_span *loop = &nest->loops[i];
        if ((loop->mirror != MIXED_HALVED || io != nest->frequencies) &&
            (!mixed_is_mapped(nest, io, loop) || (i && !mixed_dimension_on(nest, loop->axis))))
            continue;
        if (nest->ranged[io] >= 0)
            return false;
        nest->ranged[io] = i;
    }
    return true;
}

// Makes that loop the batch. Returns the worth of doing so, or -1: long runs first, and then full
// tiles.
static int64_t lie_along(mixed_nest *nest, int loop) {
    enum { AMPLE_TRANSFORMS = 64 };
    mixed_span *loops = nest->loops;
    const mixed_span batch = loops[loop];
    memmove(&loops[1], &loops[0], (size_t)loop * sizeof batch);
    loops[0] = batch;
    for (int i = 1; i < nest->loop_count; i++) {
        if (join(nest, loops, &loops[i])) {
            memmove(&loops[i], &loops[i + 1], (size_t)(--nest->loop_count - i) * sizeof batch);
            i = 0;
        }
    }
    if (batch.v > 1 || batch.mirror == MIXED_NEGATED || !find_ranged(nest, FFT_INPUT) ||
        !find_ranged(nest, FFT_OUTPUT))
        return -1;
    const int64_t bytes = measure_runs(nest, FFT_INPUT) + measure_runs(nest, FFT_OUTPUT);
    return bytes * (AMPLE_TRANSFORMS + 1) + fft_least(loops->length, AMPLE_TRANSFORMS);
}

// Tiles that follow each other should lie near each other, so the loops go fastest first.
static void sort_loops(mixed_nest *nest) {
    for (int i = 1; i < nest->loop_count; i++) {
        for (mixed_span *at = &nest->loops[i];
             at > nest->loops && at->step[FFT_INPUT] < at[-1].step[FFT_INPUT]; at--) {
            const mixed_span slower = at[-1];
            at[-1] = *at;
            *at = slower;
        }
    }
}

bool mixed_choose_batch(mixed_nest *nest) {
    if (!nest->loop_count)
        nest->loops[nest->loop_count++] =
            (mixed_span){FFT_MAX_RANK + FFT_FRAMES, 1, 1, .inner = 1, .axis_inner = 1};
    sort_loops(nest);
    const mixed_nest given = *nest;
    int64_t best = -1;
    for (int i = 0; i < given.loop_count; i++) {
        mixed_nest tried = given;
        const int64_t worth = lie_along(&tried, i);
        if (worth > best) {
            best = worth;
            *nest = tried;
        }
    }
    return best >= 0 && nest->loop_count <= MIXED_MAX_LOOPS;
}
