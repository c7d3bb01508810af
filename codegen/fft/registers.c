#include "codegen/fft/registers.h"

#include "codegen/common/writer.h"

enum { ROUND_POINTS = REG_SQUARES_AT_ONCE * REG_SQUARE_POINTS, RESIDENT_WARPS = 16 };

// A tail costs more than a rim that reads up to 16 rows, and a longer rim more registers.
static reg_shape line_of(int length, bool padded) {
    reg_shape line = {length / REG_SQUARE_POINTS, 1, 0, padded};
    while (line.rows > (padded ? 32 : 16) && line.rows % 8 == 0 &&
           line.tail < REG_SQUARES_AT_ONCE) {
        line.rows /= 2;
        line.tail *= 2;
    }
    return line;
}

bool line_exists(int length) {
    return length > 0 && length % ROUND_POINTS == 0 &&
           line_of(length, false).rows <= SMOOTH_MAX_RADIX;
}

// A warp takes one round, or more where that lets other blocks overlap this one's waits.
static int warps_of(smooth_role role, reg_shape line) {
    const int rounds = line.rows * line.tail / REG_SQUARES_AT_ONCE;
    if (role != SMOOTH_BLUESTEIN)
        return role == SMOOTH_CONVOLVER && line.tail > 1 ? rounds / 2 : rounds;
    int warps = 1; // a power of two, so that they share the strips evenly
    while (4 * warps <= rounds)
        warps *= 2;
    return warps;
}

smooth_kernel line_kernel(smooth_role role, int length) {
    if (!line_exists(length))
        fail("a line cannot have %d points", length);
    smooth_kernel kernel = {
        .role = role, .length = length, .line = line_of(length, role == SMOOTH_BLUESTEIN)};
    const int warps = warps_of(role, kernel.line);
    kernel.line.warps = warps;
    kernel.code.threads = 32 * warps;
    kernel.resident_threads =
        32 * (warps < RESIDENT_WARPS ? RESIDENT_WARPS / warps * warps : warps);
    return kernel;
}
