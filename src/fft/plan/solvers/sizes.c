#include "fft/plan/solvers/sizes.h"

#include <math.h>

#include "fft/kernels/smooth/tile/radices.h"
#include "fft/problem/lengths.h"

enum { CANDIDATES = 12, SHORTEST_FRAME = 256, LONGEST_WHOLE = 1 << 28 };

static bool has_convolver(int64_t size, const smooth_sizing *sizing) {
    return (size & (size - 1)) == 0 && (size & sizing->convolvers);
}

// A tile that fills a multiprocessor overlaps nothing, and one that does not fit takes three passes
// in FP32.
double smooth_size_cost(int64_t size, const smooth_sizing *sizing) {
    const double points = (double)size;
    const double access = 30;
    double stages = 0;
    if (has_convolver(size, sizing))
        return points * (60 + points / 1000);
    if (size > sizing->capacity)
        return points * 500;
    smooth_choose_radices((int)size, (smooth_demands){.general = (size & (size - 1)) != 0},
                          &stages);
    return points * (2 * stages + access) * (size * 5 > sizing->capacity * 2 ? 1.3 : 1);
}

double smooth_bluestein_cost(int64_t size) {
    const double setting_up = 17000;
    return setting_up + 85 * (double)size;
}

int64_t smooth_convolution_size(int64_t least, const smooth_sizing *sizing) {
    if (least > sizing->capacity) // with room for digits of whole vectors
        return 256 * fft_next_smooth((least + 255) / 256, 7);
    int64_t best = 1;
    while (best < least)
        best *= 2;
    double best_cost = has_convolver(best, sizing) ? smooth_size_cost(best, sizing) : INFINITY;
    int64_t size = least - 1;
    for (int tried = 0; tried < CANDIDATES && size < least + least / 8; tried++) {
        size = least > 64 ? 4 * fft_next_smooth(size / 4 + 1, 7) : fft_next_smooth(size + 1, 7);
        double cost = smooth_size_cost(size, sizing);
        best = cost < best_cost ? size : best;
        best_cost = cost < best_cost ? cost : best_cost;
    }
    return best;
}

int64_t smooth_overlap_save_size(int64_t outputs, int64_t overlap, int64_t whole, double whole_cost,
                                 const smooth_sizing *sizing) {
    const double maps = 30; // a point
    int64_t best = 0;
    double best_cost = whole > LONGEST_WHOLE ? INFINITY : whole_cost;
    for (int64_t size = SHORTEST_FRAME; size < whole && size <= LONGEST_WHOLE;
         size += size % 3 ? size / 2 : size / 3) {
        if (size <= overlap + overlap / 4)
            continue;
        int64_t frames = (outputs - 1) / (size - overlap) + 1;
        double cost = (double)frames * (smooth_size_cost(size, sizing) +
                                        (has_convolver(size, sizing) ? 0 : maps * (double)size));
        best = cost < best_cost ? size : best;
        best_cost = cost < best_cost ? cost : best_cost;
    }
    return best;
}
