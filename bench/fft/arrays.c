#include "bench/fft/arrays.h"

#include <string.h>

#include "bench/cufft/baseline.h"
#include "bench/support/buffers.h"
#include "examples/support/cuda_check.h"

enum { NAN_BYTE = 0xff };

static gpu_arrays allocate(const test_job *job) {
    gpu_arrays arrays = {.job = *job};
    for (test_side which = INPUT_SIDE; which <= OUTPUT_SIDE; which++) {
        job_side side = job_side_of(job, which);
        arrays.bytes[which] = side.extent * format_bytes(side.format);
    }
    size_t *bytes = arrays.bytes;
    if (job->in_place)
        bytes[0] = bytes[1] = bytes[bytes[1] > bytes[0]];
    size_t slack = baseline_input_slack(job) * sizeof(float);
    arrays.noise = buffer_allocate(bytes[INPUT_SIDE]);
    arrays.in = buffer_allocate(bytes[INPUT_SIDE] + slack);
    arrays.out = job->in_place ? arrays.in : buffer_allocate(bytes[OUTPUT_SIDE]);
    REQUIRE_CUDA(cudaMemsetAsync(arrays.noise, NAN_BYTE, bytes[INPUT_SIDE], NULL));
    REQUIRE_CUDA(cudaMemsetAsync((char *)arrays.in + bytes[INPUT_SIDE], 0, slack, NULL));
    return arrays;
}

// cuFFT's C2R needs a spectrum that is Hermitian after any window, padding or shift.
static void draw_noise(const test_job *job, test_side which, unsigned seed, void *noise) {
    const tcfftProblem *p = &job->problem;
    job_side side = job_side_of(job, which);
    noise_layout layout = {(int)side.format, side.count, .imaginary = side.imaginary, .seed = seed};
    memcpy(layout.length, side.length, sizeof layout.length);
    memcpy(layout.stride, side.stride, sizeof layout.stride);
    if (p->type == TCFFT_C2R) {
        layout.rank = p->rank;
        layout.row = p->n[p->rank - 1];
        layout.empties_edges =
            p->rank > 1 && (p->inputWindow[0] || p->inputLength[0] || p->inputLength[1] ||
                            job_has(job, TCFFT_IFFTSHIFT_INPUT));
    }
    REQUIRE_CUDA(buffer_noise(noise, &layout));
}

gpu_arrays arrays_create(const test_job *job, const job_operands *operands) {
    gpu_arrays arrays = allocate(job);
    draw_noise(job, INPUT_SIDE, 0, arrays.noise);
    for (job_operand operand = INPUT_GATE; operand < OPERANDS; operand++)
        if (operands->arrays[operand])
            draw_noise(job, job_operand_side(job, operand), 1 + operand, operands->arrays[operand]);
    if (job_is_spot_checked(job)) {
        arrays.spots = model_check_create(job, arrays.noise, operands);
        return arrays;
    }
    size_t bytes = job_side_of(job, OUTPUT_SIDE).extent * sizeof *arrays.exact;
    arrays.exact = buffer_allocate(bytes);
    REQUIRE_CUDA(cudaMemsetAsync(arrays.exact, NAN_BYTE, bytes, NULL));
    cufft_baseline wide;
    if (baseline_create(&wide, job, operands, arrays.noise, arrays.exact,
                        (cufft_method){.format = FP64})) {
        baseline_run(&wide);
        baseline_destroy(&wide);
    }
    if (wide.refused)
        fail("cannot check %s: cuFFT refuses it in FP64", job->origin);
    return arrays;
}

gpu_arrays arrays_widened(const gpu_arrays *narrow) {
    test_job job = narrow->job;
    job.problem.inputFormat = job.problem.outputFormat = TCFFT_FP32;
    gpu_arrays wide = allocate(&job);
    wide.exact = narrow->exact;
    wide.spots = narrow->spots;
    unsigned numbers = (unsigned)job_side_of(&job, INPUT_SIDE).extent;
    glue widen = {.from = {narrow->noise, (int)narrow->job.problem.inputFormat},
                  .to = {wide.noise, TCFFT_FP32},
                  .count = 1,
                  .axes = {{numbers, 1, 1}},
                  .scale = 1};
    REQUIRE_CUDA(glue_move(&widen));
    return wide;
}

void arrays_destroy(const gpu_arrays *arrays) {
    buffer_free(arrays->noise);
    buffer_free(arrays->in);
    if (arrays->out != arrays->in)
        buffer_free(arrays->out);
}

void arrays_free_exact(const gpu_arrays *arrays) {
    if (arrays->exact)
        buffer_free(arrays->exact);
    else
        model_check_destroy(&arrays->spots);
}

void arrays_reset(const gpu_arrays *arrays) {
    REQUIRE_CUDA(cudaMemsetAsync(arrays->out, NAN_BYTE, arrays->bytes[OUTPUT_SIDE], NULL));
    REQUIRE_CUDA(cudaMemcpyAsync(arrays->in, arrays->noise, arrays->bytes[INPUT_SIDE],
                                 cudaMemcpyDeviceToDevice, NULL));
}

double arrays_error(const gpu_arrays *arrays, double gain) {
    if (!arrays->exact)
        return model_check_error(&arrays->spots, &arrays->job, arrays->out);
    job_side side = job_side_of(&arrays->job, OUTPUT_SIDE);
    double error = 0;
    REQUIRE_CUDA(buffer_error(arrays->out, (int)side.format, arrays->exact, side.extent,
                              job_side_numbers(&arrays->job, OUTPUT_SIDE), gain,
                              job_has(&arrays->job, TCFFT_POWER), &error));
    return error;
}
