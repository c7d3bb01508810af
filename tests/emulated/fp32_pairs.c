// The FP32 kernels that take two passes in one launch. The device shrinks until small calls get
// them. The planner's costs decide which do, so most of each list must, and all must be right.
#include "tests/emulated/groups.h"
#include "tests/emulated/orders.h"
#include "tests/support/job_kernels.h"
#include "tests/support/shapes.h"

enum { KINDS = C2R_FP16 + 1, COUNTER_SLOTS = 256, MOST_COUNTER_BYTES = 4096 };

#define EXPECT_MOST(count, list) ck_assert_int_gt(count, COUNT(list) / 2)

// ---- Relays

static const test_shape relayed[] = {{1, {4096}},   {1, {6000}},       {1, {8192}},  {2, {64, 64}},
                                     {2, {60, 90}}, {3, {16, 16, 16}}, {2, {90, 48}}};

static test_job relay_job(int kind, test_shape shape, long long batch) {
    return on_relaying_chip(in_fp32(job_of_kind(kind, shape, batch)));
}

static bool has_ring(const test_job *job) {
    const size_t bytes = job_workspace(job);
    return bytes > MOST_COUNTER_BYTES && bytes < job_side_bytes(job, OUTPUT_SIDE) / 3 * 2;
}

// Each kind, in variants that give every shape every placement.
LOOP_TEST(a_relay_is_right_in_any_order, 0, 3 * KINDS) {
    int relays = 0;
    for (int i = 0; i < COUNT(relayed); i++) {
        const test_job job =
            with_variant(relay_job(_i / 3, relayed[i], 13), (_i + 3 * i) % JOB_VARIANTS);
        const int launches = expect_right_in(&schedules[(_i + i) % COUNT(schedules)], &job);
        // The description is of a call out of place.
        relays += job_uses(&job, "single_relay") && launches < job_passes(&job);
    }
    EXPECT_MOST(relays, relayed);
}

// A split axis cannot meet in the output in place.
LOOP_TEST(transforms_take_turns_in_a_ring, 0, COUNT(schedules)) {
    static const long long lengths[] = {2048, 2560, 3072, 3600, 4096};
    int rings = 0;
    for (int i = 0; i < COUNT(lengths); i++) {
        const test_job job =
            with_placement(relay_job(C2C_FP16, (test_shape){1, {lengths[i]}}, 19), IN_PLACE);
        rings += expect_right_in(&schedules[_i], &job) == 1 && has_ring(&job);
    }
    EXPECT_MOST(rings, lengths);
}

// Without a ring, transforms still share counters. With all blocks resident, a later transform's
// tiles would be counted for an earlier one, unless its first pass waits for the counter.
TEST(transforms_take_turns_at_a_counter) {
    static const test_shape shapes[] = {{1, {2048}}, {2, {32, 64}}, {1, {2304}}, {1, {4096}}};
    static const schedule all_at_once = {TC_EMU_FORWARD, TC_EMU_FORWARD, TC_EMU_RANDOM_TURNS, 4096};
    for (int i = 0; i < COUNT(shapes); i++) {
        const test_job job =
            with_placement(relay_job(C2C_FP16, shapes[i], COUNTER_SLOTS + 64), OUT_OF_PLACE_ONLY);
        if (job_uses(&job, "single_relay") && job_workspace(&job) <= MOST_COUNTER_BYTES) {
            ck_assert_int_eq(expect_right_in(&all_at_once, &job), 1);
            return;
        }
    }
    ck_abort_msg("no shape takes a relay without a ring");
}

// Fewer than the first pass leads by, and more than the slots.
LOOP_TEST(a_relay_takes_fewer_transforms_than_planned, 0, KINDS) {
    int relays = 0;
    for (int i = 0; i < COUNT(relayed); i++) {
        test_job job = with_placement(relay_job(_i, relayed[i], 13), (_i + i) % PLACEMENTS);
        relays += job_uses(&job, "single_relay");
        job.shuffle = 1 + (uint32_t)i;
        for (job.batch = 1; job.batch <= 7; job.batch += 6)
            expect_job_right_on_noise(&job);
    }
    EXPECT_MOST(relays, relayed);
}

// ---- Clusters

static const test_shape clustered[] = {
    {1, {32768}}, {1, {49152}}, {2, {128, 256}}, {2, {160, 240}}, {3, {32, 32, 32}}};

