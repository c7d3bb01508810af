// Turns a choice into a kernel's arguments.
#include "fft/kernels/single/choice.h"
#include "fft/kernels/single/launch.h"
#include "fft/kernels/single/step_tables.h"

fft_relay_size single_size_relay(int64_t transform, int64_t tile, const tc_device_limits *limits) {
    const int64_t wanted = (int64_t)limits->l2_bytes / 5;
    fft_relay_size size = fft_size_relay(wanted, transform, tile);
    size.slots = fft_size_relay(wanted * 3 / 2, transform, tile).slots;
    return size;
}

static single_loop loop_of(const single_index *index, int64_t length, int64_t steps) {
    single_loop loop = {.length = fft_divider_of((uint32_t)length),
                        .coordinate = index->coordinate};
    for (int side = 0; side < SINGLE_SIDES && length > 1; side++)
        loop.address[side] = index->address[side] * steps;
    for (fft_io io = FFT_INPUT; io < FFT_IO && length > 1; io++) {
        loop.x[io] = (int32_t)(index->x[io] * steps);
        loop.u[io] = (int32_t)(index->u[io] * steps);
        loop.v[io] = (int32_t)(index->v[io] * steps);
    }
    return loop;
}

// The first loop goes from one tile's lines to the next's. A cluster has a tile for every block.
static void set_loops(const single_nest *nest, single_pass *pass, single_binder *binder) {
    const single_index *lines = &nest->indices[nest->held_count - 1];
    const int blocks = nest->pass->cluster_blocks;
    pass->lines = (uint32_t)lines->size;
    pass->all_lines = (uint32_t)nest->all_lines;
    memset(binder->batch_loops, -1, sizeof binder->batch_loops);
    for (const single_index *index = lines; index < nest->indices + nest->count; index++) {
        if (single_is_batch(index))
            binder->batch_loops[index->axis - FFT_MAX_RANK] = (int)pass->loop_count;
        pass->loops[pass->loop_count++] =
            index > lines
                ? loop_of(index, index->size, 1)
                : loop_of(index, blocks ? blocks : (nest->all_lines - 1) / lines->size + 1,
                          lines->size);
    }
}

// The share of the scale that partial sums may take: results that are dropped may be larger than
// those that are kept. A C2R as complex drops imaginary parts, up to 1 + 2 ln n / pi times as
// large.
static double bound_of(const single_nest *nest) {
    const fft_view *out = &nest->views[FFT_OUTPUT];
    if (fft_view_drops(out))
        return 0;
    const int32_t lengths = out->maps[0].length | out->maps[1].length | out->maps[2].length | 1;
    const bool drops_imaginary = out->packing == FFT_REAL && !out->power && !nest->is_hermitian;
    return drops_imaginary ? 1 / (1 + 0.45 * (32 - __builtin_clz((uint32_t)lengths))) : 1;
}

static void set_sides(const single_nest *nest, single_pass *pass, single_binder *binder) {
    const fft_pass *given = nest->pass;
    binder->buffers[SINGLE_SPECTRUM] = given->spectrum;
    if (given->spectrum && given->channel_axis >= 0)
        binder->batch_steps[SINGLE_SPECTRUM][given->channel_axis] =
            given->filter_rows * fft_tile_points(given) * SINGLE_POINT_BYTES;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const fft_view *view = &nest->views[io];
        const fft_region *region = &nest->regions[io];
        int64_t *steps = binder->batch_steps[io];
        binder->buffers[io] = view->buffer;
        binder->addresses[io] = region->address;
        binder->hops[io] = view->hop && region->mapped[0];
        const bool prepares = io == FFT_OUTPUT && given->action == FFT_PREPARE;
        memcpy(steps, prepares ? binder->batch_steps[SINGLE_SPECTRUM] : view->batch,
               sizeof view->batch);
        if (view->hop)
            steps[FFT_FRAMES] =
                binder->hops[io] || view->frames == 1 ? 0 : view->hop * view->maps[0].stride;
        for (const single_index *index = nest->indices; index < nest->indices + nest->count;
             index++)
            binder->offsets[io] |= (uint64_t)index->distance[io];
        const bool is_real = view->packing == FFT_REAL || single_splits_pairs(nest, io);
        const bool is_joined = view->imaginary == FFT_FORMAT_BYTES(view->format);
        pass->sides[io] = (single_side){.imaginary = view->imaginary,
                                        .form = is_real     ? SINGLE_REAL
                                                : is_joined ? SINGLE_JOINED
                                                            : SINGLE_APART};
        pass->phases[io] = fft_phase_of(view);
    }
    binder->bound = bound_of(nest);
    // Odd rows have their mirror images, in place of counting twice.
    binder->constant = nest->is_hermitian && nest->views->packing != FFT_REAL ? 0.5 : 1;
    memcpy(binder->has_chirp, nest->has_chirp, sizeof nest->has_chirp);
}

