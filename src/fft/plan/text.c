#include "fft/plan/text.h"

#include <stdarg.h>
#include <stdio.h>

fft_text fft_text_over(char *text, size_t capacity) {
    fft_text out = {.capacity = capacity};
    out.text = text;
    return out;
}

void fft_print(fft_text *out, const char *format, ...) {
    va_list values;
    va_start(values, format);
    bool has_room = out->length < out->capacity;
    int length = vsnprintf(has_room ? out->text + out->length : NULL,
                           has_room ? out->capacity - out->length : 0, format, values);
    va_end(values);
    out->length += length > 0 ? (size_t)length : 0;
}

void fft_print_problem(fft_text *out, const fft_problem *problem, int passes) {
    static const char *const kinds[] = {"complex", "real to complex", "complex to real", "real"};
    static const char *const formats[] = {"FP16", "BF16", "FP32", "INT8", "UINT8", "INT16"};
    for (int axis = 0; axis < problem->rank; axis++)
        fft_print(out, "%s%lld", axis ? " x " : "", (long long)problem->axes[axis].length);
    fft_print(out, " points, %s %s", kinds[problem->kind], formats[problem->format[FFT_INPUT]]);
    if (problem->format[FFT_OUTPUT] != problem->format[FFT_INPUT])
        fft_print(out, " to %s", formats[problem->format[FFT_OUTPUT]]);
    fft_print(out, ", batch %lld%s: %d %s\n", (long long)fft_problem_transforms(problem),
              problem->out_of_place_only ? ", out of place only" : "", passes,
              passes == 1 ? "pass" : "passes");
}

void fft_print_kernel(fft_text *out, const char *title, int number, const tc_kernel *kernel) {
    fft_print(out, "%s %d: %s, %d threads and %zu KiB of shared memory a block", title, number,
              kernel->name, kernel->threads, kernel->shared_bytes >> 10);
    if (kernel->cluster_blocks > 1)
        fft_print(out, ", in clusters of %d", kernel->cluster_blocks);
}

void fft_print_workspace(fft_text *out, size_t bytes, bool only_in_place) {
    fft_print(out, "workspace: %zu bytes%s\n", bytes,
              bytes && only_in_place ? ", used only in place" : "");
}
