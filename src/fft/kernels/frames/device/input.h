// Brings a span of a signal into a warp's buffer in shared memory, as FP32. Its aligned vectors
// come by cp.async. Narrower numbers land at the buffer's end and are widened in place, once
// however many frames share them. What lies at or past the signal's ends comes a number at a time.
#ifndef FFT_KERNELS_FRAMES_DEVICE_INPUT_H
#define FFT_KERNELS_FRAMES_DEVICE_INPUT_H

#include "fft/kernels/frames/device/arguments.h"
#include "fft/kernels/frames/device/warp.h"
#include "fft/kernels/io/elements.h"

// Indices count from the aligned address at or before the span.
typedef struct {
    const uint8_t *from; // of index 0
    int64_t position;    // likewise, in the signal
    uint32_t first, end;
    uint32_t first_copied, end_copied;
} frames_span;

// `swizzle` picks those of an index's bits 5 and 6 that flip its bits 3 and 4.
typedef struct {
    uint32_t start;
    uint32_t swizzle;
} frames_buffer;

TC_DEVICE uint32_t frames_place(frames_buffer buffer, uint32_t index) {
    return buffer.start + 4 * (index ^ (index >> 2 & buffer.swizzle << 3));
}

// Whether the frames from this index on have all n samples, in aligned pairs.
TC_DEVICE bool frames_reads_pairs(const frames_arguments *args, uint32_t n, uint32_t first) {
    return args->samples == n && (first | args->hop) % 2 == 0;
}

// The logarithm of a number's bytes.
TC_DEVICE uint32_t frames_input_shift(const frames_arguments *args) {
    return (uint32_t)args->in.maps[2].stride / 2;
}

TC_DEVICE frames_span frames_span_of(const frames_arguments *args, const uint8_t *signal,
                                     int64_t position, uint32_t count) {
    const uint32_t shift = frames_input_shift(args);
    const uint32_t odd = (16U >> shift) - 1;
    const uint8_t *from = signal + position * (1 << shift);
    frames_span span;
    span.first = (uint32_t)((uintptr_t)from % 16) >> shift;
    span.end = span.first + count;
    span.from = from - (uintptr_t)from % 16;
    span.position = position - span.first;
    const int32_t whole = (int32_t)((span.end + odd) & ~odd);
    span.first_copied = 0;
    span.end_copied = (uint32_t)whole;
    if (span.position >= 0 && span.position + whole <= args->in.maps[2].extent)
        return span;
    span.first_copied = ((uint32_t)fft_within(-span.position, 0, whole) + odd) & ~odd;
    span.end_copied = (uint32_t)fft_within(args->in.maps[2].extent - span.position,
                                           (int32_t)span.first_copied, whole) &
                      ~odd;
    return span;
}

TC_DEVICE void frames_prefetch(const frames_arguments *args, const frames_span *span) {
    const uint32_t shift = frames_input_shift(args);
    if (frames_lane() == 0 && span->end_copied > span->first_copied)
        tc_prefetch_l2_bulk(span->from + (span->first_copied << shift),
                            (span->end_copied - span->first_copied) << shift);
}

// Where a narrow number of index 0 lands.
TC_DEVICE uint32_t frames_landing(const frames_arguments *args, frames_buffer buffer) {
    return buffer.start + args->layout.rows - (args->layout.rows / 4 << frames_input_shift(args));
}

// No lane may still be reading the buffer.
TC_DEVICE void frames_request(const frames_arguments *args, frames_buffer buffer,
                              const frames_span *span) {
    enum { STEP = 32 * 16, BURST = 4 };
    const uint32_t shift = frames_input_shift(args);
    const uint32_t own = (span->first_copied << shift) + 16 * frames_lane();
    const uint8_t *from = span->from + own;
    uint32_t to = shift == 2 ? frames_place(buffer, own / 4) : frames_landing(args, buffer) + own;
    TC_ROLLED
    for (int32_t left = (int32_t)((span->end_copied << shift) - own); left > 0;
         left -= BURST * STEP, from += (ptrdiff_t)BURST * STEP, to += BURST * STEP) {
        TC_UNROLL
        for (int step = 0; step < BURST * STEP; step += STEP)
            if (step < left)
                tc_cp_async(to + step, from + step, 4);
    }
}

// `format` is a constant. The floats never catch up with numbers that have yet to be read.
TC_DEVICE void frames_widen(const frames_arguments *args, frames_buffer buffer,
                            const frames_span *span, fft_format format) {
    enum { STEP = 32 * 4, BURST = 4 };
    const int bytes = FFT_FORMAT_BYTES(format);
    const float offset = FFT_FORMAT_IS_INTEGER(format) ? args->in.offset : 0;
    TC_ROLLED
    for (uint32_t done = span->first_copied; done < span->end_copied; done += BURST * STEP) {
        const uint32_t own = done + 4 * frames_lane();
        const int32_t left = (int32_t)(span->end_copied - own);
        uint32_t raw[BURST][2] = {{0}};
        TC_UNROLL
        for (int i = 0; i < BURST; i++)
            if (i * STEP < left)
                tc_shared_load(raw[i], frames_landing(args, buffer) + (own + i * STEP) * bytes,
                               bytes);
        tc_warp_sync();
        TC_UNROLL
        for (int i = 0; i < BURST; i++) {
            const uint32_t rest[2] = {bytes == 1 ? raw[i][0] >> 16 : raw[i][1], 0};
            const fft_complex low = fft_decode(raw[i], format);
            const fft_complex high = fft_decode(rest, format);
            const float values[4] = {low.re - offset, low.im - offset, high.re - offset,
                                     high.im - offset};
            if (i * STEP < left)
                frames_put(frames_place(buffer, own) + 4 * i * STEP, values, 4);
        }
    }
}

TC_DEVICE void frames_load_edges(const frames_arguments *args, frames_buffer buffer,
                                 const frames_span *span, fft_format format) {
    const fft_map *map = &args->in.maps[2];
    const uint32_t copied = span->end_copied - span->first_copied;
    const uint8_t *signal = span->from - span->position * map->stride;
    TC_ROLLED
    for (uint32_t rest = frames_lane();; rest += 32) {
        const uint32_t index = rest < span->first_copied ? rest : rest + copied;
        if (index >= span->end)
            return;
        const fft_element found = fft_find(map, 0, span->position + index - map->origin);
        float value = found.exists ? fft_read_number(signal + found.address, format) : 0;
        if (found.exists && FFT_FORMAT_IS_INTEGER(format))
            value -= args->in.offset;
        frames_put(frames_place(buffer, index), &value, 1);
    }
}

// Completes a request. `format` is the input's, and may be a constant.
TC_DEVICE void frames_await(const frames_arguments *args, frames_buffer buffer,
                            const frames_span *span, fft_format format) {
    tc_cp_async_wait();
    tc_warp_sync();
    if (format != FFT_FP32) {
        if (format == FFT_FP16)
            frames_widen(args, buffer, span, FFT_FP16);
        else if (format == FFT_BF16)
            frames_widen(args, buffer, span, FFT_BF16);
        else if (format == FFT_INT16)
            frames_widen(args, buffer, span, FFT_INT16);
        else if (format == FFT_INT8)
            frames_widen(args, buffer, span, FFT_INT8);
        else
            frames_widen(args, buffer, span, FFT_UINT8);
    }
    if (span->first_copied || span->end_copied < span->end)
        frames_load_edges(args, buffer, span, format);
    tc_warp_sync();
}

#endif
