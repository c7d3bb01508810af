// The host's half conversions, against the format's definition.
#include "runtime/half.h"

#include <math.h>

#include "tests/runtime/emulator/emu.h"

enum { INFINITE = 0x7c00, NEGATIVE = 0x8000 };

// Reads infinity as 2^16, which is where rounding takes it to be.
static float defined_value(int magnitude) {
    int exponent = magnitude >> 10;
    int fraction = magnitude & 0x3ff;
    return exponent ? ldexpf((float)(1024 + fraction), exponent - 25)
                    : ldexpf((float)fraction, -24);
}

TEST(every_half_widens_exactly) {
    for (int half = 0; half <= UINT16_MAX; half++) {
        int magnitude = half & ~NEGATIVE;
        float value = tc_half_to_float((uint16_t)half);
        float expected = magnitude == INFINITE ? INFINITY : defined_value(magnitude);
        if (magnitude > INFINITE)
            REQUIRE(isnan(value), "%#x gave %a", half, value);
        else
            REQUIRE(fabsf(value) == expected && !signbit(value) == !(half & NEGATIVE),
                    "%#x gave %a", half, value);
    }
}

static void expect_rounds_to(float value, int half) {
    REQUIRE(tc_float_to_half(value) == half && tc_float_to_half(-value) == (half | NEGATIVE),
            "%a gave %#x, not %#x", value, tc_float_to_half(value), half);
}

TEST(every_boundary_rounds_to_nearest_even) {
    for (int half = 0; half < INFINITE; half++) {
        float tie = (defined_value(half) + defined_value(half + 1)) / 2;
        expect_rounds_to(defined_value(half), half);
        expect_rounds_to(nextafterf(tie, 0), half);
        expect_rounds_to(tie, half + half % 2);
        expect_rounds_to(nextafterf(tie, INFINITY), half + 1);
    }
}

TEST(known_values_narrow) {
    expect_rounds_to(1, 0x3c00);
    expect_rounds_to(0.1F, 0x2e66);
    expect_rounds_to(65504, 0x7bff);
    expect_rounds_to(1e-40F, 0);
    expect_rounds_to(3e38F, INFINITE);
    expect_rounds_to(INFINITY, INFINITE);
    ck_assert_int_gt(tc_float_to_half(NAN) & ~NEGATIVE, INFINITE);
}

void add_half_tests(TCase *tests) {
    add_file_tests(tests);
}
