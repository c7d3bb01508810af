// tc_pin_word, for a pointer.
#ifndef FFT_KERNELS_COMMON_PINNED_H
#define FFT_KERNELS_COMMON_PINNED_H

#include <string.h>

#include "device/primitives.h"

// Returns its argument. The compiler then keeps the sum, and does not add its terms at each use.
TC_DEVICE uint8_t *fft_pinned(uint8_t *pointer) {
    uint32_t words[2];
    memcpy(words, (const void *)&pointer, sizeof words);
    words[0] = tc_pin_word(words[0]);
    words[1] = tc_pin_word(words[1]);
    memcpy((void *)&pointer, words, sizeof words);
    return pointer;
}

#endif
