#include "tests/reference/numbers.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/half.h"

size_t format_bytes(tcfftFormat format) {
    return format == TCFFT_FP32 ? 4 : format <= TCFFT_BF16 || format == TCFFT_INT16 ? 2 : 1;
}

bool format_is_integer(tcfftFormat format) {
    return format >= TCFFT_INT8;
}

bool format_is_wide(tcfftFormat format) {
    return format == TCFFT_BF16 || format == TCFFT_FP32;
}

const char *format_name(tcfftFormat format) {
    static const char *const names[] = {"FP16", "BF16", "FP32", "INT8", "UINT8", "INT16", "INT4"};
    return names[format];
}

// BF16 is a float's upper half. Ties go to even.
static uint16_t float_to_bf16(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? 0x7fffU : (uint16_t)((bits + 0x7fffU + (bits >> 16 & 1U)) >> 16);
}

static float bf16_to_float(uint16_t half) {
    uint32_t bits = (uint32_t)half << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void number_store(tcfftFormat format, void *numbers, size_t index, double value) {
    char *place = (char *)numbers + index * format_bytes(format);
    float single = (float)value;
    if (format == TCFFT_FP32) {
        memcpy(place, &single, sizeof single);
    } else if (format_bytes(format) == 1) {
        *(uint8_t *)place = (uint8_t)lrint(value);
    } else {
        uint16_t bits = format == TCFFT_FP16   ? tc_float_to_half(single)
                        : format == TCFFT_BF16 ? float_to_bf16(single)
                                               : (uint16_t)lrint(value);
        memcpy(place, &bits, sizeof bits);
    }
}

double number_load(tcfftFormat format, const void *numbers, size_t index) {
    const char *place = (const char *)numbers + index * format_bytes(format);
    if (format == TCFFT_FP32) {
        float single;
        memcpy(&single, place, sizeof single);
        return single;
    }
    if (format_bytes(format) == 1)
        return format == TCFFT_INT8 ? *(const int8_t *)place : *(const uint8_t *)place;
    uint16_t bits;
    memcpy(&bits, place, sizeof bits);
    if (format == TCFFT_INT16)
        return (int16_t)bits;
    return format == TCFFT_FP16 ? tc_half_to_float(bits) : bf16_to_float(bits);
}

static inline double rounded(tcfftFormat format, double value) {
    if (format_is_integer(format))
        return (double)lrint(value);
    float single = (float)value;
    return format == TCFFT_FP16   ? tc_half_to_float(tc_float_to_half(single))
           : format == TCFFT_BF16 ? bf16_to_float(float_to_bf16(single))
                                  : single;
}

double complex value_rounded(tcfftFormat format, double complex value) {
    return value_of(rounded(format, creal(value)), rounded(format, cimag(value)));
}

void *test_allocate(size_t count, size_t bytes_each) {
    void *memory = calloc(count ? count : 1, bytes_each);
    if (!memory) {
        (void)fprintf(stderr, "There is no host memory for %zu x %zu bytes.\n", count, bytes_each);
        exit(EXIT_FAILURE);
    }
    return memory;
}