static single_options options_of(const single_nest *nest, fft_io io) {
    const fft_view *view = &nest->views[io];
    const fft_region *region = &nest->regions[io];
    single_options options = {.hop = view->hop,
                              .u = region->u,
                              .v = region->v,
                              .format = view->format,
                              .offset = view->offset,
                              .edge_weight = view->edge_weight,
                              .rank = (uint8_t)fft_view_rank(view),
                              .is_pairs = single_splits_pairs(nest, io),
                              .power = view->power};
    const single_index *lines = &nest->indices[nest->held_count - 1];
    options.line_hops = single_is_batch(lines) && lines->x[io];
    for (int axis = 0; axis < fft_view_rank(view); axis++) {
        options.maps[axis] = view->maps[axis];
        options.x[axis] = region->x[axis];
        options.mapped |= (uint32_t)region->mapped[axis] << axis;
        options.is_weighted |= view->maps[axis].window != 0;
        options.drops_imaginary |= view->maps[axis].halved && !view->keeps_imaginary;
    }
    return options;
}

// Blocks that are few to a multiprocessor wait for memory together, so it should be at hand. Tiles
// that lie across each other need the lead of a whole transform more.
static void set_prefetch(const single_choice *choice, const tc_device_limits *limits,
                         single_launch *own) {
    const single_nest *nest = &choice->programs->nest;
    const fft_view *view = nest->views;
    const int point = single_point_bytes(nest, FFT_INPUT);
    int64_t bytes = point;
    int64_t span = point;
    bool is_one_range = true;
    for (int i = 0; i < nest->count; i++) {
        const single_index *index = &nest->indices[i];
        const int64_t length = single_is_batch(index)      ? 1
                               : i == nest->held_count - 1 ? nest->all_lines
                                                           : index->length[FFT_INPUT];
        bytes *= length;
        span += (length - 1) * index->distance[FFT_INPUT];
        is_one_range &=
            i >= nest->held_count || index->length[FFT_INPUT] == 1 ||
            index->distance[FFT_INPUT] <= 2 * single_run_points(nest, FFT_INPUT, NULL) * point;
    }
    const int64_t lead = (int64_t)limits->l2_bytes / 20;
    if (single_is_relay(nest->pass) || single_is_mapped(&nest->regions[FFT_INPUT]) || view->hop ||
        view->varies || view->buffer == FFT_TAPS || view->buffer == FFT_TABLES ||
        span > bytes + bytes / 8 || (!is_one_range && span > lead))
        return;
    own->binders->span = span;
    own->passes->pass.lead = (uint32_t)(lead + (is_one_range ? 0 : span)) & ~15U;
}

static void describe(const single_program *program, fft_launch *launch, int number) {
    const fft_pass *pass = program->nest.pass;
    FFT_APPEND(launch->texts[number], "%lld points, %lld at a time, in FP32, radices",
               (long long)fft_tile_points(pass),
               (long long)(single_tile_points(&program->nest) / fft_tile_points(pass)));
    for (const single_move *move = program->moves; move < program->moves + program->count; move++)
        if ((move->kind == SINGLE_STAGE || move->kind == SINGLE_PAIRED) && !move->is_back)
            FFT_APPEND(launch->texts[number], " %d", move->radix);
}

