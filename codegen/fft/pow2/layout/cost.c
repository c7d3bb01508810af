#include "codegen/fft/pow2/layout/cost.h"

#include "codegen/fft/pow2/layout/twiddle.h"

static const double shared_trip = 2.5; // one access at full bandwidth, and half a barrier
static const double conflict = 12;     // priced so that almost any way around one wins
static const double rounding = 3;      // a conversion, and the error it adds
static const double multiplication = 4;

// Applying the twiddles, and working out one for each register that needs its own.
static double twiddle_cost(const gen_twiddle *twiddle, const gen_layout *layout) {
    bit_set registers = list_set(&layout->registers);
    int sharing = set_size(registers & ~twiddle_bits(twiddle));
    return multiplication + (multiplication + 1) / (1 << sharing);
}

double arithmetic_cost(const gen_tile *tile, const gen_phase *phase) {
    double cost = 0;
    for (int i = 0; i < phase->stage_count; i++) {
        const gen_stage *stage = &phase->stages[i];
        gen_twiddle last = twiddle_before_rounding(tile, phase, i);
        cost += rounding + (stage->digit.count == 3 ? 1 : 2) + 2.0 * stage->tail.count;
        cost += last.term_count ? twiddle_cost(&last, &stage->out) : 2;
        cost += 0.5 * (stage->group_bits > 3); // sixteen sums at once crowd the registers
        if (stage->tail.count && twiddle_before_tail(tile, phase).term_count)
            cost += multiplication * (1 - 1.0 / (1 << stage->tail.count));
    }
    return cost;
}

// A wide read saves little, since its words must then be moved to where the product wants them.
double read_cost(const gen_layout *layout, const bit_list *vector) {
    gen_access read = layout_access(layout, vector);
    return shared_trip + 1 - 0.1 * read.width_bits + conflict * read.conflicts;
}

double write_cost(const gen_layout *layout, const bit_list *vector) {
    gen_access write = layout_access(layout, vector);
    return shared_trip + 1.0 / (1 << write.width_bits) + conflict * write.conflicts;
}

double remote_write_cost(const gen_layout *layout, const bit_list *vector, bit_set ranks) {
    gen_access write = layout_access(layout, vector);
    int run_bits = write.width_bits;
    for (int i = 0; i < LANE_BITS && !set_has(ranks, layout->lanes.at[i]); i++)
        run_bits++;
    return write_cost(layout, vector) + 2.0 * (POW2_VECTOR_BITS - write.width_bits) +
           run_cost(run_bits);
}

double staging_cost(void) {
    return 2 * shared_trip + 1;
}

double run_cost(int run_bits) {
    static const double by_run[] = {80, 60, 40, 12, 3, 0.5, 0.2};
    return run_bits < (int)(sizeof by_run / sizeof *by_run) ? by_run[run_bits] : 0;
}
