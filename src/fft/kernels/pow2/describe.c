#include "fft/kernels/pow2/plan.h"
#include "fft/plan/text.h"

static void describe_kernel(fft_page *page, const fft_kernel *kernel, int number, int first_pass) {
    fft_print_kernel(page, "kernel", number, &kernel->code);
    fft_print(page, "%s\n", kernel->pass_count > 1 ? "; its passes meet in L2" : "");
    if (!kernel->pass_count)
        fft_print(page, "  pass %d: turns the result into the half spectrum\n", first_pass);
    for (int i = 0; i < kernel->pass_count; i++) {
        const fft_pass_shape *shape = &kernel->passes[i].shape;
        fft_print(page, "  pass %d: %d points, %d at a time, radices %s\n", first_pass + i,
                  1 << fft_transformed_bits(shape), 1 << shape->bits[FFT_SIDE],
                  kernel->passes[i].radices);
    }
}

size_t fft_plan_describe(const fft_plan *plan, char *text, size_t capacity) {
    fft_page page = fft_page_over(text, capacity);
    fft_print_problem(&page, &plan->problem, plan->pass_count);
    for (int i = 0, pass = 1; i < plan->route.count; pass += plan->route.kernels[i++]->pass_count)
        describe_kernel(&page, plan->route.kernels[i], i + 1, pass);
    fft_print_workspace(&page, plan->workspace_bytes,
                        !plan->counter_bytes && !plan->courses[0].slots);
    return page.length;
}
