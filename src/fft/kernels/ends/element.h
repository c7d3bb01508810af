// Where an element of a prologue or an epilogue lies.
#ifndef FFT_KERNELS_ENDS_ELEMENT_H
#define FFT_KERNELS_ENDS_ELEMENT_H

#include "fft/kernels/ends/arguments.h"
#include "fft/kernels/io/elements.h"
#include "fft/kernels/io/integers.h"

typedef struct {
    int64_t transform; // bytes into the caller's array
    int64_t origin;    // of its frame
    uint32_t index[3];
} ends_place;

TC_DEVICE uint32_t ends_parts(const ends_arguments *pass) {
    return pass->side.packing == FFT_REAL ? 1 : 2;
}

TC_DEVICE uint32_t ends_element(int burst) {
    return (tc_block() * ENDS_BURST + (uint32_t)burst) * ENDS_THREADS + tc_thread();
}

TC_DEVICE ends_place ends_locate(const ends_arguments *pass, uint32_t element) {
    ends_place at = {0, 0, {0, 0, 0}};
    TC_UNROLL
    for (int axis = 2; axis >= 0; axis--)
        at.index[axis] = fft_take_digit(&element, &pass->lengths[axis]);
    TC_UNROLL
    for (int axis = 3; axis >= 0; axis--) {
        const uint32_t digit = fft_take_digit(&element, &pass->batch[axis]);
        at.transform += digit * pass->side.batch[axis];
        at.origin += axis == 3 ? digit * pass->side.hop : 0;
    }
    return at;
}

TC_DEVICE float ends_gate(const ends_arguments *pass, int64_t address) {
    return pass->gate ? fft_read_number(pass->gate + address, pass->side.format) : 1;
}

#endif
