// The prologue and the epilogue: passes for the options that most kernels do not have.
#include "fft/kernels/cost.h"
#include "fft/kernels/ends/arguments.h"

enum { RESIDENT = ENDS_BLOCKS * ENDS_THREADS };

FFT_WRITTEN_KERNEL(fft_prologue, ENDS_THREADS, 0, ends_arguments, RESIDENT);
FFT_WRITTEN_KERNEL(fft_epilogue, ENDS_THREADS, 0, ends_arguments, RESIDENT);

typedef struct {
    uint32_t bands; // their table
} ends_launch;

static fft_io callers_side(const fft_pass *pass) {
    return pass->action == FFT_PROLOGUE ? FFT_INPUT : FFT_OUTPUT;
}

static double cost(fft_pass *pass, const tc_device_limits *limits) {
    enum { ELEMENT_INSTRUCTIONS = 60, TERM_INSTRUCTIONS = 30 };
    if (pass->action != FFT_PROLOGUE && pass->action != FFT_EPILOGUE)
        return INFINITY;
    const double terms = (double)pass->views[FFT_INPUT].maps[0].count / (double)pass->sizes[0];
    const double instructions =
        fft_pass_points(pass) * (ELEMENT_INSTRUCTIONS + TERM_INSTRUCTIONS * terms);
    const double bytes = fft_pass_bytes(pass, FFT_INPUT) + fft_pass_bytes(pass, FFT_OUTPUT);
    return fft_launch_cost(limits, fft_dearer(bytes, FFT_INSTRUCTION_COST * instructions), 0, 0);
}

static tc_status add_bands(const fft_bands *bands, int64_t values, fft_tables *tables,
                           uint32_t *table) {
    int64_t words = bands->count * (int64_t)(sizeof(ends_band) / sizeof(float));
    int64_t total = words;
    for (int64_t band = 0; band < bands->count; band++)
        total += fft_band_support(bands, band, values).count;
    void *memory = NULL;
    TC_TRY(fft_tables_add(tables, (size_t)total * sizeof(float), table, &memory));
    for (int64_t band = 0; band < bands->count; band++) {
        const fft_support own = fft_band_support(bands, band, values);
        ((ends_band *)memory)[band] =
            (ends_band){(uint32_t)own.first, (uint32_t)own.count, (uint32_t)words, 0};
        memcpy((float *)memory + words, bands->weights + band * values + own.first,
               (size_t)own.count * sizeof(float));
        words += own.count;
    }
    return TC_OK;
}

static tc_status lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    (void)limits;
    const fft_pass *pass = launch->passes;
    const fft_view *side = &pass->views[callers_side(pass)];
    const bool loads = pass->action == FFT_PROLOGUE;
    launch->kernel = loads ? fft_prologue : fft_epilogue;
    FFT_APPEND(launch->texts[0], "%s%s%s%s%s%s", loads ? "loads as FP32" : "stores",
               side->nibbles ? ", from int4" : "", side->is_polyphase ? ", a polyphase sum" : "",
               side->gate ? ", gated" : "", side->bands.count ? ", in bands" : "",
               side->bands.log_floor != 0 ? ", as logarithms" : "");
    if (fft_pass_points(pass) > INT32_MAX)
        return FFT_TOO_MANY_TILES();
    return side->bands.count ? add_bands(&side->bands, side->maps[0].count, tables,
                                         &((ends_launch *)launch->state)->bands)
                             : TC_OK;
}

static tc_status run(const fft_launch *launch, const fft_binding *call) {
    const fft_pass *pass = launch->passes;
    const fft_io io = callers_side(pass);
    const uint32_t bands = ((const ends_launch *)launch->state)->bands;
    const int rank = pass->dimension_count;
    fft_view side = fft_view_in_call(&pass->views[io], io, call);
    for (fft_map *map = side.maps; map < side.maps + rank; map++) {
        map->length = map->count;
        map->shift = map->start = 0;
    }
    const fft_view *rows = &pass->views[io == FFT_INPUT ? FFT_OUTPUT : FFT_INPUT];
    ends_arguments args = {.side = fft_operand_of(&side, rank, call),
                           .gate = side.gate ? fft_chunk_start(call, side.gate, side.batch) : NULL,
                           .rows = (float *)call->buffers[rows->buffer],
                           .elements = 1,
                           .nibbles = side.nibbles,
                           .overflow_flag = call->overflow_flag,
                           .bands = bands ? (const ends_band *)(call->buffers[FFT_TABLES] + bands)
                                          : NULL,
                           .row_values = (uint32_t)rows->pitch,
                           .log_floor = side.bands.log_floor};
    for (int axis = 0; axis < FFT_MAX_RANK; axis++) {
        const int own = axis - (FFT_MAX_RANK - rank);
        args.lengths[axis] = fft_divider_of(own < 0 ? 1 : (uint32_t)pass->sizes[own]);
        args.elements *= args.lengths[axis].divisor;
    }
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++) {
        args.batch[axis] = fft_divider_of((uint32_t)call->length[axis]);
        args.elements *= args.batch[axis].divisor;
    }
    return fft_start(call, (args.elements - 1) / (ENDS_BURST * ENDS_THREADS) + 1, &args);
}

const fft_family ends_family = {.cost = cost,
                                .lower = lower,
                                .state_bytes = sizeof(ends_launch),
                                .run = run,
                                .is_single = true};
