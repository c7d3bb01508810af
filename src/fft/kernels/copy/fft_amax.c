// Raises each transform's amax to the largest magnitude that a copy would load. Or it checks
// results that are already stored, for the overflow flag.
#include "fft/kernels/copy/segment.h"
#include "fft/kernels/io/store.h"

// Lanes of one transform hand their maxima down a tree, so that few are left for the atomic.
TC_DEVICE void raise_amax(uint32_t *words, uint32_t index, uint32_t amax) {
    const uint32_t none = 0xffffffffU;
    TC_UNROLL
    for (uint32_t lanes = 1; lanes < 32; lanes *= 2) {
        const uint32_t other = tc_shuffle(amax, lanes);
        if (tc_shuffle(index, lanes) == index) {
            amax = other > amax ? other : amax;
            index = tc_thread() & lanes ? none : index;
        }
    }
    if (index != none)
        tc_global_atomic_max(words + index, amax);
}

// A NaN loses to any number.
TC_DEVICE float raise_by_burst(const copy_arguments *pass, const fft_operand *in, fft_span *span,
                               fft_burst burst, const uint8_t *spectrum, float amax) {
    fft_complex values[FFT_BURST];
    copy_load(pass, in, spectrum, span, burst, 1, values);
    TC_UNROLL
    for (int i = 0; i < FFT_BURST; i++)
        amax = i < burst.count ? fmaxf(amax, fft_absmax(values[i], 0)) : amax;
    if (pass->overflow_flag)
        fft_flag_burst(in, burst.count, FFT_BURST, values, pass->overflow_flag);
    return amax;
}

TC_DEVICE void find_amax(const copy_arguments *pass) {
    const fft_operand *in = &pass->operands[FFT_INPUT];
    copy_segment segment = copy_locate(pass);
    const fft_row row = fft_open_row(in, &segment.at, false);
    uint8_t *spectrum = copy_spectrum_row(pass, &segment.at);
    const uint32_t index = copy_amax_index(&pass->amax, &segment.at);
    float amax = pass->least;
    TC_ROLLED
    for (int32_t x = segment.first, length; x < segment.end; x += length) {
        fft_span from = copy_next_span(pass, &segment, &row, &x, &length);
        if (!from.exists)
            continue;
        fft_share_span(&from, segment.lane, pass->lane_bits);
        fft_burst burst = copy_first_burst(pass, &segment, x, length);
        copy_prefetch(in, &from, burst, 1);
        if (pass->is_usual) {
            const fft_operand usual = copy_usual_operand(in);
            COPY_FOR_EACH_BURST(burst, FFT_BURST) {
                copy_prefetch(&usual, &from, burst, 2);
                amax = raise_by_burst(pass, &usual, &from, copy_whole(burst), spectrum, amax);
            }
        }
        COPY_FOR_EACH_BURST(burst, 1) {
            copy_prefetch(in, &from, burst, 2);
            amax = raise_by_burst(pass, in, &from, burst, spectrum, amax);
        }
    }
    if (!pass->amax.words)
        return;
    if (in->maps[2].halved) {
        segment = copy_locate(pass);
        COPY_FOR_EACH_EDGE(x, pass, segment)
        amax = fmaxf(amax, fft_absmax(fft_load_edge(in, &segment.at, x, 1), 0));
    }
    // A launch of one block clears the words itself, which spares the stream a step.
    if (pass->thread_count <= COPY_THREADS) {
        const uint32_t zero = 0;
        if (tc_thread() < pass->transforms)
            tc_global_store(pass->amax.words + tc_thread(), &zero, 1);
        tc_block_sync();
    }
    raise_amax(pass->amax.words, index, tc_bits_of(amax));
}

TC_KERNEL(fft_amax, find_amax, copy_arguments, COPY_THREADS, COPY_BLOCKS)
