// The text of tcfftDescribe.
#include "fft/plan/plan.h"

typedef char page[16 << 10]; // which holds the longest plan

static void print_problem(page *out, const fft_problem *problem, int passes) {
    static const char *const kinds[] = {"complex", "real to complex", "complex to real", "real"};
    static const char *const formats[] = {FFT_FORMAT_NAMES};
    for (int axis = 0; axis < problem->rank; axis++)
        FFT_APPEND(*out, "%s%lld", axis ? " x " : "", (long long)problem->axes[axis].length);
    FFT_APPEND(*out, " points, %s %s",
               problem->real_input ? "real as complex" : kinds[problem->kind],
               problem->nibbles ? "int4" : formats[problem->format[FFT_INPUT]]);
    if (problem->format[FFT_OUTPUT] != problem->format[FFT_INPUT] || problem->nibbles)
        FFT_APPEND(*out, " to %s", formats[problem->format[FFT_OUTPUT]]);
    FFT_APPEND(*out, ", batch %lld%s: %d %s\n", (long long)fft_problem_transforms(problem),
               problem->out_of_place_only ? ", out of place only" : "", passes,
               passes == 1 ? "pass" : "passes");
}

static void print_sequence(page *out, const char *title, const fft_sequence *sequence) {
    for (int i = 0, pass = 0; i < sequence->count; i++) {
        const fft_launch *launch = sequence->launches[i];
        FFT_APPEND(*out, "%s %d: %s, %d threads and %zu KiB of shared memory a block", title, i + 1,
                   launch->kernel.code.name, launch->kernel.code.threads,
                   launch->kernel.code.shared_bytes >> 10);
        if (launch->kernel.code.cluster_blocks > 1)
            FFT_APPEND(*out, ", in clusters of %d", launch->kernel.code.cluster_blocks);
        FFT_APPEND(*out, "%s\n",
                   launch->pass_count > 1 && !launch->passes->cluster_blocks
                       ? "; its passes meet in L2"
                       : "");
        for (int own = 0; own < launch->pass_count; own++)
            FFT_APPEND(*out, "  pass %d: %s\n", ++pass, launch->texts[own]);
    }
}

static int passes_of(const fft_schedule *schedule) {
    const fft_sequence *data = &schedule->sequences[FFT_DATA_SEQUENCE];
    int passes = 0;
    for (int i = 0; i < data->count; i++)
        passes += data->launches[i]->pass_count;
    return passes;
}

size_t fft_plan_describe(const fft_plan *plan, char *text, size_t capacity) {
    const fft_schedule *schedule = &plan->schedules[0];
    const fft_sequence *data = &schedule->sequences[FFT_DATA_SEQUENCE];
    page out = "";
    print_problem(&out, &plan->problem, passes_of(schedule));
    // The bound on BF16's error goes by them.
    const int in_place = passes_of(&plan->schedules[plan->schedule_count - 1]);
    if (plan->problem.format[FFT_OUTPUT] == FFT_BF16 && in_place > passes_of(schedule))
        FFT_APPEND(out, "in place it takes %d\n", in_place);
    if (data->batch[FFT_FRAMES] > 1)
        FFT_APPEND(out, "%lld frames a signal\n", (long long)data->batch[FFT_FRAMES]);
    if (fft_batch_size(data->chunk) < fft_batch_size(data->batch))
        FFT_APPEND(out, "%lld transforms a chunk\n", (long long)fft_batch_size(data->chunk));
    print_sequence(&out, "filter kernel", &schedule->sequences[FFT_FILTER_SEQUENCE]);
    print_sequence(&out, "kernel", data);
    if (plan->device_bytes)
        FFT_APPEND(out, "tables: %zu bytes\n", plan->device_bytes);
    FFT_APPEND(out, "workspace: %zu bytes%s\n", plan->workspace_bytes,
               plan->workspace_bytes && !schedule->workspace_bytes ? ", used only in place" : "");
    return (size_t)snprintf(text, capacity, "%s", out);
}
