// Copies a warp's tiny rows to shared memory and back, with neighbouring lanes on neighbouring
// bytes. There, a row comes after a vector with its two addresses, which are 0 if it does not
// exist.
#ifndef FFT_KERNELS_SHORT_ROWS_TINY_COPY_H
#define FFT_KERNELS_SHORT_ROWS_TINY_COPY_H

#include <string.h>

#include "fft/kernels/io/formats.h"
#include "fft/kernels/short_rows/arguments.h"

typedef struct {
    uint8_t *global; // or NULL
    uint32_t shared;
    uint32_t column; // the units before it in its row
} tiny_unit;

// Here and below, `bytes` is a constant.
TC_DEVICE tiny_unit tiny_unit_at(const tiny_arguments *pass, fft_io io, uint32_t step, int bytes) {
    uint32_t row = 32 * step + tc_thread() % 32, words[2];
    tiny_unit unit;
    unit.column = fft_take_digit(&row, &pass->units[io]);
    const uint32_t place = (tc_thread() / 32 * 32 + row) * pass->pitch;
    tc_shared_load(words, place + 8 * (uint32_t)io, 2);
    memcpy((void *)&unit.global, words, sizeof words);
    unit.global = unit.global ? unit.global + (size_t)unit.column * (size_t)bytes : NULL;
    unit.shared = place + 16 + unit.column * (uint32_t)bytes;
    return unit;
}

TC_DEVICE void tiny_fetch_words(const tiny_arguments *pass, int bytes) {
    TC_ROLLED
    for (uint32_t step = 0; step < pass->units[FFT_INPUT].divisor; step++) {
        const tiny_unit unit = tiny_unit_at(pass, FFT_INPUT, step, bytes);
        if (unit.global)
            tc_cp_async(unit.shared, unit.global, bytes / 4);
    }
    tc_cp_async_wait();
}

// A unit is still a word here, of which a row's last may have only its first half.
TC_DEVICE void tiny_fetch_halves(const tiny_arguments *pass) {
    enum { BURST = 4 };
    const uint32_t steps = pass->units[FFT_INPUT].divisor;
    TC_ROLLED
    for (uint32_t first = 0; first < steps; first += BURST) {
        uint32_t places[BURST] = {0}, halves[BURST][2] = {{0}};
        TC_UNROLL
        for (uint32_t i = 0; i < BURST && first + i < steps; i++) {
            const tiny_unit unit = tiny_unit_at(pass, FFT_INPUT, first + i, 4);
            places[i] = unit.shared;
            if (unit.global)
                halves[i][0] = tc_global_load_half(unit.global);
            if (unit.global && 2 * unit.column + 1 < pass->filter.sides[FFT_INPUT].numbers)
                halves[i][1] = tc_global_load_half(unit.global + 2);
        }
        TC_UNROLL
        for (uint32_t i = 0; i < BURST; i++)
            tc_shared_store_if(first + i < steps, places[i],
                               tc_join_halves(halves[i][0], halves[i][1], 0));
    }
}

TC_DEVICE void tiny_fetch(const tiny_arguments *pass) {
    const uint32_t bytes = pass->unit_bytes[FFT_INPUT];
    if (bytes == 16)
        tiny_fetch_words(pass, 16);
    else if (bytes == 8)
        tiny_fetch_words(pass, 8);
    else if (bytes == 4)
        tiny_fetch_words(pass, 4);
    else
        tiny_fetch_halves(pass);
}

TC_DEVICE void tiny_store_units(const tiny_arguments *pass, int bytes) {
    TC_ROLLED
    for (uint32_t step = 0; step < pass->units[FFT_OUTPUT].divisor; step++) {
        const tiny_unit unit = tiny_unit_at(pass, FFT_OUTPUT, step, bytes);
        uint32_t words[4];
        tc_shared_load(words, bytes == 2 ? unit.shared & ~3U : unit.shared, (bytes + 3) / 4);
        if (unit.global && bytes == 2)
            tc_global_store_half(unit.global, words[0] >> 16 * (unit.column % 2));
        else if (unit.global)
            tc_global_store(unit.global, words, bytes / 4);
    }
}

TC_DEVICE void tiny_store(const tiny_arguments *pass) {
    const uint32_t bytes = pass->unit_bytes[FFT_OUTPUT];
    if (bytes == 16)
        tiny_store_units(pass, 16);
    else if (bytes == 8)
        tiny_store_units(pass, 8);
    else if (bytes == 4)
        tiny_store_units(pass, 4);
    else
        tiny_store_units(pass, 2);
}

#endif
