// C2R ignores the imaginary parts of DC and Nyquist, as NumPy's irfftn does.
#include <math.h>
#include <stdlib.h>

#include "tests/support/job.h"
#include "tests/support/shapes.h"
#include "tests/support/signals.h"
#include "tests/support/suites.h"

static test_job c2r_job(test_shape shape, int index) {
    int kind = index % 2 ? C2R_BF16 : C2R_FP16;
    return with_variant(job_of_kind(kind, shape, odd_batch(shape, 8192)), index / 2);
}

// A row's first bin, and its last unless the length is odd.
static bool is_dc_or_nyquist(const test_job *job, size_t index) {
    size_t length = shape_row_length(job_shape(job));
    size_t bin = index % (length / 2 + 1);
    return bin == 0 || 2 * bin == length;
}

static void set_ignored_parts(const test_job *job, job_data data, double value) {
    for (size_t i = 0, count = job_values(job, INPUT_SIDE); i < count; i++)
        if (is_dc_or_nyquist(job, i))
            data.input[i] = value_of(creal(data.input[i]), value);
}

static const long long other_lengths[] = {3, 6, 131, 262, 400, 1001, 4099, 48000};

LOOP_TEST(in_1d_they_may_hold_anything, 0, 2 * (COUNT(other_lengths) + 20)) {
    int power = _i / 2 - COUNT(other_lengths);
    test_job job = c2r_job((test_shape){1, {power < 0 ? other_lengths[_i / 2] : 1LL << power}}, _i);
    job_data data = job_noise(&job, 1, 1);
    set_ignored_parts(&job, data, 0);
    double complex *clean = job_run(&job, data);
    const double values[] = {NAN, -INFINITY,
                             job.problem.inputFormat == TCFFT_BF16 ? 0x1p127 : 65504};
    for (int i = 0; i < COUNT(values); i++) {
        set_ignored_parts(&job, data, values[i]);
        expect_same_bits(&job, data, clean);
    }
    set_ignored_parts(&job, data, 0);
    expect_modelled(&job, data, clean, job_bound(&job));
}

// With all the energy in those two columns, any other treatment of them is far off. The parts to
// drop are those left after the other axes are transformed, not those of the input.
LOOP_TEST(a_spectrum_need_not_be_hermitian, 0, 2 * assorted_shapes()) {
    test_job job = c2r_job(assorted_shape(_i / 2), _i);
    job_data data = job_noise(&job, 1, 1);
    for (size_t i = 0, count = job_values(&job, INPUT_SIDE); i < count; i++)
        if (!is_dc_or_nyquist(&job, i))
            data.input[i] = 0;
    expect_job_right(&job, data, job_tone_bound(&job));
}

// Were it carried along and dropped only at the end, its roundings would swamp the signal.
LOOP_TEST(a_loud_imaginary_dc_costs_no_digits, 0, 2 * assorted_shapes()) {
    test_job job = c2r_job(assorted_shape(_i / 2), _i);
    size_t values = shape_points(job_kept_shape(&job, INPUT_SIDE));
    job_data data = job_noise(&job, 1, 1);
    for (size_t row = 0; row < (size_t)job_batch(&job); row++)
        data.input[row * values] = value_rounded(job.problem.inputFormat, 0.5 + 60000 * I);
    expect_job_right(&job, data, job_bound(&job));
}

// The same for all that is not Hermitian on the edges, whose sums down a column would overflow.
LOOP_TEST(loud_imaginary_edges_cost_no_digits, 0, 2 * 11) {
    static const test_shape shapes[] = {{2, {256, 512}},   {2, {300, 400}},   {2, {37, 400}},
                                        {2, {1080, 15}},   {2, {8000, 12}},   {2, {90, 74}},
                                        {3, {12, 7, 6}},   {3, {90, 50, 20}}, {2, {4000, 33}},
                                        {3, {70, 30, 40}}, {3, {9, 37, 64}}};
    test_job job = c2r_job(shapes[_i / 2], _i);
    job_data data = job_noise(&job, 1, 1);
    set_ignored_parts(&job, data, 0);
    double complex *expected = job_model(&job, data);
    set_ignored_parts(&job, data, 1000);
    expect_job_gives(&job, data, expected, job_bound(&job));
    free(expected);
}

// The kernels for a large prime factor find those columns among their own.
LOOP_TEST(a_prime_first_axis_ignores_them_too, 0, 4) {
    static const test_shape shapes[] = {
        {2, {541, 600}}, {2, {37, 9000}}, {3, {41, 30, 300}}, {3, {523, 6, 10}}};
    const test_job job = job_of_kind(C2R_FP16, shapes[_i], 1);
    job_data data = job_noise(&job, 1, 1);
    set_ignored_parts(&job, data, 0);
    double complex *expected = job_model(&job, data);
    set_ignored_parts(&job, data, 1000);
    data.input[0] = value_of(creal(data.input[0]), NAN);
    expect_job_gives(&job, data, expected, job_bound(&job));
    free(expected);
}

// From numpy.fft.irfftn(x, (2, 4), norm="forward"), so that the reference is checked as well.
TEST(a_small_plane_gives_numpys_result) {
    test_job job = job_of_kind(C2R_FP16, (test_shape){2, {2, 4}}, 1);
    double complex x[] = {1 + 2 * I, 3 - I, -2 + 5 * I, 4 - 3 * I, 1 + 2 * I, 6 + I};
    const double complex numpy[] = {17, -1, 1, 3, -7, 11, -15, -1};
    double complex *modelled = job_model(&job, (job_data){.input = x});
    expect_job_within(&job, modelled, numpy, 1e-12);
    free(modelled);
    expect_job_gives(&job, job_data_from(&job, x), numpy, job_bound(&job));
}

// Rows of length 1 hold nothing but DC. What is ignored here would overflow if it were summed.
LOOP_TEST(rows_of_dc_alone_ignore_them_too, 0, 8) {
    static const test_shape shapes[] = {
        {2, {4096, 1}}, {3, {64, 64, 1}}, {2, {1 << 18, 1}}, {2, {3000, 1}}};
    test_job job = c2r_job(shapes[_i / 2], _i);
    job_data data = job_constant(&job, 1.0 / 64);
    double complex *expected = job_model(&job, data);
    set_ignored_parts(&job, data, job.problem.inputFormat == TCFFT_BF16 ? 1e20 : 1000);
    data.input[0] = value_of(1.0 / 64, NAN);
    expect_job_gives(&job, data, expected, job_tone_bound(&job));
    free(expected);
}

void add_ignored_part_tests(TCase *tests) {
    add_file_tests(tests);
}
