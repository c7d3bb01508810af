// Times the kernels of rank 0 of a complex slab transform on one GPU, without the exchange.
//
// To check them, each peer's message is a copy of the one that rank 0 keeps. The whole input then
// repeats rank 0's P times, so every P-th plane of the result is P times the transform of that
// slab, and the others are 0.
#include <cufft.h>
#include <math.h>
#include <stdio.h>

#include "bench/cufft/glue.h"
#include "bench/support/buffers.h"
#include "bench/support/timing.h"
#include "examples/support/cuda_check.h"
#include "examples/support/processor.h"
#include "mp/run/call.h"
#include "mp/run/copy.h"

#define USAGE                                                             \
    "usage: tcfft-bench-mp [XxYxZ:RANKS[:fp16|bf16|fp32|fp32-half]...]\n" \
    "Prints CSV. The ranks must divide X and Y. With one rank it times the public call too."

typedef struct {
    long long n[3];
    int ranks;
    const char *format_name;
    tcfftProblem problem;
    size_t points, bytes; // of the rank
    void *in, *out;
    int direction;
    double scale;
} slab_case;

static void require_status(int status) {
    if (status != TC_OK)
        fail("%s", tc_last_message());
}

static tc_status echo(mp_transport *transport, const mp_transfer *transfer) {
    (void)transport;
    const mp_message *own = &transfer->sides[MP_SEND].own;
    for (size_t i = 0; i < transfer->sides[MP_RECEIVE].count; i++) {
        const mp_message *message = &transfer->sides[MP_RECEIVE].messages[i];
        TC_TRY(mp_copy_runs(transfer->device, transfer->stream, TC_WITHIN_DEVICE,
                            (tc_copy){transfer->sides[MP_RECEIVE].buffer + message->offset,
                                      transfer->sides[MP_SEND].buffer + own->offset, own->bytes,
                                      own->runs, message->pitch, own->pitch}));
    }
    return TC_OK;
}

static tc_status skip(mp_transport *transport, const mp_transfer *transfer) {
    (void)transport;
    (void)transfer;
    return TC_OK;
}

// In float64. Forward, the input is a slab of x and the result one of y; the inverse swaps them.
static double *exact_result(const slab_case *at) {
    const size_t point = sizeof(cufftDoubleComplex);
    const size_t ranks = (size_t)at->ranks;
    const bool is_forward = at->direction == TCFFT_FORWARD;
    const int x = (int)at->n[0] / (is_forward ? at->ranks : 1);
    const int y = (int)at->n[1] / (is_forward ? 1 : at->ranks);
    void *slab = buffer_allocate(at->points * point);
    double *exact = buffer_allocate(at->points * point);
    const glue widen = {.from = {at->in, at->problem.inputFormat, true},
                        .to = {slab, FP64, true},
                        .count = 1,
                        .axes = {{(unsigned)at->points, 1, 1}},
                        .scale = 1};
    REQUIRE_CUDA(glue_move(&widen));
    cufftHandle plan = 0;
    if (cufftPlan3d(&plan, x, y, (int)at->n[2], CUFFT_Z2Z) ||
        cufftExecZ2Z(plan, slab, slab, at->direction))
        fail("cuFFT cannot check the slab");
    const size_t run = (size_t)(is_forward ? y / at->ranks * at->n[2] : at->n[2]) * point;
    REQUIRE_CUDA(cudaMemset(exact, 0, at->points * point));
    REQUIRE_CUDA(cudaMemcpy2D(exact, ranks * run, slab, is_forward ? ranks * run : run, run,
                              at->points * point / ranks / run, cudaMemcpyDefault));
    processor_wait();
    cufftDestroy(plan);
    buffer_free(slab);
    return exact;
}

static double checked_error(const slab_case *at) {
    const tcfftProblem *problem = &at->problem;
    double *exact = exact_result(at);
    double error = NAN;
    REQUIRE_CUDA(buffer_error(at->out, problem->outputFormat, exact, 2 * at->points, 2 * at->points,
                              at->scale * at->ranks, false, &error));
    buffer_free(exact);
    const double bound = problem->outputFormat == TCFFT_BF16            ? 3.5e-3
                         : problem->precision == TCFFT_PRECISION_SINGLE ? 1.5e-6
                                                                        : 1.5e-3;
    if (!(error <= bound))
        fail("the error is %g, over %g", error, bound);
    REQUIRE_CUDA(cudaMemset(at->out, 0xff, at->bytes));
    return error;
}

typedef struct {
    const slab_case *at;
    mp_share share;
    mp_transport transport;
    int plan;
} runner;

static void run_share(void *context) {
    runner *run = context;
    const mp_call call = {run->at->in, run->at->out, run->at->direction, .scale = run->at->scale};
    require_status(mp_call_run(&run->share, &run->transport, &call));
}

static void run_public(void *context) {
    const runner *run = context;
    require_status(tcfftMpExec(run->plan, run->at->in, run->at->out, run->at->direction));
}

static void run_plain(void *context) {
    const runner *run = context;
    require_tcfft(tcfftExec(run->plan, run->at->in, run->at->out, run->at->direction));
}

