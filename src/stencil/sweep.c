#include "stencil/sweep.h"

#include "runtime/sizes.h"
#include "stencil/launch.h"

static size_t chunks_of(const stencil_sweep *sweep) {
    const stencil_plan *plan = sweep->call->plan;
    return tc_ceil_div(plan->problem.nz + stencil_lag(&plan->problem, sweep->steps),
                       plan->layout.slab);
}

// The chunk's slab, moved back by `lag` and cut to the grid.
static stencil_planes planes_of(const stencil_plan *plan, const tc_chunk *chunk, size_t lag) {
    size_t first = chunk->index * plan->layout.slab;
    size_t end = first + plan->layout.slab;
    return (stencil_planes){tc_min(tc_max(first, lag) - lag, plan->problem.nz),
                            tc_min(tc_max(end, lag) - lag, plan->problem.nz)};
}

// What a chunk moves one way.
typedef struct {
    stencil_home home;
    stencil_planes planes;
    size_t steps_before;
    bool moves[STENCIL_FIELDS];
} leg;

static leg leg_of(const stencil_sweep *sweep, const tc_chunk *chunk, tc_direction way) {
    const stencil_plan *plan = sweep->call->plan;
    size_t steps = way == TC_UPLOAD ? 0 : sweep->steps;
    leg part = {.home = sweep->homes[way],
                .planes = planes_of(plan, chunk, stencil_lag(&plan->problem, steps)),
                .steps_before = sweep->steps_before + steps};
    for (int field = 0; field < STENCIL_FIELDS; field++)
        part.moves[field] = part.home != STENCIL_IN_RINGS && part.planes.first < part.planes.end &&
                            stencil_has_array(&plan->problem, field);
    // The factors never change: they come back only to be packed, and only once.
    if (way == TC_DOWNLOAD)
        part.moves[STENCIL_FACTORS] &=
            part.home == STENCIL_IN_STORE && sweep->homes[TC_UPLOAD] == STENCIL_IN_ARRAYS;
    return part;
}

// Where the field starts among the layers of a slot or of the store, which have `planes` each.
static size_t packed_offset(const stencil_plan *plan, int field, size_t planes) {
    size_t number = (size_t)(field == STENCIL_FACTORS ? plan->problem.order : field);
    return number * tc_ceil_div(planes, STENCIL_CUBE) * plan->layout.layer_bytes;
}

static char *in_slot(const stencil_plan *plan, const tc_chunk *chunk, int field) {
    return plan->slots + (size_t)chunk->slot * plan->layout.slot_bytes +
           packed_offset(plan, field, plan->layout.slab);
}

static void add_packed(const stencil_plan *plan, tc_chunk *chunk, tc_direction way, const leg *part,
                       int field) {
    size_t layer_bytes = plan->layout.layer_bytes;
    size_t layers = tc_ceil_div(part->planes.end - part->planes.first, STENCIL_CUBE);
    char *stored = plan->store + packed_offset(plan, field, plan->problem.nz);
    tc_chunk_add(chunk, way,
                 (tc_transfer){.host = stored + part->planes.first / STENCIL_CUBE * layer_bytes,
                               .device = in_slot(plan, chunk, field),
                               .width = layers * layer_bytes});
}

// In two pieces, where the planes wrap round the ring.
static void add_plain(const stencil_call *call, tc_chunk *chunk, tc_direction way, const leg *part,
                      int field) {
    const stencil_plan *plan = call->plan;
    size_t width = plan->problem.nx * plan->problem.value_bytes;
    for (size_t z = part->planes.first; z < part->planes.end;) {
        size_t place = z % plan->layout.ring;
        size_t count = tc_min(part->planes.end - z, plan->layout.ring - place);
        tc_transfer transfer = {.host = call->arrays[field] + z * plan->problem.ny * width,
                                .device = stencil_ring(plan, field, part->steps_before) +
                                          place * plan->layout.plane_bytes,
                                .width = width,
                                .device_pitch = plan->layout.row_bytes};
        tc_transfer_repeat(&transfer, count * plan->problem.ny, width);
        tc_chunk_add(chunk, way, transfer);
        z += count;
    }
}

void stencil_watch_flag(const stencil_plan *plan, tc_chunk *chunk) {
    tc_chunk_add(chunk, TC_DOWNLOAD,
                 (tc_transfer){.host = &plan->flags_seen[chunk->slot],
                               .device = plan->not_finite,
                               .width = sizeof *plan->not_finite});
}

void stencil_note_flag(stencil_call *call, size_t chunk_index) {
    call->not_finite |= call->plan->flags_seen[chunk_index % (size_t)call->plan->layout.depth] != 0;
}

static void describe(void *context, tc_chunk *chunk) {
    const stencil_sweep *sweep = context;
    for (tc_direction way = TC_UPLOAD; way <= TC_DOWNLOAD; way++) {
        leg part = leg_of(sweep, chunk, way);
        for (int field = 0; field < STENCIL_FIELDS; field++) {
            if (part.moves[field] && part.home == STENCIL_IN_STORE)
                add_packed(sweep->call->plan, chunk, way, &part, field);
            else if (part.moves[field])
                add_plain(sweep->call, chunk, way, &part, field);
        }
    }
    if (chunk->index + 1 == chunks_of(sweep))
        stencil_watch_flag(sweep->call->plan, chunk);
}

static tc_status code(const stencil_sweep *sweep, const tc_chunk *chunk, tc_direction way,
                      void *stream) {
    const stencil_plan *plan = sweep->call->plan;
    leg part = leg_of(sweep, chunk, way);
    for (int field = 0; field < STENCIL_FIELDS; field++)
        if (part.moves[field] && part.home == STENCIL_IN_STORE)
            TC_TRY(stencil_launch_coding(plan, way, part.planes, field, part.steps_before,
                                         in_slot(plan, chunk, field), stream));
    return TC_OK;
}

static tc_status compute(void *context, const tc_chunk *chunk, void *stream) {
    const stencil_sweep *sweep = context;
    const stencil_plan *plan = sweep->call->plan;
    TC_TRY(code(sweep, chunk, TC_UPLOAD, stream));
    for (size_t step = 0; step < sweep->steps; step++) {
        stencil_planes planes = planes_of(plan, chunk, (step + 1) * plan->problem.radius);
        if (planes.first < planes.end)
            TC_TRY(stencil_launch_step(plan, planes, sweep->steps_before + step,
                                       sweep->call->factor, stream));
    }
    return code(sweep, chunk, TC_DOWNLOAD, stream);
}

static bool report(void *context, size_t finished) {
    const stencil_sweep *sweep = context;
    double left = 1 - (double)finished / (double)chunks_of(sweep);
    (void)tc_progress_report(&sweep->call->progress,
                             sweep->done_after - left * (sweep->done_after - sweep->done_before));
    return true;
}

tc_status stencil_sweep_run(stencil_sweep *sweep) {
    stencil_plan *plan = sweep->call->plan;
    tc_job job = {chunks_of(sweep), plan->layout.depth, sweep, describe, compute, report};
    size_t finished = 0;
    TC_TRY(tc_pipeline_run(&plan->device, &plan->staging, &job, &finished));
    stencil_note_flag(sweep->call, finished - 1);
    return TC_OK;
}
