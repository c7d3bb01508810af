#include "fft/kernels/pow2/plan.h"
#include "fft/plan/text.h"

static void describe_kernel(fft_text *out, const pow2_kernel *kernel, int number, int first_pass) {
    fft_print_kernel(out, "kernel", number, &kernel->code);
    fft_print(out, "%s\n", kernel->pass_count > 1 ? "; its passes meet in L2" : "");
    if (!kernel->pass_count)
        fft_print(out, "  pass %d: phases the result into the half spectrum\n", first_pass);
    for (int i = 0; i < kernel->pass_count; i++) {
        const pow2_shape *shape = &kernel->passes[i].shape;
        fft_print(out, "  pass %d: %d points, %d at a time, radices %s\n", first_pass + i,
                  1 << pow2_transformed_bits(shape), 1 << shape->bits[POW2_BATCH],
                  kernel->passes[i].radices);
    }
}

size_t fft_plan_describe(const fft_plan *plan, char *text, size_t capacity) {
    fft_text out = fft_text_over(text, capacity);
    fft_print_problem(&out, &plan->problem, plan->pass_count);
    for (int i = 0, pass = 1; i < plan->route.count; pass += plan->route.kernels[i++]->pass_count)
        describe_kernel(&out, plan->route.kernels[i], i + 1, pass);
    fft_print_workspace(&out, plan->workspace_bytes,
                        !plan->counter_bytes && !plan->courses[0].slots);
    return out.length;
}
