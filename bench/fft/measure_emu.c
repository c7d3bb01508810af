// On the emulator, against the tests' float64 model.
#include <string.h>

#include "bench/fft/measure.h"
#include "bench/fft/model_check.h"
#include "examples/support/processor.h"
#include "tests/reference/job_data.h"

machine_info open_machine(void) {
    return (machine_info){.gpu = processor_open()};
}

static double run_and_compare(our_call *call) {
    const test_job *job = &call->job;
    job_side in = job_side_of(job, INPUT_SIDE);
    size_t bytes = (in.extent + job_side_of(job, OUTPUT_SIDE).extent) * sizeof(float);
    void *input = memset(processor_allocate(bytes), 0xff, bytes);
    void *output = memset(processor_allocate(bytes), 0xff, bytes);
    job_data data = job_noise(job, 1, 1);
    side_scatter(in, data.input, input);
    for (job_operand operand = INPUT_GATE; operand < OPERANDS; operand++)
        if (data.operands[operand])
            side_scatter(job_side_of(job, job_operand_side(job, operand)), data.operands[operand],
                         call->operands.arrays[operand]);
    job_data_free(data);
    model_check check = model_check_create(job, input, &call->operands);
    call->in = input;
    call->out = job->in_place ? input : output;
    our_run(call);
    double error = model_check_error(&check, job, call->out);
    model_check_destroy(&check);
    processor_free(input);
    processor_free(output);
    return error;
}

measured measure_problem(const bench_problem *problem, const bench_options *options,
                         peer_choice peers) {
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
