// A launch is bound by memory or by its instructions, which were counted in the code for 9.0.
#include "fft/kernels/cost.h"
#include "fft/kernels/frames/launch.h"
#include "runtime/sizes.h"

// These count a warp's instructions. Loading takes a cp.async, and for narrow numbers their
// widening.
static double loading(fft_format format, double numbers) {
    enum { EACH_SPAN = 130 };
    return EACH_SPAN + numbers * (format == FFT_FP32 ? 0.045 : 0.13);
}

static double storing(const frames_arguments *args, const fft_view *out, bool is_single) {
    enum { EACH_ROUND = 90, EACH_STEP = 5, EACH_GROUP = 25 };
    const double numbers = (double)args->round * out->maps->count * (args->power ? 1 : 2);
    const double logarithm = args->log_floor == 0 ? 0 : is_single ? 28 : 3;
    if (!args->bands)
        return EACH_ROUND + numbers * (args->is_dense ? 0.06 : (14 + logarithm) / 32);
    if (args->slot_steps)
        return EACH_ROUND + 9.0 * args->slot_steps + 45.0 * (double)tc_ceil_div(args->bands, 16);
    return EACH_ROUND + args->term_count / 32.0 * (EACH_STEP + 2.0 * args->round) +
           (double)tc_ceil_div(args->bands, 32) * (EACH_GROUP + (4 + logarithm) * args->round);
}

static double adding(const frames_arguments *args) {
    enum { EACH_ROUND = 110 };
    const bool in_vectors = (args->hop | args->samples) % 4 == 0;
    const double round = args->round, terms = round * (round + 3) / 2;
    const double emitting = in_vectors ? 35 + 11 * terms : 45 + 16 * terms;
    const double carrying = in_vectors ? 18 + 8 * round : 35 + 18 * round;
    return EACH_ROUND + (double)tc_ceil_div(args->hop, 128) * emitting +
           fft_dearer(0, (double)args->samples - args->hop) / 128 * carrying;
}

static double task_instructions(const fft_pass *pass, const frames_arguments *args) {
    const frames_kernel *kernel = frames_kernel_of(pass);
    const fft_view *in = &pass->views[FFT_INPUT];
    const double frames = args->run + (args->runs.divisor > 1 ? args->halo : 0);
    const double rounds = (double)tc_ceil_div((size_t)frames, args->round);
    if (kernel->is_inverse)
        return frames *
                   (kernel->instructions + (in->format == (kernel->is_single ? FFT_FP32 : FFT_FP16)
                                                ? 0
                                                : kernel->length / 16.0)) +
               rounds * (loading(FFT_FP32, (double)args->round * args->row_words) + adding(args));
    // Otherwise samples are read one by one, and compared with the frame's length.
    const bool has_pairs = args->hop % 2 == 0 && args->samples == (uint32_t)kernel->length;
    return frames * (kernel->instructions + (has_pairs ? 0 : kernel->length / 12.0)) +
           loading(in->format, (frames - 1) * args->hop + args->samples) +
           rounds * storing(args, &pass->views[FFT_OUTPUT], kernel->is_single);
}

double frames_cost(fft_pass *pass, const tc_device_limits *limits) {
    // With fewer warps, a multiprocessor has nothing to issue for part of the time.
    enum { BUSY_WARPS = 8, SETUP_INSTRUCTIONS = 300 };
    frames_arguments args;
    if (!pass->kernel || pass->kernel->family != &frames_family || !frames_fit(pass, limits, &args))
        return INFINITY;
    const fft_view *out = &pass->views[FFT_OUTPUT];
    const int64_t frames = pass->batch[FFT_FRAMES];
    frames_share(frames_kernel_of(pass), &args, fft_batch_size(pass->batch) / frames,
                 out->hop ? frames_hops(out->maps, out->hop) : frames,
                 (int64_t)limits->multiprocessors * args.layout.warps);
    const double task = 32 * FFT_INSTRUCTION_COST * task_instructions(pass, &args);
    const double computing =
        task * args.tasks * fft_dearer(1, (double)BUSY_WARPS / args.layout.warps);
    const double gaps = out->hop ? 1 : fft_dearer(1, (double)args.hop / args.samples);
    const double moving =
        fft_pass_bytes(pass, FFT_INPUT) * gaps +
        (args.bands ? (double)fft_batch_size(pass->batch) * args.bands * sizeof(float)
                    : fft_pass_bytes(pass, FFT_OUTPUT));
    const double work = 0.9 * fft_dearer(computing, moving) + 0.1 * (computing + moving);
    const double setup = 32 * FFT_INSTRUCTION_COST * SETUP_INSTRUCTIONS;
    return fft_launch_cost(limits, work, BUSY_WARPS * (task + setup), FFT_TABLE_DELAY);
}
