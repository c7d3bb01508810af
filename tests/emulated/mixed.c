// Transforms of smooth shapes, on a device so small that they take several passes. The
// draws reach every cut through an axis, and every parity of a real factor and of the last axis.
#include <math.h>
#include <stdlib.h>

#include "tests/emulated/groups.h"
#include "tests/emulated/orders.h"
#include "tests/support/job_draw.h"
#include "tests/support/job_kernels.h"
#include "tests/support/job_options.h"

enum { KINDS = C2R_FP16 + 1, SLICES = 4, DRAWS = 40 };

static long long smooth_near(double length) {
    long long n = llround(length);
    while (shape_largest_prime((test_shape){1, {n}}) > 13)
        n++;
    return n;
}

// Not a power of two, which another family takes.
static test_shape draw_shape(test_random *random, int least_bits, int most_bits) {
    test_shape shape = {.rank = random_between(random, 1, 3)};
    do {
        double bits = least_bits + (most_bits - least_bits) * (random_uniform(random) + 1) / 2;
        for (int axis = 0; axis < shape.rank; axis++) {
            const double share = axis + 1 == shape.rank ? 1 : (random_uniform(random) + 1) / 2;
            shape.n[axis] = smooth_near(exp2(share * fmax(bits, 0)));
            bits -= log2((double)shape.n[axis]);
        }
    } while (shape_largest_prime(shape) <= 2);
    return shape;
}

// Separate passes then take many chunks.
static test_job relayed(test_job job) {
    tc_emu_control()->limits.chunk_bytes = 64 << 10;
    return on_relaying_chip(job);
}

LOOP_TEST(a_tile_takes_a_whole_transform_of_any_rank, 0, SLICES *KINDS) {
    test_random random = {100 + (uint64_t)_i};
    for (int i = 0; i < DRAWS; i++) {
        const test_shape shape = draw_shape(&random, 2, 12);
        const test_job job = with_variant(
            job_of_kind(_i % KINDS, shape, 9000 / (long long)shape_points(shape) + 1), i);
        REQUIRE(job_uses(&job, "smooth_") && job_passes(&job) == 1, "%s", job_name(&job));
        expect_job_right_on_noise(&job);
    }
}

LOOP_TEST(two_passes_take_a_larger_one, 0, SLICES *KINDS) {
    test_random random = {200 + (uint64_t)_i};
    int own = 0;
    for (int i = 0; i < DRAWS; i++) {
        test_job job = with_variant(job_of_kind(_i % KINDS, draw_shape(&random, 13, 15), 2), i);
        job.small_chip = true;
        own += job_uses(&job, "smooth_") && !job_uses(&job, "fused") && job_passes(&job) == 2;
        expect_job_right_on_noise(&job);
    }
    ck_assert_int_ge(own, DRAWS * 3 / 4);
}

LOOP_TEST(interleaved_channels_take_them_too, 0, KINDS) {
    test_random random = {300 + (uint64_t)_i};
    int own = 0;
    for (int i = 0; i < DRAWS; i++) {
        const test_job alone = job_of_kind(_i, draw_shape(&random, 4, 12), 1 + i % 2);
        test_job job = along_columns(with_variant(alone, i), random_between(&random, 2, 24));
        job.small_chip = true;
        own += !job_uses(&job, "fused") && !job_uses(&job, "single");
        expect_job_right_on_noise(&job);
    }
    ck_assert_int_ge(own, DRAWS * 3 / 4);
}

LOOP_TEST(their_relays_are_right_in_any_order, 0, KINDS) {
    enum { SHAPES = 12 };
    test_random random = {400 + (uint64_t)_i};
    int relays = 0;
    for (int i = 0; i < SHAPES; i++) {
        const test_job job =
            relayed(with_variant(job_of_kind(_i, draw_shape(&random, 13, 14), 13), i));
        const int launches = expect_right_in(&schedules[i % COUNT(schedules)], &job);
        relays += job_uses(&job, "relay_to") && launches == 1;
    }
    ck_assert_int_ge(relays, SHAPES / 3);
}

// Their half spectra have more points than 16 bits count. One multiprocessor makes a small batch
// fill the device, so that a tile is the cheapest way.
LOOP_TEST(the_largest_real_tiles_are_right_with_a_short_last_axis, 0, 12) {
    static const test_shape shapes[] = {{2, {43659, 2}}, {2, {32760, 2}},    {2, {35000, 3}},
                                        {2, {25000, 4}}, {3, {130, 100, 8}}, {2, {100000, 1}}};
    tc_emu_control()->limits.multiprocessors = 1;
    const test_job job = job_of_kind(_i % 2 ? C2R_FP16 : R2C_FP16, shapes[_i / 2], 3);
    expect_variants_right_on_noise(job, 0, 1);
}

