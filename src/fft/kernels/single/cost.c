#include "fft/kernels/single/cost.h"

#include "fft/kernels/cost.h"
#include "fft/kernels/single/layout.h"

// The instructions of a tile's busiest thread, and with `issued`, of all its warps that have work.
static double thread_time(const single_program *program, int threads, double *issued) {
    enum { EACH_STEP = 30, STEP_DELAY = 60, JOB_DELAY = 60, EACH_TILE = 120 };
    double time = EACH_TILE;
    *issued = EACH_TILE * threads;
    for (const single_move *move = program->moves; move < program->moves + program->count; move++) {
        const int64_t rounds = (move->jobs - 1) / threads + 1;
        time +=
            STEP_DELAY +
            (double)(rounds * (move->instructions + (move->kind <= SINGLE_AMAX ? JOB_DELAY : 0)));
        *issued +=
            (double)((int64_t)EACH_STEP * threads + ((move->jobs + 31) & -32) * move->instructions);
    }
    return time;
}

double single_tile_cost(const single_choice *choice, int number, int threads, int blocks) {
    enum { THREAD_DELAY = 37, STEP_DELAY = 3000, LOAD_DELAY = 9000, HANDOVER_DELAY = 45000 };
    const double instruction_cost = 0.063;
    const single_program *program = &choice->programs[number];
    double issued = 0;
    double delay =
        THREAD_DELAY * thread_time(program, threads, &issued) + STEP_DELAY * program->count;
    for (const single_move *move = program->moves; move < program->moves + program->count; move++) {
        const int burst = move->kind == SINGLE_COPY                                   ? 8
                          : move->kind == SINGLE_STAGE || move->kind == SINGLE_PAIRED ? 1
                                                                                      : 4;
        const int64_t rounds =
            move->flags & SINGLE_LOADS ? (move->jobs - 1) / threads / burst + 1 : 0;
        delay += (double)(LOAD_DELAY * rounds);
    }
    delay += choice->count > 1 ? HANDOVER_DELAY : 0;
    return (instruction_cost * issued + delay / blocks) * (choice->kernel->codes[0][0] ? 0.87 : 1);
}

// Of a side's bytes: runs that are short, or lie across sectors, cost more. A sector that is
// written in parts may have to be read.
static double memory_cost(const single_program *program, fft_io io) {
    const single_nest *nest = &program->nest;
    const single_move *move = program->moves;
    while (!(move->flags & (io == FFT_INPUT ? SINGLE_LOADS : SINGLE_STORES)))
        move++;
    const int point = single_point_bytes(nest, io);
    const double tile_run = (double)(single_run_points(nest, io, NULL) * point);
    const double warp_run = (double)(single_run_points(nest, io, move->counts) * point);
    const double cost = 0.94 + 0.2 * (single_sector_waste(nest, io, move->counts) - 1);
    return io == FFT_INPUT ? cost + 0.3 * (single_sector_waste(nest, io, NULL) - 1) + 15 / tile_run
                           : cost + 1.1 * (single_sector_waste(nest, io, NULL) - 1) + 3 / tile_run +
                                 4 / fft_dearer(warp_run, 16);
}

static double transform_bytes(const fft_pass *pass) {
    return fft_pass_points(pass) / (double)fft_batch_size(pass->batch) * SINGLE_POINT_BYTES;
}

// What lies between a relay's passes costs less than memory, while L2 holds it.
static double share_in_l2(const fft_pass *pass, const tc_device_limits *limits) {
    return 0.55 + (pass->views[FFT_OUTPUT].buffer == FFT_WORK ? 0.2 : 0) +
           fft_dearer(3 * transform_bytes(pass) / (double)limits->l2_bytes - 0.25, 0);
}

double single_launch_cost(const single_choice *choice, const tc_device_limits *limits) {
    const fft_pass *pass = choice->programs->nest.pass;
    const bool is_relay = single_is_relay(pass);
    const int blocks = choice->resident_blocks;
    double computing = 0;
    double moving = 0;
    double longest = 0;
    for (int i = 0; i < choice->count; i++) {
        const single_program *program = &choice->programs[i];
        const single_nest *nest = &program->nest;
        // Tiles that take most of the shared memory crowd their tables out of L1.
        const double crowding = (double)(single_tile_points(nest) * blocks * SINGLE_POINT_BYTES) /
                                (double)limits->shared_per_multiprocessor;
        double tile = single_tile_cost(choice, i, choice->threads, blocks) *
                      (1 + fft_dearer(0.6 * crowding - 0.35, 0));
        // A chirp on 16-bit data takes the kernel's slowest loops, in which it spills.
        for (const fft_view *view = pass[i].views; view < pass[i].views + FFT_IO; view++)
            tile *= view->conjugates_in_inverse && view->format != FFT_FP32 ? 1.6 : 1;
        longest = fft_dearer(longest, tile * blocks);
        // Another block's memory is slow unless whole rows of banks are read.
        if (i && pass->cluster_blocks &&
            (single_run_points(nest, FFT_INPUT, NULL) < SINGLE_BANKS ||
             single_sector_waste(nest, FFT_INPUT, NULL) > 1))
            tile *= 3;
        computing +=
            tile * (double)single_tile_count(nest) * (is_relay ? (double)pass->batch[0] : 1);
        for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
            const bool is_between = choice->count == 2 && i != (int)io;
            if (!is_between || is_relay)
                moving += (is_between ? share_in_l2(pass, limits) : 1) *
                          fft_pass_bytes(&pass[i], io) * memory_cost(program, io);
        }
    }
    // Mirror images are loaded twice, up to a transform apart.
    const double missed = 0.3 + transform_bytes(pass) / (double)limits->l2_bytes;
    if (pass->views->preprocesses)
        moving += fft_pass_bytes(pass, FFT_INPUT) * memory_cost(choice->programs, FFT_INPUT) *
                  (missed < 1 ? missed : 1);
    const double most = fft_dearer(computing, moving);
    const double other = computing + moving - most;
    const double work = most + other * other / most * (0.02 + 0.42 / blocks);
    // The last tiles leave the device half idle, and a relay clears its counters first.
    return work + (longest + FFT_LAUNCH_DELAY * (1 + is_relay)) * limits->multiprocessors;
}
