// On a GPU: tcFFT, and each way to do the same with cuFFT or cuFFTDx.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/cufft/baseline.h"
#include "bench/cufftdx/peer.h"
#include "bench/fft/arrays.h"
#include "bench/fft/measure.h"
#include "bench/support/buffers.h"
#include "bench/support/timing.h"
#include "examples/support/cuda_check.h"
#include "examples/support/processor.h"
#include "examples/support/stopwatch.h"

enum { CALLS_PER_BURST = 400, HOST_SAMPLES = 3, FLOOR_SAMPLES = 5 };

typedef struct {
    const bench_problem *problem;
    const bench_options *options;
    our_call ours;
    measured result;
} race;

// CUDA tells only which of its versions the driver supports; the kernel module knows its release.
machine_info open_machine(void) {
    machine_info machine = {.gpu = processor_open(), .has_cufftdx = fused_peers_exist()};
    char release[32] = "";
    FILE *file = fopen("/sys/module/nvidia/version", "r");
    if (file) {
        if (fscanf(file, "%31s", release) != 1)
            release[0] = '\0';
        (void)fclose(file);
    }
    int cuda = 0;
    int cufft = 0;
    REQUIRE_CUDA(cudaDriverGetVersion(&cuda));
    cufftGetVersion(&cufft);
    (void)snprintf(machine.driver, sizeof machine.driver, "%s%sfor CUDA %d.%d", release,
                   release[0] ? " " : "", cuda / 1000, cuda % 1000 / 10);
    (void)snprintf(machine.cufft, sizeof machine.cufft, "%d.%d.%d", cufft / 1000, cufft / 100 % 10,
                   cufft % 100);
    return machine;
}

// Small calls take turns with tcFFT's, so that a drifting clock or a busy host weighs on both
// alike.
static double time_calls(race *run, timed_call *call, void *context, double *our_ms) {
    int samples = run->options->samples;
    if (run->options->measure != LATENCY)
        return run->options->measure == ACCURACY ? NAN : time_median(call, context, samples);
    double ms[2][MAX_SAMPLES + 1]; // the first round is a warm-up
    for (int round = 0; round <= samples; round++) {
        ms[0][round] = time_burst(our_run, &run->ours, CALLS_PER_BURST);
        ms[1][round] = time_burst(call, context, CALLS_PER_BURST);
    }
    *our_ms = median(ms[0] + 1, (size_t)samples);
    return median(ms[1] + 1, (size_t)samples);
}

static double time_copy_of(size_t bytes, int samples) {
    char *memory = buffer_allocate(2 * bytes);
    REQUIRE_CUDA(buffer_noise(
        memory, &(noise_layout){TCFFT_FP32, 1, {(long long)bytes / 4}, .stride = {1}}));
    double ms = time_copy(memory + bytes, memory, bytes, samples);
    buffer_free(memory);
    return ms / (2 * (double)bytes);
}

// Most rows of a list are of one size, so those within 1% of it share the median of its first few.
static double time_floor(const race *run) {
    static struct {
        double bytes, ms_per_byte[FLOOR_SAMPLES];
        int count;
    } usual;
    const test_job *job = &run->ours.job;
    if (job->problem.memoryBudget)
        return 1e3 / (2 * two_way_rate());
    size_t half =
        (job_side_bytes(job, INPUT_SIDE) + job_side_bytes(job, OUTPUT_SIDE) + 511) / 512 * 256;
    bool is_usual = fabs((double)half - usual.bytes) <= 0.01 * usual.bytes;
    if (usual.count == FLOOR_SAMPLES)
        return is_usual ? median(usual.ms_per_byte, FLOOR_SAMPLES)
                        : time_copy_of(half, run->options->samples);
    if (!is_usual) {
        usual.bytes = (double)half;
        usual.count = 0;
    }
    return usual.ms_per_byte[usual.count++] = time_copy_of(half, run->options->samples);
}

// Keeps the size of the numbers, so that repeats in place neither overflow nor fade to zero. The
// complex side of a real transform holds half of the spectrum's energy.
static double steady_gain(const test_job *job) {
    tcfftType type = job->problem.type;
    double energy = type == TCFFT_R2C ? 0.5 : type == TCFFT_C2R ? 2 : 1;
    bool repeats =
        job->in_place && !job_filters(job) && job->scale == 1 && !job_is_spot_checked(job);
    return repeats ? 1 / sqrt(energy * (double)shape_points(job_shape(job))) : 1;
}

