// One time step. A block marches a tile of TILE_ROWS x TILE_VECTORS along z, a vector a thread, and
// reads each plane once: while it works on one in shared memory, it fetches the next. A cell's sum
// starts when its own plane arrives, and stays in registers until RADIUS more have been added. The
// order of its terms never varies, so the way that planes are shared out cannot change a bit.
#ifndef STENCIL_KERNEL_STEP_H
#define STENCIL_KERNEL_STEP_H

#include "stencil/kernel/real.h"

// A stage of shared memory: the tile in its halo, then each thread's previous values and factors.
enum {
    THREADS = TILE_ROWS * TILE_VECTORS,
    SIDE_VECTORS = (RADIUS + LANES - 1) / LANES,
    ROW_BYTES = (TILE_VECTORS + 2 * SIDE_VECTORS) * STENCIL_VECTOR_BYTES,
    PREVIOUS_AT = (TILE_ROWS + 2 * RADIUS) * ROW_BYTES,
    FACTORS_AT = PREVIOUS_AT + THREADS * STENCIL_VECTOR_BYTES,
    STAGE_BYTES = FACTORS_AT + THREADS * STENCIL_VECTOR_BYTES,
    END_HALO = 2 * RADIUS * TILE_VECTORS, // vectors above and below the tile
    HALO = END_HALO + 2 * SIDE_VECTORS * TILE_ROWS,
};

// A vector that a thread fetches from every plane.
typedef struct {
    uint32_t in_plane; // vectors
    uint32_t in_stage;
    int32_t cells; // from its first to the end of the row; 0 outside the grid
} spot;

typedef struct {
    real past[RADIUS][LANES]; // [d] is from d + 1 planes back
    real sums[RADIUS][LANES];
    real fault; // 0 until a result is not finite
} pending;

// Outside the grid nothing is fetched, so the zeros stored here stay.
TC_DEVICE spot claim_spot(const stencil_step *step, int32_t row, int32_t vector) {
    uint32_t tile = tc_block() % step->tiles;
    int32_t y = (int32_t)(tile / step->tiles_across) * TILE_ROWS + row;
    int32_t x = ((int32_t)(tile % step->tiles_across) * TILE_VECTORS + vector) * LANES;
    bool inside = y >= 0 && y < step->grid.ny && x >= 0 && x < step->grid.nx;
    spot place = {
        (uint32_t)y * (uint32_t)(step->grid.row_bytes / STENCIL_VECTOR_BYTES) + (uint32_t)x / LANES,
        (uint32_t)((row + RADIUS) * ROW_BYTES + (vector + SIDE_VECTORS) * STENCIL_VECTOR_BYTES),
        inside ? step->grid.nx - x : 0};
    if (!inside) {
        const uint32_t zeros[4] = {0, 0, 0, 0};
        tc_shared_store(place.in_stage, zeros, 4);
        tc_shared_store(place.in_stage + STAGE_BYTES, zeros, 4);
    }
    return place;
}

TC_DEVICE spot claim_halo_spot(const stencil_step *step, int32_t number) {
    if (number >= HALO) {
        spot none = {0, 0, 0};
        return none;
    }
    if (number < END_HALO) {
        int32_t row = number / TILE_VECTORS - RADIUS;
        return claim_spot(step, row < 0 ? row : row + TILE_ROWS, number % TILE_VECTORS);
    }
    int32_t vector = (number - END_HALO) % (2 * SIDE_VECTORS) - SIDE_VECTORS;
    return claim_spot(step, (number - END_HALO) / (2 * SIDE_VECTORS),
                      vector < 0 ? vector : vector + TILE_VECTORS);
}

TC_DEVICE void add_tap(const stencil_step *step, int axis, int distance, const real *values,
                       real *sum) {
    TC_UNROLL
    for (int i = 0; i < LANES; i++)
        sum[i] = real_fma(REAL_OF(step->weights[axis][STENCIL_MAX_RADIUS + distance]), values[i],
                          sum[i]);
}

// All of a cell's terms but those from later planes.
TC_DEVICE void start_sum(const stencil_step *step, const pending *state, uint32_t at,
                         const real *own, real *sum) {
    real row[(2 * SIDE_VECTORS + 1) * LANES];
    real *middle = row + SIDE_VECTORS * LANES;
    TC_UNROLL
    for (int i = 0; i < LANES; i++) {
        middle[i] = own[i];
        sum[i] = REAL_OF(step->centre) * own[i];
    }
    TC_UNROLL
    for (int v = -SIDE_VECTORS; v <= SIDE_VECTORS; v++)
        if (v != 0)
            load_shared(middle + v * LANES, at + (uint32_t)(v * STENCIL_VECTOR_BYTES));
    TC_UNROLL
    for (int d = -RADIUS; d <= RADIUS; d++) {
        if (d == 0)
            continue;
        real neighbours[LANES];
        load_shared(neighbours, at + (uint32_t)(d * ROW_BYTES));
        add_tap(step, STENCIL_X, d, middle + d, sum);
        add_tap(step, STENCIL_Y, d, neighbours, sum);
    }
    TC_UNROLL
    for (int d = 1; d <= RADIUS; d++)
        add_tap(step, STENCIL_Z, -d, state->past[d - 1], sum);
}