// A real transform has the same complex one.
static test_job cluster_job(int kind, test_shape shape, long long batch) {
    tc_emu_control()->limits.multiprocessors = 2;
    shape.n[shape.rank - 1] *= kind == C2C_FP16 ? 1 : 2;
    return in_fp32(job_of_kind(kind, shape, batch));
}

// Each kind, with clusters of up to 16 blocks, and of up to 8, which win less often.
LOOP_TEST(a_cluster_is_right_in_any_order, 0, 2 * KINDS) {
    tc_emu_control()->limits.cluster_blocks = 16 >> _i % 2;
    int clusters = 0;
    for (int i = 0; i < COUNT(clustered); i++) {
        const test_job job =
            with_variant(cluster_job(_i / 2, clustered[i], 3), (_i + i) % JOB_VARIANTS);
        const int launches = expect_right_in(&schedules[(_i + i) % COUNT(schedules)], &job);
        clusters += job_uses(&job, "single_cluster") && launches < job_passes(&job);
    }
    ck_assert_int_gt(clusters, _i % 2 ? 0 : COUNT(clustered) / 2);
}

// Gaps keep the axes from merging.
LOOP_TEST(a_cluster_takes_several_batch_axes, 0, KINDS) {
    int clusters = 0;
    for (int i = 0; i < COUNT(clustered); i++) {
        test_job job = cluster_job(_i, clustered[i], 2);
        tcfftProblem *problem = &job.problem;
        const long long room = 2 * (long long)shape_points(job_shape(&job));
        long long strides[] = {1, 1};
        for (int axis = problem->rank - 1; axis >= 0; axis--) {
            problem->inputStride[axis] = strides[INPUT_SIDE];
            problem->outputStride[axis] = strides[OUTPUT_SIDE];
            for (test_side side = INPUT_SIDE; side <= OUTPUT_SIDE; side++)
                strides[side] *= job_kept_shape(&job, side).n[axis];
        }
        problem->batchRank = 2;
        problem->batch[1] = 2;
        problem->inputBatchStride[1] = problem->outputBatchStride[0] = room;
        problem->inputBatchStride[0] = problem->outputBatchStride[1] = 2 * room + 6;
        job.shuffle = (uint32_t)i;
        clusters += job_uses(&job, "single_cluster");
        expect_job_right_on_noise(&job);
    }
    EXPECT_MOST(clusters, clustered);
}

LOOP_TEST(a_cluster_takes_fewer_transforms_than_planned, 0, KINDS) {
    int clusters = 0;
    for (int i = 0; i < COUNT(clustered); i++) {
        test_job job = with_placement(cluster_job(_i, clustered[i], 5), (_i + i) % PLACEMENTS);
        job.batch = 1 + i % 2;
        clusters += job_uses(&job, "single_cluster");
        expect_job_right_on_noise(&job);
    }
    EXPECT_MOST(clusters, clustered);
}

// ---- A C2R's real step, on load

static bool steps_on_load(const test_job *job) {
    return job_passes(job) > 1 && !job_uses(job, "fft_single_mirror");
}

// Half lengths that are even and odd; in clusters, in relays and in passes apart.
LOOP_TEST(a_long_c2r_loads_its_mirror_images, 0, 3 * JOB_VARIANTS) {
    static const long long lengths[] = {65536, 2LL * 59049, 96000, 2LL * 17 * 2048, 1 << 17};
    tc_device_limits *limits = &tc_emu_control()->limits;
    limits->multiprocessors = 2;
    limits->cluster_blocks = _i % 3 ? 1 : 16;
    limits->l2_bytes = _i % 3 == 1 ? 3 << 19 : limits->l2_bytes;
    int fused = 0;
    for (int i = 0; i < COUNT(lengths); i++) {
        test_job job = in_fp32(job_of_kind(C2R_FP16, (test_shape){1, {lengths[i]}}, 4));
        job = with_variant(job, (_i / 3 + i) % JOB_VARIANTS);
        job.small_chip = true;
        fused += steps_on_load(&job);
        expect_right_in(&schedules[(_i + i) % COUNT(schedules)], &job);
    }
    EXPECT_MOST(fused, lengths);
}

// A tile that held several transforms would look for its mirror images in the wrong ones.
LOOP_TEST(interleaved_long_c2rs_keep_apart, 2, 6) {
    const test_job job =
        along_columns(in_fp32(job_of_kind(C2R_FP16, (test_shape){1, {65536}}, 1)), _i);
    expect_job_right_on_noise(&job);
}

void add_fp32_pair_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, tc_emu_reset, tc_emu_reset);
    add_file_tests(tests);
}