// Repeats in place overwrite the result, so there only the first call is checked.
static outcome time_ours(race *run, const gpu_arrays *arrays) {
    our_call *call = &run->ours;
    double gain = steady_gain(&call->job);
    require_tcfft(tcfftSetScale(call->plan, gain * call->job.scale, gain * call->job.scale));
    call->in = arrays->in;
    call->out = arrays->out;
    arrays_reset(arrays);
    our_run(call);
    outcome result = {.error = arrays_error(arrays, gain)};
    result.ms = time_calls(run, our_run, call, &(double){0});
    double last = call->job.in_place ? 0 : arrays_error(arrays, gain);
    result.error = isnan(last) || last > result.error ? last : result.error;
    return result;
}

static outcome time_ours_on_host(race *run, const gpu_arrays *arrays) {
    int count = run->ours.job.in_place ? 1 : 2;
    void *host[2] = {NULL};
    arrays_reset(arrays);
    for (int i = 0; i < count; i++) {
        if (run->problem->pageable)
            host[i] = allocate_or_fail(arrays->bytes[i], 1);
        else
            REQUIRE_CUDA(cudaMallocHost(&host[i], arrays->bytes[i]));
        processor_download(host[i], i ? arrays->out : arrays->in, arrays->bytes[i]);
    }
    run->ours.in = host[0];
    run->ours.out = host[count - 1];
    double ms[HOST_SAMPLES];
    for (int sample = 0; sample < HOST_SAMPLES; sample++) {
        double start = wall_ms();
        our_run(&run->ours);
        ms[sample] = wall_ms() - start;
        if (sample == (count == 1 ? 0 : HOST_SAMPLES - 1)) // in place, repeats overwrite it
            processor_upload(arrays->out, run->ours.out, arrays->bytes[OUTPUT_SIDE]);
    }
    for (int i = 0; i < count; i++)
        if (run->problem->pageable)
            free(host[i]);
        else
            REQUIRE_CUDA(cudaFreeHost(host[i]));
    return (outcome){median(ms, HOST_SAMPLES), arrays_error(arrays, 1)};
}

static void describe_peer(const race *run, cufft_baseline *peer, outcome result) {
    (void)fprintf(stderr, "    cuFFT %s: %.4f ms, error %.2e\n", peer->name, result.ms,
                  result.error);
    for (int i = 0; i < peer->stage_count && run->options->measure != ACCURACY; i++) {
        baseline_stage *stage = &peer->stages[i];
        double ms = time_median(baseline_run_stage, stage, 3);
        (void)fprintf(stderr, "        %-10s %.4f ms, %.2f times a copy of its bytes\n",
                      stage->name, ms, ms / (run->result.ms_per_byte * (double)stage->bytes));
    }
}

static bool keep_faster(outcome *best, outcome result) {
    bool faster = isnan(best->error) || result.ms < best->ms;
    if (faster)
        *best = result;
    return faster;
}

static double peer_bound(const test_job *job, int arithmetic) {
    return arithmetic == TCFFT_FP32 && job->problem.outputFormat == TCFFT_FP32 ? 1e-5 : 1e-2;
}

// A wrong result does not compete.
static void time_peer(race *run, const gpu_arrays *arrays, cufft_method method, bool is_same) {
    cufft_baseline peer;
    if (!baseline_create(&peer, &arrays->job, &run->ours.operands, arrays->in, arrays->out, method))
        return;
    arrays_reset(arrays);
    baseline_run(&peer);
    if (!peer.refused) {
        measured *row = &run->result;
        double our_ms = row->of[OURS].ms;
        outcome result = {.error = arrays_error(arrays, 1)};
        result.ms = time_calls(run, baseline_run, &peer, &our_ms);
        if (run->options->describe)
            describe_peer(run, &peer, result);
        const tcfftProblem *p = &arrays->job.problem;
        bool is_wide = method.format == TCFFT_FP32;
        bool is_right = result.error <= peer_bound(&arrays->job, method.format);
        row->status = worse_verdict(row->status, is_right ? ALL_RIGHT : PEER_WRONG);
        bool on_wide_data = format_is_integer(p->inputFormat) ||
                            (p->inputFormat == TCFFT_FP32 && p->outputFormat == TCFFT_FP32);
        if (is_right && (!is_wide || on_wide_data))
            keep_faster(&row->of[is_wide ? CUFFT_FP32 : CUFFT_FP16], result);
        if (is_right && is_same && keep_faster(&row->of[CUFFT], result)) {
            memcpy(row->method, peer.name, sizeof row->method);
            row->of[OURS].ms = our_ms;
        }
    }
    baseline_destroy(&peer);
}