// Stores the cells whose sums are whole: the oldest.
TC_DEVICE void finish(const stencil_step *step, pending *state, uint32_t mine, int32_t cells,
                      char *to) {
    real previous[LANES];
    real factors[LANES];
    real next[LANES];
    TC_UNROLL
    for (int i = 0; i < LANES; i++) {
        next[i] = state->past[RADIUS - 1][i];
        factors[i] = REAL_OF(step->factor);
    }
    if (step->order == 2) {
        load_shared(previous, mine + PREVIOUS_AT);
        TC_UNROLL
        for (int i = 0; i < LANES; i++)
            next[i] = real_fma((real)2, next[i], -previous[i]);
    }
    if (step->factors)
        load_shared(factors, mine + FACTORS_AT);
    TC_UNROLL
    for (int i = 0; i < LANES; i++) {
        next[i] = i < cells ? real_fma(factors[i], state->sums[RADIUS - 1][i], next[i]) : (real)0;
        state->fault = real_fma(next[i], (real)0, state->fault);
    }
    store_global(to, next);
}

TC_DEVICE void push(pending *state, const real *own, const real *sum) {
    TC_UNROLL
    for (int i = 0; i < LANES; i++) {
        TC_UNROLL
        for (int d = RADIUS - 1; d > 0; d--) {
            state->past[d][i] = state->past[d - 1][i];
            state->sums[d][i] = state->sums[d - 1][i];
        }
        state->past[0][i] = own[i];
        state->sums[0][i] = sum[i];
    }
}

// `plane` is a place in the ring, or up to one turn before it.
TC_DEVICE uint64_t offset_of(const stencil_grid *grid, int32_t plane, spot place) {
    return (uint32_t)(plane < 0 ? plane + grid->ring : plane) * grid->plane_bytes +
           (uint64_t)place.in_plane * STENCIL_VECTOR_BYTES;
}

TC_DEVICE void stencil_step_body(const stencil_step *step) {
    const stencil_grid *grid = &step->grid;
    int32_t thread = (int32_t)tc_thread();
    spot own = claim_spot(step, thread / TILE_VECTORS, thread % TILE_VECTORS);
    spot halo = claim_halo_spot(step, thread);
    uint32_t mine = tc_thread() * STENCIL_VECTOR_BYTES;
    int32_t first = step->first + (int32_t)(tc_block() / step->tiles) * step->run;
    int32_t end = step->end - first > step->run ? first + step->run : step->end;

    pending state = {{{0}}, {{0}}, 0};
    uint32_t stage = 0;
    int32_t ahead =
        first > RADIUS ? (first - RADIUS) % grid->ring : first - RADIUS; // z + 1's place

    // The first round only fetches.
    TC_ROLLED
    for (int32_t z = first - RADIUS - 1; z < end + RADIUS; z++) {
        uint32_t other = STAGE_BYTES - stage;
        tc_cp_async_wait();
        tc_block_sync();
        if (own.cells && z + 1 >= 0 && z + 1 < grid->nz && z + 1 < end + RADIUS)
            tc_cp_async(other + own.in_stage, step->now + offset_of(grid, ahead, own), 4);
        if (halo.cells && z + 1 >= first && z + 1 < end)
            tc_cp_async(other + halo.in_stage, step->now + offset_of(grid, ahead, halo), 4);
        if (own.cells && z + 1 >= first + RADIUS && z + 1 < end + RADIUS) {
            uint64_t offset = offset_of(grid, ahead - RADIUS, own);
            if (step->order == 2)
                tc_cp_async(other + mine + PREVIOUS_AT, step->next + offset, 4);
            if (step->factors)
                tc_cp_async(other + mine + FACTORS_AT, step->factors + offset, 4);
        }
        if (own.cells) {
            real values[LANES] = {0};
            real sum[LANES] = {0};
            if (z >= 0 && z < grid->nz && z >= first - RADIUS)
                load_shared(values, stage + own.in_stage);
            TC_UNROLL
            for (int d = 1; d <= RADIUS; d++)
                add_tap(step, STENCIL_Z, d, values, state.sums[d - 1]);
            if (z >= first + RADIUS)
                finish(step, &state, stage + mine, own.cells,
                       step->next + offset_of(grid, ahead - RADIUS - 1, own));
            if (z >= first && z < end)
                start_sum(step, &state, stage + own.in_stage, values, sum);
            push(&state, values, sum);
        }
        stage = other;
        ahead = ahead + 1 == grid->ring ? 0 : ahead + 1;
    }
    if (state.fault != 0)
        raise_flag(step->not_finite);
}

#endif
