#include "fft/plan/text.h"

#include <stdarg.h>
#include <stdio.h>

fft_page fft_page_over(char *text, size_t capacity) {
    fft_page page = {.capacity = capacity};
    page.text = text;
    return page;
}

void fft_print(fft_page *page, const char *format, ...) {
    va_list values;
    va_start(values, format);
    bool has_room = page->length < page->capacity;
    int length = vsnprintf(has_room ? page->text + page->length : NULL,
                           has_room ? page->capacity - page->length : 0, format, values);
    va_end(values);
    page->length += length > 0 ? (size_t)length : 0;
}

void fft_print_problem(fft_page *page, const fft_problem *problem, int passes) {
    static const char *const kinds[] = {"complex", "real to complex", "complex to real", "real"};
    static const char *const formats[] = {"FP16", "BF16", "FP32", "INT8", "UINT8", "INT16"};
    for (int axis = 0; axis < problem->rank; axis++)
        fft_print(page, "%s%lld", axis ? " x " : "", (long long)problem->axes[axis].length);
    fft_print(page, " points, %s %s", kinds[problem->kind], formats[problem->format[FFT_INPUT]]);
    if (problem->format[FFT_OUTPUT] != problem->format[FFT_INPUT])
        fft_print(page, " to %s", formats[problem->format[FFT_OUTPUT]]);
    fft_print(page, ", batch %lld%s: %d %s\n", (long long)fft_problem_transforms(problem),
              problem->out_of_place_only ? ", out of place only" : "", passes,
              passes == 1 ? "pass" : "passes");
}

void fft_print_kernel(fft_page *page, const char *title, int number, const tc_kernel *kernel) {
    fft_print(page, "%s %d: %s, %d threads and %zu KiB of shared memory a block", title, number,
              kernel->name, kernel->threads, kernel->shared_bytes >> 10);
    if (kernel->cluster_blocks > 1)
        fft_print(page, ", in clusters of %d", kernel->cluster_blocks);
}

void fft_print_workspace(fft_page *page, size_t bytes, bool only_in_place) {
    fft_print(page, "workspace: %zu bytes%s\n", bytes,
              bytes && only_in_place ? ", used only in place" : "");
}
