#include "fft/kernels/single/choice.h"

#include "fft/kernels/cost.h"
#include "fft/kernels/single/cost.h"
#include "fft/kernels/single/layout.h"

enum {
    MAILBOX_POINTS = 2,
    LEAST_TILE_POINTS = 512, // where the batch is too small to fill the device
    MOST_LARGE_BLOCKS = 6,
    MOST_BLOCKS = 16 // on a multiprocessor
};

// Whether the kernel's steps are fixed, and are the choice's.
static bool has_steps(const single_kernel *kernel, const single_choice *choice) {
    const unsigned known = SINGLE_LOADS | SINGLE_STORES | SINGLE_POSTPROCESSES | SINGLE_ROTATES;
    for (int i = 0; i < choice->count; i++) {
        const single_program *program = &choice->programs[i];
        const single_move *last = &program->moves[program->count - 1];
        if (program->count > SINGLE_MAX_FIXED || kernel->codes[i][program->count] ||
            (program->part != SINGLE_WITHOUT_LOAD && !(program->moves->flags & SINGLE_LOADS)) ||
            (program->part != SINGLE_WITHOUT_STORE && !(last->flags & SINGLE_STORES)))
            return false;
        for (int step = 0; step < program->count; step++)
            if (kernel->codes[i][step] != single_code_of(&program->moves[step]) ||
                program->moves[step].flags & ~known)
                return false;
    }
    return true;
}

const single_kernel *single_find_kernel(single_role role, const single_choice *choice) {
    const single_kernel *found = NULL;
    // The family's kernels lie together in the registry.
    for (int i = 0; i < fft_kernel_count && (!found || fft_kernels[i]->family == &single_family);
         i++) {
        const single_kernel *kernel = (const single_kernel *)fft_kernels[i];
        if (fft_kernels[i]->family != &single_family || kernel->role != role)
            continue;
        if (choice && has_steps(kernel, choice))
            return kernel;
        found = kernel->codes[0][0] ? found : kernel;
    }
    return found;
}

// Blocks that share leave an eighth to L1, for the tables. A place has 16 bits.
int64_t single_capacity(const tc_device_limits *limits, int blocks) {
    const int64_t share =
        (int64_t)limits->shared_per_multiprocessor / 8 * 7 / blocks - TC_RESERVED_SHARED_BYTES;
    const int64_t bytes = blocks > 1 ? fft_least(share, (int64_t)limits->shared_per_block)
                                     : (int64_t)limits->shared_per_block;
    return fft_least(bytes / SINGLE_POINT_BYTES, 1 << 15) - MAILBOX_POINTS;
}

int64_t single_extra_points(const single_nest *nest) {
    return nest->pass->action == FFT_CONVOLVE ? 1 + nest->indices[nest->held_count - 1].size
                                              : MAILBOX_POINTS;
}

size_t single_shared_bytes(const single_choice *choice, int64_t points,
                           const tc_device_limits *limits) {
    const size_t bytes = (size_t)points * SINGLE_POINT_BYTES;
    const int blocks = choice->resident_blocks;
    if (blocks == choice->kernel->base.resident_threads / choice->threads)
        return bytes;
    const size_t barring =
        limits->shared_per_multiprocessor / (size_t)(blocks + 1) - TC_RESERVED_SHARED_BYTES / 2;
    return bytes > barring || barring > limits->shared_per_block ? bytes : barring;
}

static const single_kernel *kernel_for(const single_choice *choice) {
    const fft_pass *pass = choice->programs->nest.pass;
    single_role role = SINGLE_PLAIN;
    for (const single_program *program = choice->programs;
         program < choice->programs + choice->count; program++) {
        for (const single_move *move = program->moves; move < program->moves + program->count;
             move++) {
            if (move->radix > SINGLE_LARGEST_RADIX)
                return choice->count == 1 ? single_find_kernel(SINGLE_PRIMES, NULL) : NULL;
            if (move->kind == SINGLE_MAP || move->flags & (SINGLE_MULTIPLIES | SINGLE_UNROTATES))
                role = SINGLE_GENERAL;
        }
    }
    if (choice->count == 1)
        return single_find_kernel(role, choice);
    return role == SINGLE_PLAIN
               ? single_find_kernel(pass->cluster_blocks ? SINGLE_CLUSTER : SINGLE_RELAY, choice)
               : NULL;
}

static void choose_threads(single_choice *choice, int64_t points, int64_t tiles,
                           const tc_device_limits *limits) {
    const int most = choice->kernel->base.resident_threads;
    const int64_t each = (tiles - 1) / limits->multiprocessors + 1;
    int fitting = 1;
    // Padding needs some room.
    while (fitting < MOST_BLOCKS && points + points / 8 <= single_capacity(limits, fitting + 1))
        fitting++;
    const single_program *second = &choice->programs[1];
    const int64_t least = choice->programs->nest.pass->cluster_blocks ? second->moves->jobs : 32;
    double best = INFINITY;
    choice->threads = 0;
    for (int threads = (int)(least + 31) & -32; threads <= most; threads += 32) {
        const int blocks = (int)fft_least(most / threads, fitting);
        // Only a few blocks can be kept from filling that eighth; see single_shared_bytes.
        if (blocks < most / threads && blocks > MOST_LARGE_BLOCKS)
            continue;
        double time = 0;
        for (int i = 0; i < choice->count; i++)
            time += single_tile_cost(choice, i, threads, (int)fft_least(blocks, each));
        if (time < best) {
            best = time;
            choice->threads = threads;
            choice->resident_blocks = blocks;
        }
    }
}

