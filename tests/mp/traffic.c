// What a plan sends and copies, and how it divides the data.
#include "tests/mp/resources.h"
#include "tests/mp/trial.h"

enum { X = 48, Y = 24, Z = 64, POINTS = X * Y * Z }; // 1, 2, 3, 4 and 6 ranks divide them evenly

static mp_trial volume(tcfftMpOptions options, bool through_host) {
    options.size = sizeof options;
    options.transport = through_host ? TCFFT_MP_MPI_HOST : TCFFT_MP_MPI;
    return (mp_trial){.problem = {.rank = 3, .n = {X, Y, Z}, .type = TCFFT_C2C},
                      .options = options,
                      .direction = TCFFT_FORWARD};
}

// MPI's own count, which the plan's must match.
static size_t sent_by(const mp_trial *trial, tcfftMpInfo *info) {
    resources.sent = 0;
    resources.messages = 0;
    *info = trial_check(trial);
    EXPECT(info->sentBytes == resources.sent, "the plan says %zu bytes, but sent %zu",
           info->sentBytes, resources.sent);
    return resources.sent;
}

static size_t leaving_bytes(size_t point_bytes) {
    return (size_t)(POINTS / ranks / ranks * (ranks - 1)) * point_bytes;
}

LOOP_TEST(a_slab_plan_sends_all_but_its_own_part_once, 0, 16) {
    mp_trial trial = volume((tcfftMpOptions){.chunkBytes = _i & 1, .messageBytes = _i & 2}, _i & 4);
    trial.direction = _i & 8 ? TCFFT_INVERSE : TCFFT_FORWARD;
    tcfftMpInfo info;
    const size_t sent = sent_by(&trial, &info);
    EXPECT(sent == leaving_bytes(4), "%zu bytes, not %zu", sent, leaving_bytes(4));
    // With short messages allowed, nothing is copied. Otherwise one side is, and only one.
    const size_t packed = _i & 2 || ranks == 1 ? 0 : (size_t)POINTS / (size_t)ranks * 4;
    EXPECT(info.packedBytes == packed, "%zu bytes packed, not %zu", info.packedBytes, packed);
    EXPECT(_i & 2 || resources.messages == (_i & 1 ? 4L : 1L) * (ranks - 1), "%ld messages",
           resources.messages);
    EXPECT(info.workBytes <= 2 * (size_t)POINTS / (size_t)ranks * 4, "%zu bytes of workspace",
           info.workBytes);
    EXPECT((info.pinnedBytes > 0) == (ranks > 1 && info.transport == TCFFT_MP_MPI_HOST),
           "%zu bytes pinned", info.pinnedBytes);
}
END_TEST

TEST(natural_order_sends_it_twice) {
    const mp_trial trial = volume((tcfftMpOptions){.flags = TCFFT_MP_NATURAL_ORDER}, false);
    tcfftMpInfo info;
    EXPECT(sent_by(&trial, &info) == 2 * leaving_bytes(4), "%zu bytes", info.sentBytes);
}
END_TEST

TEST(fp32_travels_as_fp16_under_half_precision) {
    mp_trial trial = volume((tcfftMpOptions){0}, false);
    trial.problem.inputFormat = trial.problem.outputFormat = TCFFT_FP32;
    tcfftMpInfo info;
    EXPECT(sent_by(&trial, &info) == leaving_bytes(8), "%zu bytes", info.sentBytes);
    trial.problem.precision = TCFFT_PRECISION_HALF;
    EXPECT(sent_by(&trial, &info) == leaving_bytes(4) / 256 * 257, "%zu bytes", info.sentBytes);
}
END_TEST

static void expect_slab(const tcfftMpBox *box, const long long n[3], int axis, int rank) {
    const long long longer = n[axis] % ranks;
    for (int i = 0; i < 3; i++) {
        const long long start = rank * (n[i] / ranks) + (rank < longer ? rank : longer);
        EXPECT(box->start[i] == (i == axis ? start : 0) &&
                   box->length[i] == (i == axis ? n[i] / ranks + (rank < longer) : n[i]),
               "rank %d has %lld from %lld on axis %d", rank, box->length[i], box->start[i], i);
    }
}

LOOP_TEST(slabs_are_as_in_cufftmp, 0, 2) {
    const tcfftProblem problem = {
        .size = sizeof problem, .rank = 3, .n = {11, 5, 8}, .type = TCFFT_R2C};
    const tcfftMpOptions options =
        with_transport((tcfftMpOptions){.flags = _i ? TCFFT_MP_NATURAL_ORDER : 0}, false);
    const long long halved[3] = {11, 5, 5};
    tcfftMpHandle plan = 0;
    MP_OK(tcfftMpPlanFint(&plan, &problem, MPI_Comm_c2f(MPI_COMM_WORLD), &options));
    for (int rank = 0; rank < ranks; rank++) {
        tcfftMpBox signal;
        tcfftMpBox spectrum;
        MP_OK(tcfftMpGetBoxes(plan, rank, &signal, &spectrum));
        expect_slab(&signal, problem.n, 0, rank);
        expect_slab(&spectrum, halved, _i ? 0 : 1, rank);
    }
    MP_OK(tcfftMpDestroy(plan));
}
END_TEST

// Each point lies in one box, so that the trials' errors leave none out.
LOOP_TEST(boxes_cover_the_array_once, 0, 4) {
    const tcfftProblem problem = {.size = sizeof problem,
                                  .rank = _i ? 3 : 1,
                                  .n = {_i ? 2 : 2 * 7 * 9, _i ? 7 : 0, _i ? 9 : 0}};
    const tcfftMpOptions options = with_transport((tcfftMpOptions){.flags = (unsigned)_i}, false);
    tcfftMpHandle plan = 0;
    MP_OK(tcfftMpPlan(&plan, &problem, MPI_COMM_WORLD, &options));
    int holders[2][2 * 7 * 9] = {{0}};
    for (int i = 0; i < 2 * ranks; i++) {
        tcfftMpBox boxes[2];
        MP_OK(tcfftMpGetBoxes(plan, i / 2, &boxes[0], &boxes[1]));
        const tcfftMpBox *box = &boxes[i % 2];
        for (int point = 0; point < COUNT(holders[0]); point++) {
            const int index[3] = {_i ? point / 63 : point, _i ? point / 9 % 7 : 0,
                                  _i ? point % 9 : 0};
            bool is_inside = true;
            for (int axis = 0; axis < 3; axis++)
                is_inside &= index[axis] >= box->start[axis] &&
                             index[axis] < box->start[axis] + box->length[axis];
            holders[i % 2][point] += is_inside;
        }
        // Pencils give each rank work, although there are only two planes.
        EXPECT(!(options.flags & TCFFT_MP_PENCILS) ||
                   box->length[0] * box->length[1] * box->length[2] > 0,
               "rank %d is empty", i / 2);
    }
    for (int point = 0; point < COUNT(holders[0]); point++)
        EXPECT(holders[0][point] == 1 && holders[1][point] == 1, "point %d", point);
    MP_OK(tcfftMpDestroy(plan));
}
END_TEST

void add_traffic_tests(TCase *tests) {
    add_file_tests(tests);
}
