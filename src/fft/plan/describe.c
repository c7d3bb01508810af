#include "fft/plan/plan.h"
#include "fft/plan/text.h"

static void describe_step(fft_page *page, const mix_step *step, const char *title, int number) {
    const mix_pass *pass = &step->pass;
    uint32_t forward = pass->filter_stage ? pass->filter_stage : pass->stage_count;
    uint32_t points = 1;
    for (uint32_t i = 0; i < forward; i++)
        points *= pass->stages[i].radix;
    const uint32_t tail = pass->core ? pass->tile_bytes / 4 / points / MIX_SQUARE_POINTS : 0;
    points = pass->core ? pass->tile_bytes / 4 : points;
    fft_print_kernel(page, title, number, &step->code);
    fft_print(page, "\n  pass %d: %u points, %u at a time, radices", number, points, pass->sides);
    for (uint32_t i = 0; i < forward; i++)
        fft_print(page, " %u", pass->stages[i].radix);
    if (tail)
        fft_print(page, tail > 1 ? " 16 16 %u" : " 16 16", tail);
    if (step->action == MIX_CONVOLVE)
        fft_print(page, ", times %s spectrum, and back",
                  step->spectrum < 0 ? "the filter's" : "a chirp's");
    if (pass->repeats)
        fft_print(page, ", summing the power of %u frames", pass->repeats * pass->sides);
    fft_print(page, "\n");
}

size_t mix_describe_plan(const mix_plan *plan, char *text, size_t capacity) {
    const mix_course *course = &plan->courses[0];
    const mix_program *data = &course->data;
    fft_page page = fft_page_over(text, capacity);
    fft_print_problem(&page, &plan->problem, data->step_count + (data->sums_bytes > 0));
    if (data->batch[MIX_FRAMES] > 1)
        fft_print(&page, "%lld frames a signal\n", (long long)data->batch[MIX_FRAMES]);
    for (int i = 0; i < course->filter.step_count; i++)
        describe_step(&page, &course->filter.steps[i], "filter kernel", i + 1);
    for (int i = 0; i < data->step_count; i++)
        describe_step(&page, &data->steps[i], "kernel", i + 1);
    if (data->sums_bytes) {
        fft_print_kernel(&page, "kernel", data->step_count + 1, &data->sum_code);
        fft_print(&page, "\n  pass %d: adds up %lld rows a signal\n", data->step_count + 1,
                  (long long)data->sum.rows);
    }
    fft_print(&page, "tables: %zu bytes\n", plan->device_bytes);
    fft_print_workspace(&page, plan->workspace_bytes, !course->workspace_bytes);
    return page.length;
}
