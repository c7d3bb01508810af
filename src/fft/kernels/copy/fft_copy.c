// Loads, scales and stores, and does nothing else.
#include "fft/kernels/copy/segment.h"
#include "fft/kernels/io/store.h"

TC_DEVICE int32_t exponent_of(const copy_amax *amax, const fft_row_index *at) {
    return amax->words ? fft_exponent_for(tc_global_load(amax->words + copy_amax_index(amax, at)))
                       : 0;
}

TC_DEVICE void copy_burst(const copy_arguments *pass, const fft_operand *in, const fft_operand *out,
                          fft_span spans[FFT_IO], fft_burst burst, const uint8_t *spectrum,
                          float gain, const fft_epilogue *epilogue) {
    fft_complex values[FFT_BURST];
    copy_load(pass, in, spectrum, &spans[FFT_INPUT], burst, gain, values);
    fft_store_burst(out, &spans[FFT_OUTPUT], burst, FFT_BURST, epilogue, values);
    fft_pass_burst(&spans[FFT_OUTPUT], burst);
}

TC_DEVICE void copy(const copy_arguments *pass) {
    const fft_operand *in = &pass->operands[FFT_INPUT];
    const fft_operand *out = &pass->operands[FFT_OUTPUT];
    copy_segment segment = copy_locate(pass);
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
    const fft_row rows[FFT_IO] = {fft_open_row(in, &segment.at, false),
                                  fft_open_row(out, &segment.at, false)};
    TC_ROLLED
    for (int32_t x = segment.first, length; x < segment.end; x += length) {
        fft_span spans[FFT_IO];
        spans[FFT_INPUT] = copy_next_span(pass, &segment, &rows[FFT_INPUT], &x, &length);
        spans[FFT_OUTPUT] = fft_span_at(out, &rows[FFT_OUTPUT], x, &length);
        if (!spans[FFT_OUTPUT].exists)
            continue;
        fft_share_span(&spans[FFT_INPUT], segment.lane, pass->lane_bits);
        fft_share_span(&spans[FFT_OUTPUT], segment.lane, pass->lane_bits);
        fft_burst burst = copy_first_burst(pass, &segment, x, length);
        copy_prefetch(in, &spans[FFT_INPUT], burst, 1);
        if (pass->is_usual) {
            const fft_operand from = copy_usual_operand(in);
            const fft_operand to = copy_usual_operand(out);
            const fft_epilogue scales = {epilogue.factors, false, NULL};
            COPY_FOR_EACH_BURST(burst, FFT_BURST) {
                copy_prefetch(&from, &spans[FFT_INPUT], burst, 2);
                copy_burst(pass, &from, &to, spans, copy_whole(burst), spectrum, gain, &scales);
            }
        }
        COPY_FOR_EACH_BURST(burst, 1) {
            copy_prefetch(in, &spans[FFT_INPUT], burst, 2);
            copy_burst(pass, in, out, spans, burst, spectrum, gain, &epilogue);
        }
    }
    if (!in->maps[2].halved)
        return;
    segment = copy_locate(pass);
    COPY_FOR_EACH_EDGE(x, pass, segment) {
        fft_burst alone = {x, 1, 0};
        const fft_row row = fft_open_row(out, &segment.at, false);
        const fft_span to = fft_span_at(out, &row, x, &alone.count);
        fft_complex values[FFT_BURST] = {fft_load_edge(in, &segment.at, x, gain)};
        fft_store_burst(out, &to, alone, 1, &epilogue, values);
    }
}

TC_KERNEL(fft_copy, copy, copy_arguments, COPY_THREADS, COPY_BLOCKS)
