// The text of a plan, written as by snprintf, and the lines that every plan has.
#ifndef FFT_PLAN_TEXT_H
#define FFT_PLAN_TEXT_H

#include "fft/problem/problem.h"
#include "runtime/device.h"

typedef struct {
    char *text;
    size_t capacity, length; // the length of the whole text may pass the capacity
} fft_text;

fft_text fft_text_over(char *text, size_t capacity);
void fft_print(fft_text *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

void fft_print_problem(fft_text *out, const fft_problem *problem, int passes);
// It leaves the line open.
void fft_print_kernel(fft_text *out, const char *title, int number, const tc_kernel *kernel);
void fft_print_workspace(fft_text *out, size_t bytes, bool only_in_place);

#endif
