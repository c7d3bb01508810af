// The generator's layouts, checked point by point for every kernel of the catalog.
#include <stdlib.h>
#include <string.h>

#include "codegen/fft/pow2/emit/notation.h"
#include "codegen/fft/pow2/layout/schedule.h"
#include "tests/internal/trial.h"

static void assert_each_bit_once(const bit_list *bits, bit_set all) {
    ck_assert_int_eq(bits->count, set_size(all));
    ck_assert_uint_eq(list_set(bits), all);
}

static void assert_one_to_one(const gen_placement *place, bit_set all) {
    bit_list everywhere = list_joined(place->positions, place->ranks);
    assert_each_bit_once(&everywhere, all);
    uint32_t words = 1U << place->positions.count;
    bool *taken = test_allocate(words, sizeof *taken);
    uint32_t distinct = 0;
    for (uint32_t point = 0; point < words; point++) {
        uint32_t word = map_value(&place->offsets, &place->positions, point) / 4;
        if (word < words && !taken[word]) {
            taken[word] = true;
            distinct++;
        }
    }
    ck_assert_uint_eq(distinct, words);
    free(taken);
}

// Each group of lanes that is served together must touch all 32 banks.
static void assert_no_conflicts(const gen_layout *layout, const gen_placement *place,
                                const char *name) {
    int width = 1 << layout_access(layout, &place->positions).width_bits;
    uint32_t banks = 0;
    for (int lane = 0; lane < 32 / width; lane++)
        banks |= ((1U << width) - 1)
                 << map_value(&place->offsets, &layout->lanes, (uint32_t)lane) / 4 % 32;
    ck_assert_msg(banks == UINT32_MAX, "%s reaches only the banks %08x", name, banks);
}

static void check_step(const gen_schedule *schedule, int index, const char *name) {
    const gen_step *step = &schedule->steps[index];
    const gen_placement *read = &schedule->placements[index];
    bit_list outside = list_joined(list_joined(step->warps, step->loops), read->ranks);
    for (int i = 0; i < step->phase.stage_count; i++) {
        const gen_layout *layouts[] = {&step->phase.stages[i].in, &step->phase.stages[i].out};
        for (int end = 0; end < 2; end++) {
            ck_assert_int_eq(layouts[end]->lanes.count, LANE_BITS);
            bit_list held =
                list_joined(list_joined(layouts[end]->lanes, layouts[end]->registers), outside);
            assert_each_bit_once(&held, schedule->tile.all);
        }
    }
    assert_no_conflicts(phase_input(&step->phase), read, name);
    if (index != schedule->exchange_step)
        assert_no_conflicts(phase_output(&step->phase), read + 1, name);
}

START_TEST(layouts_are_one_to_one_and_free_of_conflicts) {
    const char *name = pow2_kernel_at(_i)->base.code.name;
    kernel_spec kernel = spec_from_name(name);
    for (int pass = 0; pass < kernel.pass_count; pass++) {
        gen_schedule schedule = schedule_for(name, &kernel.passes[pass]);
        for (int i = 0; i <= schedule.step_count; i++)
            assert_one_to_one(&schedule.placements[i], schedule.tile.all);
        for (int i = 0; i < schedule.step_count; i++)
            check_step(&schedule, i, name);
        for (int width_bits = 0; width_bits <= POW2_VECTOR_BITS; width_bits += POW2_VECTOR_BITS) {
            gen_layout load = transfer_layout(&schedule, FFT_INPUT, width_bits);
            gen_layout store = transfer_layout(&schedule, FFT_OUTPUT, width_bits);
            assert_no_conflicts(&load, &schedule.placements[0], name);
            assert_no_conflicts(&store, &schedule.placements[schedule.step_count], name);
        }
    }
}
END_TEST

START_TEST(a_map_is_printed_by_diagonals) {
    bit_map map = {{0x10, 0x20, 0x1 | 0x40}};
    gen_variables from = {2, {{"lane", {3, {0, 1, 2}}}, {"unused", {1, {5}}}}};
    ck_assert_str_eq(map_expression(&map, &from).chars, "(((lane & 0x4) >> 2) ^ (lane << 4))");
    ck_assert_uint_eq(map_value(&map, &from.at[0].bits, 5), 0x51);
}
END_TEST

// In 32 x 16 points, the bits 0 to 3 are those of tx, and 4 to 8 those of ty.
START_TEST(formulas_reverse_digits_and_reduce_the_order_of_roots) {
    const gen_tile tile = tile_of(&(pow2_shape){.bits = {[POW2_INNER] = 4, [POW2_OUTER] = 5}});
    const bit_list digit = {3, {1, 0, 8}};
    ck_assert_str_eq(dft_formula(&tile, &digit).chars,
                     "radix 2 x 4, ty[4], tx[1:0] -> ky[0], kx[3:2]");
    // W_32^(2 ky[2:1] * 2 ty[1])
    const gen_twiddle twiddle = {1, {{POW2_OUTER, set_of(7) | set_of(6), set_of(5), false}}};
    ck_assert_str_eq(twiddle_formula(&tile, &twiddle).chars, "W_8^(ky[2:1] ty[1])");
}
END_TEST

void add_layout_tests(TCase *tests) {
    for (int i = 0; i < pow2_kernel_count(); i++)
        if (pow2_kernel_at(i)->pass_count)
            tcase_add_loop_test(tests, layouts_are_one_to_one_and_free_of_conflicts, i, i + 1);
    tcase_add_test(tests, a_map_is_printed_by_diagonals);
    tcase_add_test(tests, formulas_reverse_digits_and_reduce_the_order_of_roots);
}