static void measure(runner *run, timed_call *call, const char *way, size_t sent, const char *gpu) {
    const slab_case *at = run->at;
    const double copy = time_copy(at->out, at->in, at->bytes, DEFAULT_SAMPLES);
    run->transport = (mp_transport){.start = echo, .finish = skip};
    call(run);
    const double error = checked_error(at);
    run->transport.start = skip;
    const double time = time_median(call, run, DEFAULT_SAMPLES);
    printf("%lldx%lldx%lld,%d,%s,%s,%s,%.4f,%.4f,%.3f,%.2e,%zu,\"%s\"\n", at->n[0], at->n[1],
           at->n[2], at->ranks, at->format_name,
           at->direction == TCFFT_FORWARD ? "forward" : "inverse", way, copy, time, time / copy,
           error, sent, gpu);
    (void)fflush(stdout);
}

// With the default options, and then with every message packed if those pack none.
static void measure_share(const slab_case *at, const char *gpu) {
    tcfftMpOptions options = {.size = sizeof options};
    for (bool packs = false; !packs; options.messageBytes = SIZE_MAX) {
        runner run = {.at = at};
        mp_problem problem;
        require_status(mp_problem_check(&at->problem, &options, at->ranks, &problem));
        require_status(mp_share_load(&run.share, &problem, 0));
        const mp_program *program =
            &run.share.programs[mp_program_index(&problem, at->direction, false)];
        packs = program->packed_bytes || options.messageBytes;
        measure(&run, run_share, program->packed_bytes ? "packed" : "straight", program->sent_bytes,
                gpu);
        mp_share_release(&run.share);
    }
}

static void measure_one_rank(const slab_case *at, const char *gpu) {
    runner run = {.at = at};
    require_status(tcfftMpPlan(&run.plan, &at->problem, MPI_COMM_SELF, NULL));
    require_status(tcfftMpSetScale(run.plan, at->scale, at->scale));
    measure(&run, run_public, "whole", 0, gpu);
    require_status(tcfftMpDestroy(run.plan));
    require_tcfft(tcfftPlan(&run.plan, &at->problem));
    require_tcfft(tcfftSetScale(run.plan, at->scale, at->scale));
    measure(&run, run_plain, "plain", 0, gpu);
    require_tcfft(tcfftDestroy(run.plan));
}

static slab_case parse(char *text) {
    static const char *const formats[] = {"fp16", "bf16", "fp32", "fp32-half"};
    slab_case at = {0};
    for (int axis = 0; axis < 3; axis++) {
        at.n[axis] = strtoll(text, &text, 10);
        if (at.n[axis] < 1 || at.n[axis] > 1 << 20 || *text++ != "xx:"[axis])
            fail(USAGE);
    }
    at.ranks = (int)strtol(text, &text, 10);
    int format = 0;
    while (*text && format < 4 && (*text != ':' || strcmp(text + 1, formats[format]) != 0))
        format++;
    if (format == 4 || at.ranks < 1 || at.n[0] % at.ranks || at.n[1] % at.ranks)
        fail(USAGE);
    at.format_name = formats[format];
    at.problem = (tcfftProblem){.size = sizeof at.problem,
                                .rank = 3,
                                .n = {at.n[0], at.n[1], at.n[2]},
                                .inputFormat = format < TCFFT_FP32 ? format : TCFFT_FP32,
                                .precision = format == TCFFT_FP32 ? TCFFT_PRECISION_SINGLE
                                                                  : TCFFT_PRECISION_HALF};
    at.problem.outputFormat = at.problem.inputFormat;
    at.points = (size_t)(at.n[0] / at.ranks * at.n[1] * at.n[2]);
    if (at.points > 1 << 30)
        fail("a rank may have up to 2^30 points here");
    at.bytes = at.points * mp_point_bytes(at.problem.inputFormat);
    at.scale = 1 / sqrt((double)at.points * at.ranks);
    return at;
}

static void measure_case(char *text, const char *gpu) {
    slab_case at = parse(text);
    at.in = buffer_allocate(at.bytes);
    at.out = buffer_allocate(at.bytes);
    const noise_layout noise = {.format = at.problem.inputFormat,
                                .count = 1,
                                .length = {(long long)at.points},
                                .stride = {2},
                                .imaginary = 1};
    REQUIRE_CUDA(buffer_noise(at.in, &noise));
    for (at.direction = TCFFT_FORWARD; at.direction <= TCFFT_INVERSE; at.direction += 2)
        (at.ranks == 1 ? measure_one_rank : measure_share)(&at, gpu);
    buffer_free(at.in);
    buffer_free(at.out);
}

int main(int argc, char **argv) {
    char *usual[] = {"512x512x512:1", "1024x1024x1024:8", "2048x2048x2048:64", "1024x1024x1024:64",
                     "1536x1536x1536:24"};
    for (int i = 1; i < argc; i++)
        parse(argv[i]);
    const char *gpu = processor_open();
    MPI_Init(NULL, NULL);
    puts("shape,ranks,format,direction,way,copy_ms,ms,floors,error,sent_bytes,gpu");
    for (int i = 0; i < (argc > 1 ? argc - 1 : (int)(sizeof usual / sizeof *usual)); i++)
        measure_case(argc > 1 ? argv[i + 1] : usual[i], gpu);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
