// Numbers in every format of the API. Independent of the library.
#ifndef TESTS_REFERENCE_NUMBERS_H
#define TESTS_REFERENCE_NUMBERS_H

#include <complex.h>
#include <stdbool.h>
#include <stddef.h>

#include "tcfft.h"

// TCFFT_INT4 follows these. Its two parts count as one number, which only job_data.h reads or
// writes.
enum { FLOAT_FORMATS = TCFFT_FP32 + 1, FORMATS = TCFFT_INT16 + 1 };

size_t format_bytes(tcfftFormat format);
bool format_is_integer(tcfftFormat format);
// Whether it has FP32's exponents.
bool format_is_wide(tcfftFormat format);
const char *format_name(tcfftFormat format);

// Rounds to the nearest. An integer must fit.
void number_store(tcfftFormat format, void *numbers, size_t index, double value);
double number_load(tcfftFormat format, const void *numbers, size_t index);
// Both parts, as the format would hold them.
double complex value_rounded(tcfftFormat format, double complex value);

// Unlike real + I * imaginary, it keeps a NaN or an infinity to its own part.
static inline double complex value_of(double real, double imaginary) {
    union {
        double parts[2];
        double complex whole;
    } value = {{real, imaginary}};
    return value.whole;
}

static inline double squared_modulus(double complex value) {
    return creal(value) * creal(value) + cimag(value) * cimag(value);
}

// Zeroed memory, to be freed. Exits if there is none.
void *test_allocate(size_t count, size_t bytes_each);

#endif