// ---- Tiles

// The rows of a folded dimension take a point more, and so do the lines of a convolution.
static int64_t room_for(const single_nest *nest, int64_t capacity) {
    const int64_t size = nest->indices[nest->dimension_count - 1].size;
    const int64_t line = nest->pass->action == FFT_CONVOLVE ? fft_tile_points(nest->pass)
                         : nest->pass->real_step            ? size
                                                            : 0;
    return line ? capacity * line / (line + 1) : capacity;
}

// The passes of a relay share a block, so the larger tile is the measure of both.
static void fill_tiles(single_nest nests[2], int count, int64_t run, int64_t most_usual,
                       const tc_device_limits *limits) {
    const fft_pass *pass = nests->pass;
    const int64_t capacity = single_capacity(limits, 1);
    const int64_t spread = (int64_t)(fft_pass_points(pass) / (2 * limits->multiprocessors));
    int64_t usual = fft_clamp(spread, LEAST_TILE_POINTS, most_usual);
    for (int i = 0; i < count && count > 1; i++) {
        single_nest least = nests[i];
        single_fill_tile(&least, run, 1, room_for(&least, capacity));
        usual = fft_most(usual, single_tile_points(&least));
    }
    for (int i = 0; i < count; i++)
        single_fill_tile(&nests[i], run, usual, room_for(&nests[i], capacity));
}

// The second pass's first butterflies must find their legs at the same places in every block.
static bool share_tiles(single_nest nests[2], int blocks) {
    if (!single_share_tile(&nests[0], blocks, true) || !single_share_tile(&nests[1], blocks, false))
        return false;
    const single_index *cut = &nests[0].indices[nests[0].held_count - 1];
    const single_index *top = nests[1].indices;
    return nests[0].all_lines % SINGLE_LARGEST_RADIX == 0 && nests[0].is_plain[FFT_OUTPUT] &&
           nests[1].is_plain[FFT_INPUT] &&
           nests[0].all_lines * cut->address[FFT_OUTPUT] == top->size * top->address[FFT_INPUT];
}

static void price(single_choice *choice, const single_nest nests[2],
                  const tc_device_limits *limits) {
    const bool shares = nests->pass->cluster_blocks;
    int64_t points = 0;
    choice->cost = INFINITY;
    for (int i = 0; i < choice->count; i++) {
        const single_part part = !shares ? SINGLE_WHOLE
                                 : i     ? SINGLE_WITHOUT_LOAD
                                         : SINGLE_WITHOUT_STORE;
        if (!single_make_program(&choice->programs[i], &nests[i], part))
            return;
        points = fft_most(points, single_least_points(&choice->programs[i]));
    }
    choice->kernel = kernel_for(choice);
    points += shares ? choice->programs[1].moves->jobs / 2 + 16
                     : single_extra_points(nests) - MAILBOX_POINTS;
    if (!choice->kernel || points > single_capacity(limits, 1) ||
        (shares &&
         (choice->programs[1].moves->dimension != 0 ||
          choice->programs[1].moves->kind != SINGLE_STAGE || choice->programs[1].moves->flags)))
        return;
    choose_threads(choice, points,
                   single_tile_count(nests) *
                       (single_is_relay(nests->pass) ? nests->pass->batch[0] : 1),
                   limits);
    if (choice->threads)
        choice->cost = single_launch_cost(choice, limits);
}

void single_choose(single_choice *choice, const fft_pass *pass, const tc_device_limits *limits) {
    const int count = 1 + pass->relays;
    single_nest given[2];
    for (int i = 0; i < count; i++)
        given[i] = single_nest_of(&pass[i], count == 1 || pass->cluster_blocks);
    choice->count = count;
    choice->cost = INFINITY;
    if (pass->cluster_blocks) {
        if (share_tiles(given, pass->cluster_blocks))
            price(choice, given, limits);
        return;
    }
    static const struct {
        int run, usual;
    } tries[] = {{16, 2048}, {16, 3072}, {16, 4096}, {18, 4608},
                 {32, 4096}, {8, 2048},  {8, 4096},  {4, 4096}};
    enum { TRIES = sizeof tries / sizeof *tries };
    int64_t tried[TRIES];
    for (int i = 0; i < TRIES; i++) {
        single_nest nests[2];
        memcpy(nests, given, (size_t)count * sizeof *given);
        fill_tiles(nests, count, tries[i].run, tries[i].usual, limits);
        tried[i] = single_tile_points(&nests[0]) << 32 | single_tile_points(&nests[count - 1]);
        bool is_new = true;
        for (int earlier = 0; earlier < i; earlier++)
            is_new &= tried[earlier] != tried[i];
        if (!is_new)
            continue;
        single_choice trial;
        trial.count = count;
        price(&trial, nests, limits);
        if (trial.cost < choice->cost)
            *choice = trial;
    }
}