static void time_peers(race *run, const gpu_arrays *arrays, int format, bool is_same) {
    static const cufft_method ways[] = {{.block = 0}, {.padded = true}, {.block = 4}, {.block = 8}};
    for (size_t i = 0; i < 2 * sizeof ways / sizeof *ways; i++) {
        cufft_method method = ways[i / 2];
        method.format = format;
        method.strided = i % 2;
        time_peer(run, arrays, method, is_same);
    }
}

// A peer in 16 bits does not do the same as a call that is owed FP32 digits.
static void time_all_peers(race *run, const gpu_arrays *arrays) {
    tcfftFormat in = arrays->job.problem.inputFormat;
    tcfftFormat out = arrays->job.problem.outputFormat;
    if (!job_is_single(&arrays->job))
        time_peers(run, arrays, in == TCFFT_BF16 || out == TCFFT_BF16 ? TCFFT_BF16 : TCFFT_FP16,
                   true);
    time_peers(run, arrays, TCFFT_FP32, true);
    if (!format_is_integer(in) && (in != TCFFT_FP32 || out != TCFFT_FP32)) {
        gpu_arrays wide = arrays_widened(arrays);
        time_peers(run, &wide, TCFFT_FP32, false);
        arrays_destroy(&wide);
    }
}

static void time_fused_peer(race *run, const gpu_arrays *arrays, tcfftFormat arithmetic) {
    fused_peer peer;
    if (!fused_peer_create(&peer, arrays, &run->ours.operands, arithmetic))
        return;
    arrays_reset(arrays);
    fused_peer_run(&peer);
    if (!fused_peer_declined(&peer)) {
        outcome *result = &run->result.of[arithmetic == TCFFT_FP16 ? CUFFTDX_FP16 : CUFFTDX_FP32];
        result->error = arrays_error(arrays, 1);
        if (result->error <= peer_bound(&arrays->job, (int)arithmetic)) {
            result->ms = time_calls(run, fused_peer_run, &peer, &(double){0});
        } else {
            run->result.status = worse_verdict(run->result.status, PEER_WRONG);
            (void)fprintf(stderr, "%s: cuFFTDx in %s has an error of %.2e; its launch gave %s\n",
                          arrays->job.origin, format_name(arithmetic), result->error,
                          cudaGetErrorName(peer.result));
        }
    }
    fused_peer_destroy(&peer);
}

// The wall time since `*mark`, which moves on.
static double lap(double *mark) {
    double start = *mark;
    *mark = wall_ms();
    return *mark - start;
}

measured measure_problem(const bench_problem *problem, const bench_options *options,
                         peer_choice peers) {
    race run = {problem, options, .result = nothing_measured(OURS_FAILED)};
    double *spent = run.result.spent_ms;
    double mark = wall_ms();
    if (!our_call_create(&run.ours, problem, options->describe))
        return nothing_measured(OURS_REFUSED);
    require_tcfft(tcfftGetSize(run.ours.plan, &run.result.workspace_bytes));
    spent[ON_PLANS] = lap(&mark);
    gpu_arrays arrays = arrays_create(&run.ours.job, &run.ours.operands);
    spent[ON_REFERENCE] = lap(&mark);
    if (options->measure != ACCURACY)
        run.result.ms_per_byte = time_floor(&run);
    spent[ON_COPIES] = lap(&mark);
    bool on_host = problem->job.problem.memoryBudget;
    outcome ours = on_host ? time_ours_on_host(&run, &arrays) : time_ours(&run, &arrays);
    spent[ON_OURS] = lap(&mark);
    run.result.failure = run.ours.result;
    if (our_call_succeeded(&run.ours)) {
        run.result.of[OURS] = ours;
        run.result.bound = run.ours.bound;
        run.result.status = ours.error <= run.ours.bound ? ALL_RIGHT : OURS_WRONG;
        if (peers == PEERS_EVERYWHERE && !on_host && job_suits_cufft(&run.ours.job))
            time_all_peers(&run, &arrays);
        if (peers != PEERS_NOWHERE && !on_host) {
            if (!job_is_single(&run.ours.job))
                time_fused_peer(&run, &arrays, TCFFT_FP16);
            time_fused_peer(&run, &arrays, TCFFT_FP32);
        }
    }
    spent[ON_PEERS] = lap(&mark);
    arrays_destroy(&arrays);
    arrays_free_exact(&arrays);
    our_call_destroy(&run.ours);
    spent[ON_PLANS] += lap(&mark);
    return run.result;
}
