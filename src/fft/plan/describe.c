#include "fft/plan/plan.h"
#include "fft/plan/text.h"

static void describe_step(fft_text *out, const smooth_launch *step, const char *title, int number) {
    const smooth_arguments *pass = &step->args;
    uint32_t forward = pass->filter_stage ? pass->filter_stage : pass->stage_count;
    uint32_t points = 1;
    for (uint32_t i = 0; i < forward; i++)
        points *= pass->stages[i].radix;
    const uint32_t tail = pass->inner ? pass->tile_bytes / 4 / points / REG_SQUARE_POINTS : 0;
    points = pass->inner ? pass->tile_bytes / 4 : points;
    fft_print_kernel(out, title, number, &step->code);
    fft_print(out, "\n  pass %d: %u points, %u at a time, radices", number, points,
              pass->transforms);
    for (uint32_t i = 0; i < forward; i++)
        fft_print(out, " %u", pass->stages[i].radix);
    if (tail)
        fft_print(out, tail > 1 ? " 16 16 %u" : " 16 16", tail);
    if (step->action == FFT_CONVOLVE)
        fft_print(out, ", times %s spectrum, and back",
                  step->spectrum < 0 ? "the filter's" : "a chirp's");
    if (pass->repeats)
        fft_print(out, ", summing the power of %u frames", pass->repeats * pass->transforms);
    fft_print(out, "\n");
}

size_t smooth_describe_plan(const smooth_plan *plan, char *text, size_t capacity) {
    const smooth_course *course = &plan->courses[0];
    const smooth_program *data = &course->data;
    fft_text out = fft_text_over(text, capacity);
    fft_print_problem(&out, &plan->problem, data->step_count + (data->sums_bytes > 0));
    if (data->batch[FFT_FRAMES] > 1)
        fft_print(&out, "%lld frames a signal\n", (long long)data->batch[FFT_FRAMES]);
    for (int i = 0; i < course->filter.step_count; i++)
        describe_step(&out, &course->filter.steps[i], "filter kernel", i + 1);
    for (int i = 0; i < data->step_count; i++)
        describe_step(&out, &data->steps[i], "kernel", i + 1);
    if (data->sums_bytes) {
        fft_print_kernel(&out, "kernel", data->step_count + 1, &data->sum_code);
        fft_print(&out, "\n  pass %d: adds up %lld rows a signal\n", data->step_count + 1,
                  (long long)data->sum.rows);
    }
    fft_print(&out, "tables: %zu bytes\n", plan->device_bytes);
    fft_print_workspace(&out, plan->workspace_bytes, !course->workspace_bytes);
    return out.length;
}
