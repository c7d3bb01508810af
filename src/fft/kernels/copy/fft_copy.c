// Loads, scales and stores, and does nothing else.
#include "fft/kernels/copy/segment.h"
#include "fft/kernels/io/store.h"

TC_DEVICE int32_t exponent_of(const copy_amax *amax, const fft_row_index *at) {
    return amax->words ? fft_exponent_for(tc_global_load(amax->words + copy_amax_index(amax, at)))
                       : 0;
}

TC_DEVICE void copy(const copy_arguments *pass) {
    const fft_operand *in = &pass->operands[FFT_INPUT];
    const fft_operand *out = &pass->operands[FFT_OUTPUT];
    copy_segment segment = copy_locate(pass);
    const fft_row from = fft_open_row(in, &segment.at);
    copy_prefetch(pass, &segment, &from);
    const int32_t own = exponent_of(&pass->amax, &segment.at);
    int32_t exponent = pass->exponent + own;
    TC_UNROLL
    for (int i = 0; i < COPY_MAX_UNDONE; i++)
        exponent -= exponent_of(&pass->undone[i], &segment.at);
    // Weak data gains on load. A factor of the spectrum's comes too late to keep that finite.
    const int32_t early = pass->spectrum ? 0 : fft_within(own, 0, 120);
    const float gain = fft_power_of_two(early);
    fft_epilogue epilogue = {fft_split_power(exponent - early), pass->power != 0,
                             pass->overflow_flag};
    epilogue.factors.first *= pass->gain;

    uint8_t *spectrum = copy_spectrum_row(pass, &segment.at);
    const fft_row to = fft_open_row(out, &segment.at);
    COPY_FOR_EACH_BURST(burst, segment) {
        fft_complex values[FFT_BURST];
        copy_load(pass, spectrum, &from, burst, gain, values);
        fft_store_burst(out, &to, burst, FFT_BURST, fft_edge_elements(in, &from, burst), &epilogue,
                        values);
    }
    if (!fft_has_edges(in))
        return;
    segment = copy_locate(pass);
    COPY_FOR_EACH_BURST(burst, segment) {
        COPY_FOR_EACH_EDGE(edges, in, &from, burst) {
            const int32_t x = fft_coordinate(burst, (int)tc_lowest_bit(edges));
            const fft_burst alone = {x, x + 1, 0};
            fft_complex values[FFT_BURST] = {fft_load_edge(in, &segment.at, x, gain)};
            fft_store_burst(out, &to, alone, 1, 0, &epilogue, values);
        }
    }
}

TC_KERNEL(fft_copy, copy, copy_arguments, COPY_THREADS, COPY_BLOCKS)