// A ring of two such transforms is larger than L2.
LOOP_TEST(transforms_that_outgrow_l2_share_a_launch_too, 0, KINDS) {
    const test_job job = relayed(job_of_kind(_i, (test_shape){1, {_i ? 54000 : 27000}}, 7));
    REQUIRE(job_uses(&job, "relay_to"), "%s", job_name(&job));
    ck_assert_int_eq(expect_right_in(schedules, &job), 1);
}

// Every third volume of powers of two up to 2^13 points. One multiprocessor makes the batch large.
// A C2R of BF16 would round its means, so it stays with the generated kernels.
LOOP_TEST(small_volumes_of_powers_of_two_take_one_trip, 0, C2R_BF16) {
    enum { MOST_BITS = 13 };
    int volumes = 0;
    int in_one = 0;
    int carried = 0;
    tc_emu_control()->limits.multiprocessors = 1;
    for (int i = 0, seen = 0; i < MOST_BITS * MOST_BITS * MOST_BITS; i++) {
        const int bits[] = {1 + i % MOST_BITS, 1 + i / MOST_BITS % MOST_BITS,
                            1 + i / MOST_BITS / MOST_BITS};
        if (bits[0] + bits[1] + bits[2] > MOST_BITS || seen++ % 3 != _i % 3)
            continue;
        const test_shape shape = {3, {1 << bits[0], 1 << bits[1], 1 << bits[2]}};
        const long long points = (long long)shape_points(shape);
        const test_job large = job_of_kind(_i, shape, (1 << 20) / points);
        const test_job job =
            with_variant(job_of_kind(_i, shape, (1 << 15) / points + 1), volumes++);
        in_one += job_passes(&large) == 1;
        if (!job_uses(&job, _i < KINDS ? "carried_" : "mapped_carried_"))
            continue;
        carried++;
        expect_job_right_on_noise(&job);
    }
    ck_assert_int_ge(in_one, _i == R2C_BF16 ? volumes / 2 : volumes * 7 / 8);
    // In so small a batch, two launches are cheaper for most real BF16.
    ck_assert_int_ge(carried, _i == R2C_BF16 ? 1 : volumes / 4);
}

// ---- Options

// Alone, and then with one or two more; in one tile, in two launches, and in a relay.
LOOP_TEST(they_take_formats_and_options, 0, JOB_OPTIONS *KINDS) {
    enum { JOBS = 9 };
    test_random random = {600 + (uint64_t)_i};
    int own = 0;
    for (int i = 0; i < JOBS; i++) {
        tc_emu_reset();
        const test_shape shape = i % 3 ? draw_shape(&random, 13, 14) : draw_shape(&random, 6, 11);
        const long long batch = i % 3 == 2 ? 13 : 20000 / (long long)shape_points(shape) + 1;
        test_job job = job_of_kind(_i % KINDS, shape, batch);
        job = relayed(with_placement(with_variant(job, i), OUT_OF_PLACE_ONLY));
        add_option(&random, &job, _i / KINDS);
        for (int more = i / 3; more > 0; more--)
            add_option(&random, &job, random_below(&random, JOB_OPTIONS));
        own += !job_uses(&job, "fused") && !job_uses(&job, "single") && !job_uses(&job, "fft_copy");
        expect_drawn_job_right(&random, job);
    }
    // Some are left to other families: see mixed_nest_of.
    ck_assert_int_ge(own, JOBS / 3);
}

// On every axis, k is 0 or n/2.
static bool is_own_image(test_shape shape, size_t bin) {
    bool is_own = true;
    for (int axis = shape.rank - 1; axis >= 0; axis--) {
        const size_t length = (size_t)shape.n[axis];
        const size_t kept = axis == shape.rank - 1 ? length / 2 + 1 : length;
        is_own &= 2 * (bin % kept) % length == 0;
        bin /= kept;
    }
    return is_own;
}

TEST(bins_that_are_their_own_mirror_images_are_real) {
    test_random random = {500};
    for (int i = 0; i < DRAWS; i++) {
        test_job job = job_of_kind(R2C_FP16, draw_shape(&random, 11, 15), 2);
        // Other plans may take the last axis first, and leave roundings there.
        if (job_rank(&job) > 1)
            job = job_of_kind(R2C_FP16, draw_shape(&random, 4, 11), 2);
        job.small_chip = true;
        job_data data = job_noise(&job, 1, 1);
        double complex *result = job_run(&job, data);
        for (size_t bin = 0; bin < job_values(&job, OUTPUT_SIDE); bin++)
            if (is_own_image(job_shape(&job), bin) && cimag(result[bin]) != 0)
                ck_abort_msg("%s: bin %zu is not real", job_name(&job), bin);
        expect_modelled(&job, data, result, job_noise_bound(&job));
    }
}

void add_mixed_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, tc_emu_reset, tc_emu_reset);
    add_file_tests(tests);
}