static tc_status lower_pass(const single_choice *choice, int number, single_writer writers[2],
                            fft_launch *launch) {
    single_launch *own = launch->state;
    const single_writer *writer = &writers[number];
    const single_program *program = writer->program;
    single_pass *pass = &writer->args->pass;
    const int blocks = launch->passes->cluster_blocks;
    const bool is_relay = single_is_relay(launch->passes);
    const int64_t tiles = single_tile_count(&program->nest);
    if (tiles > INT32_MAX / (is_relay ? 4 * launch->passes->batch[0] : blocks ? 2 : 1))
        return FFT_TOO_MANY_TILES();
    pass->threads = (uint32_t)choice->threads;
    pass->edge_gain = program->nest.pass->edge_gain;
    pass->step_count = (uint32_t)program->count;
    set_loops(&program->nest, pass, &own->binders[number]);
    set_sides(&program->nest, pass, &own->binders[number]);
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        writer->args->options[io] = options_of(&program->nest, io);
    }
    for (int step = 0; step < program->count; step++)
        TC_TRY(blocks && number && !step ? single_write_exchange(writer, writers, blocks)
                                         : single_write_step(writer, step));
    describe(program, launch, number);
    return TC_OK;
}

tc_status single_lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    single_launch *own = launch->state;
    const fft_pass *pass = launch->passes;
    single_choice choice;
    single_choose(&choice, pass, limits);
    const int64_t mailbox_points =
        pass->cluster_blocks ? choice.threads / 2 : single_extra_points(&choice.programs->nest);
    single_writer writers[2];
    uint32_t points = 0;
    for (int i = 0; i < choice.count; i++) {
        const single_program *program = &choice.programs[i];
        const int64_t room = single_capacity(limits, choice.resident_blocks) + 2 - mailbox_points;
        writers[i] =
            (single_writer){program, single_lay_out(program, room), &own->passes[i], tables};
        points = (uint32_t)fft_most(points, writers[i].layout.points);
        TC_TRY(lower_pass(&choice, i, writers, launch));
    }
    points += pass->relays ? points % 2 : 0; // a tile is cleared in vectors of two points
    own->mailbox = points * SINGLE_POINT_BYTES;
    own->passes->pass.amax_place =
        pass->action == FFT_CONVOLVE ? own->mailbox + SINGLE_POINT_BYTES : 0;
    own->passes->pass.searches_spectrum = pass->spectrum == FFT_SPECTRUM;
    launch->kernel = choice.kernel->base;
    launch->kernel.code.threads = choice.threads;
    launch->kernel.code.shared_bytes =
        single_shared_bytes(&choice, points + mailbox_points, limits);
    launch->spectrum_bytes =
        (size_t)(pass->filter_rows * fft_tile_points(pass)) * SINGLE_POINT_BYTES;
    if (pass->cluster_blocks) {
        launch->kernel.code.cluster_blocks = pass->cluster_blocks;
        own->leg_bits = (uint32_t)__builtin_ctz(SINGLE_LARGEST_RADIX / pass->cluster_blocks);
    } else if (pass->relays) {
        const int64_t tiles = single_tile_count(&choice.programs->nest);
        const int64_t transform =
            (int64_t)fft_pass_points(pass) / pass->batch[0] * SINGLE_POINT_BYTES;
        own->relay = single_size_relay(transform, transform / tiles, limits);
        // Without a ring, a slot is only a counter.
        own->relay.slots =
            pass->views[FFT_OUTPUT].slots ? (int)pass->views[FFT_OUTPUT].slots : FFT_MAX_SLOTS;
        own->relay.lead = (int)fft_least(own->relay.lead, (own->relay.slots - 1) * tiles);
        launch->counter_bytes = FFT_RELAY_COUNTER_BYTES;
    }
    set_prefetch(&choice, limits, own);
    return TC_OK;
}
