// What only the emulator can show, and the codec beside libzfp, which GPU hosts may lack.
#include <stdio.h>
#include <stdlib.h>
#include <zfp.h>

#include "runtime/emulator/control.h"
#include "tests/stencil/grids.h"

// From pinned memory, with rows that are padded on the device. Three visits, each with a flag.
LOOP_TEST(sends_each_plane_once_a_visit, 0, 4) {
    tcstencilProblem problem = PROBLEM(64, 4, 36 - _i % 2, .flags = TCSTENCIL_PER_CELL_FACTOR,
                                       .radius = 2, .stepsPerVisit = 2, .bits = _i / 2 * 16);
    grid got = grid_of_noise(problem);
    got.problem.memoryBudget = got.bytes * 5 / 2;
    grid wanted = grid_advanced_in_core(&got, 6);
    tc_emu_control()->pins_host_memory = true;
    *tc_emu_counts() = (tc_emu_counters){0};
    ck_assert(!grid_advance(&got, 6).inCore);
    size_t packed = (size_t)64 * 4 * 36 * 2;
    ck_assert_uint_eq(tc_emu_counts()->bytes_uploaded,
                      problem.bits ? 3 * got.bytes + 6 * packed : 9 * got.bytes);
    ck_assert_uint_eq(tc_emu_counts()->bytes_downloaded - 3 * sizeof(uint32_t),
                      problem.bits ? 2 * got.bytes + 5 * packed : 6 * got.bytes);
    ck_assert_double_le(grid_error(&got, &wanted, NOW), problem.bits ? 4e-4 : 0);
    grid_free(&got);
    grid_free(&wanted);
}

LOOP_TEST(no_order_of_warps_changes_a_bit, 0, 2) {
    grid start = grid_of_noise(PROBLEM(18, 20, 70, .type = (tcstencilType)_i));
    grid wanted = grid_advanced_in_core(&start, 1);
    *tc_emu_control() = (tc_emu_controls){.block_order = TC_EMU_REVERSE,
                                          .warp_order = TC_EMU_REVERSE,
                                          .interleaving = TC_EMU_RANDOM_TURNS,
                                          .resident_clusters = 12,
                                          .limits = tc_emu_control()->limits};
    grid got = grid_advanced_in_core(&start, 1);
    ck_assert(grids_equal(&got, &wanted));
    grid_free(&start);
    grid_free(&got);
    grid_free(&wanted);
}

TEST(refuses_another_device) {
    grid field = grid_of_noise(PROBLEM(4, 4, 4, .timeOrder = 1));
    tcstencilInfo info;
    tcstencilHandle plan = grid_plan(&field, &info);
    tc_emu_control()->current_device = 1;
    EXPECT(tcstencilExec(plan, NULL, field.arrays[NOW], NULL, 1, NULL, NULL),
           TCSTENCIL_INVALID_DEVICE, "device 1");
    SUCCEEDS(tcstencilDestroy(plan));
    grid_free(&field);
}

static grid through_zfp(const grid *start, int bits) {
    grid result = grid_copy(start);
    const long long *n = start->problem.n;
    zfp_type type = start->problem.type == TCSTENCIL_FP64 ? zfp_type_double : zfp_type_float;
    zfp_field *field =
        zfp_field_3d(result.arrays[NOW], type, (size_t)n[2], (size_t)n[1], (size_t)n[0]);
    void *buffer = malloc(2 * start->bytes);
    bitstream *packed = stream_open(buffer, 2 * start->bytes);
    zfp_stream *zfp = zfp_stream_open(packed);
    zfp_stream_set_rate(zfp, bits, type, 3, zfp_false);
    ck_assert_uint_eq(zfp_compress(zfp, field), start->cells * (size_t)bits / 8);
    zfp_stream_rewind(zfp);
    ck_assert(zfp_decompress(zfp, field));
    zfp_stream_close(zfp);
    stream_close(packed);
    zfp_field_free(field);
    free(buffer);
    return result;
}

// A wave that has met the walls, and noise; at 2:1 and 4:1.
LOOP_TEST(the_codec_is_within_a_bit_of_zfp, 0, 4) {
    bool wide = _i % 2;
    tcstencilProblem problem = PROBLEM(32, 32, 32, .type = (tcstencilType)wide);
    grid start = _i / 2 ? grid_of_noise(problem) : grid_of_pulse(problem, 4);
    grid_advance(&start, _i / 2 ? 0 : 40);
    for (int bits = wide ? 32 : 16; bits >= (wide ? 16 : 8); bits /= 2) {
        grid ours = grid_through_codec(&start, bits);
        grid theirs = through_zfp(&start, bits);
        double our_error = grid_error(&ours, &start, NOW);
        double their_error = grid_error(&theirs, &start, NOW);
        printf("%-5s FP%d at %2d bits: error %.1e, and libzfp's %.1e\n", _i / 2 ? "noise" : "wave",
               wide ? 64 : 32, bits, our_error, their_error);
        ck_assert_double_le(our_error, 2 * their_error);
        grid_free(&ours);
        grid_free(&theirs);
    }
    grid_free(&start);
}

void add_backend_tests(Suite *suite) {
    TCase *tests = add_case(suite, "emulator", 0);
    tcase_add_checked_fixture(tests, tc_emu_reset, NULL);
    add_file_tests(tests);
}
