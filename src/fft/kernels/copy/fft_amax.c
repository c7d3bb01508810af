// Raises each transform's amax to the largest magnitude that a copy would load.
#include "fft/kernels/copy/segment.h"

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
TC_DEVICE void find_amax(const copy_arguments *pass) {
    const fft_operand *in = &pass->operands[FFT_INPUT];
    copy_segment segment = copy_locate(pass);
    const fft_row from = fft_open_row(in, &segment.at);
    copy_prefetch(pass, &segment, &from);
    uint8_t *spectrum = copy_spectrum_row(pass, &segment.at);
    const uint32_t index = copy_amax_index(&pass->amax, &segment.at);
    float amax = pass->least;
    COPY_FOR_EACH_BURST(burst, segment) {
        fft_complex values[FFT_BURST];
        copy_load(pass, spectrum, &from, burst, 1, values);
        const uint32_t edges = fft_edge_elements(in, &from, burst);
        TC_UNROLL
        for (int i = 0; i < FFT_BURST; i++)
            amax = edges >> i & 1 ? amax : fmaxf(amax, fft_absmax(values[i], 0));
    }
    if (fft_has_edges(in)) {
        segment = copy_locate(pass);
        COPY_FOR_EACH_BURST(burst, segment) {
            COPY_FOR_EACH_EDGE(edges, in, &from, burst) {
                const int32_t x = fft_coordinate(burst, (int)tc_lowest_bit(edges));
                amax = fmaxf(amax, fft_absmax(fft_load_edge(in, &segment.at, x, 1), 0));
            }
        }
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
