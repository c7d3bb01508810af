// On the emulator, against the tests' float64 model.
#include <stdlib.h>
#include <string.h>

#include "bench/fft/measure.h"
#include "bench/fft/ours.h"
#include "examples/support/processor.h"
#include "tests/reference/job_error.h"
#include "tests/reference/job_model.h"

machine_info open_machine(void) {
    return (machine_info){.gpu = processor_open()};
}

static double run_and_compare(our_call *call) {
    const test_job *job = &call->job;
    job_side in = job_side_of(job, INPUT_SIDE);
    job_side out = job_side_of(job, OUTPUT_SIDE);
    size_t bytes = (in.extent + out.extent) * sizeof(float);
    void *input = memset(processor_allocate(bytes), 0xff, bytes);
    void *output = memset(processor_allocate(bytes), 0xff, bytes);
    job_data data = job_noise(job, 1, 1);
    side_scatter(in, data.input, input);
    side_gather(in, input, data.input); // its elements may coincide
    double complex *exact = job_model(job, (job_data){data.input, call->taps});
    call->in = input;
    call->out = job->in_place ? input : output;
    our_run(call);
    double complex *result = test_allocate(out.values, sizeof *result);
    side_gather(out, call->out, result);
    double error = job_error(job, result, exact);
    free(result);
    free(exact);
    job_data_free(data);
    processor_free(input);
    processor_free(output);
    return error;
}

measured measure_problem(const bench_problem *problem, const bench_options *options, bool peers) {
    (void)peers;
    our_call call;
    if (!our_call_create(&call, problem, options->describe))
        return nothing_measured(OURS_REFUSED);
    double error = run_and_compare(&call);
    measured result = nothing_measured(OURS_FAILED);
    result.failure = call.result;
    if (our_call_succeeded(&call)) {
        result.status = error <= call.bound ? ALL_RIGHT : OURS_WRONG;
        result.of[OURS].error = error;
        result.bound = call.bound;
    }
    our_call_destroy(&call);
    return result;
}
