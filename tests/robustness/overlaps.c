// The rules on overlap, against a list of every half that small random layouts touch.
#include <string.h>

#include "tests/robustness/faults.h"
#include "tests/robustness/groups.h"
#include "tests/support/samples.h"

enum { ROUNDS = 10000, MOST_HALVES = 4096, FARTHEST_START = 48 };

typedef struct {
    bool touched[MOST_HALVES];
    int extent;
    int steps; // axes with several values
    bool overlaps_itself;
} halves;

static halves list_halves(const tcfftProblem *p, bool output) {
    const long long *strides = output ? p->outputStride : p->inputStride;
    const long long *batch_strides = output ? p->outputBatchStride : p->inputBatchStride;
    bool real = p->type == (output ? TCFFT_C2R : TCFFT_R2C);
    long long last = p->type == TCFFT_C2C || real ? p->n[1] : p->n[1] / 2 + 1;
    const long long length[] = {p->n[0], last, p->batch[0], p->batch[1]};
    const long long stride[] = {strides[0], strides[1], batch_strides[0], batch_strides[1]};
    int element = real ? 1 : 2;

    halves found = {.steps = (length[0] > 1) + (length[1] > 1) + (length[2] > 1) + (length[3] > 1)};
    for (long long i = 0; i < length[0] * length[1] * length[2] * length[3]; i++) {
        long long offset = 0;
        long long rest = i;
        for (int axis = 0; axis < COUNT(length); rest /= length[axis++])
            offset += rest % length[axis] * stride[axis] * element;
        found.overlaps_itself |= found.touched[offset];
        found.touched[offset] = found.touched[offset + element - 1] = true;
        found.extent = (int)offset + element;
    }
    return found;
}

// Most are multiples of one unit, which leaves gaps for the other side.
static long long draw_stride(test_random *random, int unit) {
    return (1 + random_below(random, 12)) * (long long)(random_below(random, 4) ? unit : 1);
}

static tcfftProblem draw_problem(test_random *random) {
    tcfftProblem p = {.size = sizeof p, .rank = 2, .batchRank = 2};
    p.type = (const tcfftType[]){TCFFT_C2C, TCFFT_R2C, TCFFT_C2R}[random_below(random, 3)];
    int unit = 1 + random_below(random, 8);
    for (int axis = 0; axis < 2; axis++) {
        p.n[axis] = 1 << random_below(random, 3);
        p.batch[axis] = 1 + random_below(random, 3);
        p.inputStride[axis] = draw_stride(random, unit);
        p.inputBatchStride[axis] = draw_stride(random, unit);
        p.outputStride[axis] = draw_stride(random, unit);
        p.outputBatchStride[axis] = draw_stride(random, unit);
    }
    return p;
}

static bool share_a_half(const halves *in, const halves *out, int distance) {
    for (int i = distance > 0 ? distance : 0; i < in->extent && i - distance < out->extent; i++)
        if (in->touched[i] && out->touched[i - distance])
            return true;
    return false;
}

// Returns at how many distances the buffers were let interleave.
static int try_distances(tcfftHandle plan, const halves *in, const halves *out, int round) {
    static _Alignas(4) uint16_t memory[3 * MOST_HALVES];
    uint16_t *start = &memory[MOST_HALVES];
    int interleaved = 0;
    for (int distance = -FARTHEST_START; distance <= FARTHEST_START; distance++) {
        bool accepted = tcfftExec(plan, start, start + distance, TCFFT_FORWARD) == TCFFT_SUCCESS;
        if (distance == 0 || (!accepted && strstr(tcfftGetLastErrorMessage(), "misaligned")))
            continue;
        bool apart = distance >= in->extent || -distance >= out->extent;
        REQUIRE(accepted ? !share_a_half(in, out, distance) : !apart,
                "round %d: a distance of %d halves was %s", round, distance,
                accepted ? "accepted" : tcfftGetLastErrorMessage());
        interleaved += accepted && !apart;
    }
    return interleaved;
}

TEST(the_rules_agree_with_a_full_list) {
    test_random random = {1};
    int refused = 0;
    int interleaved = 0;
    faults.skip_launches = true;
    for (int round = 0; round < ROUNDS; round++) {
        tcfftProblem problem = draw_problem(&random);
        halves in = list_halves(&problem, false);
        halves out = list_halves(&problem, true);
        tcfftHandle plan = 0;
        if (tcfftPlan(&plan, &problem) != TCFFT_SUCCESS) {
            REQUIRE(out.overlaps_itself, "round %d: %s", round, tcfftGetLastErrorMessage());
            refused++;
            continue;
        }
        REQUIRE(!out.overlaps_itself || out.steps > 2, "round %d: an overlap passed", round);
        interleaved += try_distances(plan, &in, &out, round);
        SUCCEEDS(tcfftDestroy(plan));
    }
    ck_assert_int_gt(refused, ROUNDS / 10);
    ck_assert_int_gt(interleaved, ROUNDS);
}

void add_overlap_tests(TCase *tests) {
    add_file_tests(tests);
}
