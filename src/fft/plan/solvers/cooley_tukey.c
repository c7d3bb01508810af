#include "fft/plan/solvers/cooley_tukey.h"

#include <math.h>

#include "fft/kernels/registers/choice.h"
#include "fft/kernels/smooth/tile/radices.h"
#include "fft/plan/solvers/sizes.h"
#include "fft/problem/lengths.h"

// A pass whose points are not neighbours in memory should take this many sides at once.
enum { STRIDED_TRANSFORMS = 16, SPARE_WORDS = 24, SECTOR_POINTS = 8 };

int64_t smooth_tile_capacity(const tc_device_limits *limits) {
    int64_t words = (int64_t)limits->shared_per_block / 4;
    return (words < SMOOTH_MAX_TILE_POINTS ? words : SMOOTH_MAX_TILE_POINTS) - SPARE_WORDS;
}

int fft_nearest_batch_axis(const fft_problem *problem, fft_io io) {
    int64_t least = INT64_MAX;
    for (int axis = 0; axis < problem->rank; axis++) {
        int64_t stride = problem->axes[axis].stride[io];
        if (problem->axes[axis].length > 1 && stride < least)
            least = stride;
    }
    int nearest = -1;
    for (int axis = 0; axis < problem->batch_rank; axis++) {
        const fft_span *span = &problem->batch[axis];
        if (span->length >= 4 && span->stride[io] > 0 && span->stride[io] < least) {
            nearest = axis;
            least = span->stride[io];
        }
    }
    return nearest;
}

static int64_t largest_of(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static int64_t whole_sectors(int64_t points) {
    return (points + SECTOR_POINTS - 1) / SECTOR_POINTS * SECTOR_POINTS;
}

// One FFT of the whole axis may wrap around onto results that are not kept.
static void size_for_filter(const fft_problem *problem, int axis, bool may_frame,
                            const smooth_sizing *sizing, smooth_cut *cut) {
    int64_t length = problem->axes[axis].length;
    int64_t start = problem->sides[FFT_OUTPUT].start[axis];
    int64_t outputs = fft_problem_length(problem, axis, FFT_OUTPUT);
    smooth_axis_cut *own = &cut->axes[axis];
    const smooth_sizing wrapped = {sizing->capacity, 0}; // a convolver does not wrap its input
    bool in_sectors = sizing->convolvers && !problem->filter.circular;
    own->delay = in_sectors ? whole_sectors(start) - start : 0;
    start += own->delay;
    int64_t taps = problem->filter.taps[axis] + own->delay;
    own->overlap = in_sectors ? whole_sectors(taps - 1) : taps - 1;
    own->aligned = problem->filter.circular && !fft_is_smooth(length, FFT_LARGEST_RADIX_PRIME);
    if (own->aligned)
        own->size = smooth_convolution_size(outputs + own->overlap, &wrapped);
    else if (problem->filter.circular)
        own->size = length;
    else
        own->size = smooth_convolution_size(
            largest_of(largest_of(length, taps),
                       largest_of(length + taps - 1 - start, start + outputs)),
            sizing);
    const double cost = smooth_size_cost(own->size, own->aligned ? &wrapped : sizing);
    int64_t frame = may_frame ? smooth_overlap_save_size(outputs, own->overlap, own->size, cost,
                                                         in_sectors ? sizing : &wrapped)
                              : 0;
    if (frame) {
        own->size = frame;
        own->aligned = true;
        cut->hop = frame - own->overlap;
        cut->frames = (outputs - 1) / cut->hop + 1;
    }
}

static void size_axes(const fft_problem *problem, bool in_place, const smooth_sizing *sizing,
                      smooth_cut *cut) {
    for (int axis = 0; axis < problem->rank; axis++) {
        int64_t length = problem->axes[axis].length;
        smooth_axis_cut *own = &cut->axes[axis];
        if (fft_problem_filters(problem)) {
            size_for_filter(problem, axis, problem->rank == 1 && !in_place, sizing, cut);
        } else {
            own->chirped = !fft_is_smooth(length, FFT_LARGEST_RADIX_PRIME);
            own->size = own->chirped ? smooth_convolution_size(2 * length - 1, sizing) : length;
        }
    }
}

// A line has few lengths, but each of its points is cheaper than a tile's.
static void prefer_bluestein_line(const fft_problem *problem, const tc_device_limits *limits,
                                  smooth_cut *cut) {
    const smooth_sizing sizing = {smooth_tile_capacity(limits), 0};
    const smooth_kernel *line = reg_bluestein_kernel(problem, limits);
    if (line &&
        smooth_bluestein_cost(line->length) < smooth_size_cost(cut->axes[0].size, &sizing)) {
        cut->axes[0].size = line->length;
        cut->line = line;
    }
}

static double power_of(int64_t base, int exponent) {
    double power = 1;
    while (exponent--)
        power *= (double)base;
    return power;
}

// The divisor up to `most` that is nearest to a root of `size`; whole vectors are preferred.
static int64_t divisor_near_root(int64_t size, int root, int64_t most) {
    int64_t best = 1;
    double best_miss = INFINITY;
    for (int64_t divisor = 2; divisor <= most; divisor++) {
        if (size % divisor)
            continue;
        double ratio = power_of(divisor, root) / (double)size;
        double miss =
            (ratio > 1 ? ratio : 1 / ratio) * (divisor % 4 ? 2 : 1) * (size / divisor % 4 ? 2 : 1);
        best = miss < best_miss ? divisor : best;
        best_miss = miss < best_miss ? miss : best_miss;
    }
    return best;
}

static tc_status split_axis(smooth_axis_cut *own, int64_t most) {
    int64_t left = own->size;
    while (left > most && own->digit_count < SMOOTH_MAX_AXIS_DIGITS - 1) {
        int digits = 2;
        while (power_of(most, digits) < (double)left)
            digits++;
        int64_t digit = divisor_near_root(left, digits, most);
        own->digits[own->digit_count++] = digit;
        left /= digit;
    }
    if (left > most)
        return TC_FAIL(TC_NOT_SUPPORTED,
                       "the device has too little shared memory for an FFT of %lld points",
                       (long long)own->size);
    own->digits[own->digit_count++] = left;
    return TC_OK;
}

static int64_t group_points(const smooth_cut *cut, int first, int last) {
    int64_t points = 1;
    for (int axis = first; axis <= last; axis++)
        points *= cut->axes[axis].size;
    return points;
}

static bool can_share_a_tile(const smooth_cut *cut, int first, int last, int64_t most) {
    int long_axes = 0;
    bool chirped = false;
    for (int axis = first; axis <= last; axis++) {
        long_axes += cut->axes[axis].size > 1;
        chirped |= cut->axes[axis].chirped;
    }
    return group_points(cut, first, last) <= most && !(chirped && long_axes > 1);
}

// Packing halves the arithmetic, but its axis takes a pass to itself.
static bool packs(const fft_problem *problem, const smooth_cut *cut, int64_t most) {
    int last = problem->rank - 1;
    const smooth_axis_cut *own = &cut->axes[last];
    fft_io real = problem->kind == FFT_R2C ? FFT_INPUT : FFT_OUTPUT;
    if ((problem->kind != FFT_R2C && problem->kind != FFT_C2R) || own->chirped || own->size % 2 ||
        own->size / 2 > most || fft_nearest_batch_axis(problem, real) >= 0)
        return false;
    return group_points(cut, 0, last) == own->size || !can_share_a_tile(cut, 0, last, most);
}

// From the fastest axis up. Only the first group's points can be neighbours in memory.
static tc_status group_axes(const fft_problem *problem, int64_t capacity, int64_t most,
                            smooth_cut *cut) {
    const int64_t strided = largest_of(capacity / STRIDED_TRANSFORMS, SMOOTH_MAX_RADIX);
    for (int last = problem->rank - 1; last >= 0;) {
        int first = last;
        smooth_axis_cut *own = &cut->axes[last];
        bool is_packed = cut->packed && last == problem->rank - 1;
        while (first > 0 && !is_packed && can_share_a_tile(cut, first - 1, last, most))
            first--;
        // A detour through several passes costs a chirp more than short runs of memory do.
        if (own->size > (own->chirped ? capacity : most))
            TC_TRY(split_axis(own, strided));
        for (int axis = first; axis <= last; axis++)
            if (!cut->axes[axis].digit_count)
                cut->axes[axis].digits[cut->axes[axis].digit_count++] = cut->axes[axis].size;
        if (group_points(cut, first, last) > 1 || is_packed || (first == 0 && !cut->group_count)) {
            cut->groups[cut->group_count++] = (smooth_group){first, last};
            most = strided;
        }
        last = first - 1;
    }
    return TC_OK;
}

// The last axis goes last, where its pass can put a long axis back in order with runs on both
// sides. But a real one that becomes a half spectrum in one pass goes first, and halves the rest.
static void order_groups(const fft_problem *problem, smooth_cut *cut) {
    if (problem->kind == FFT_R2C && cut->axes[problem->rank - 1].digit_count == 1)
        return;
    smooth_group fastest = cut->groups[0];
    cut->groups[0] = cut->groups[cut->group_count - 1];
    cut->groups[cut->group_count - 1] = fastest;
}

tc_status smooth_cut_problem(const fft_problem *problem, bool in_place,
                             const tc_device_limits *limits, smooth_cut *cut) {
    const int64_t capacity = smooth_tile_capacity(limits);
    *cut = (smooth_cut){.frames = 1};
    size_axes(problem, in_place, &(smooth_sizing){capacity, reg_convolver_sizes(problem, limits)},
              cut);
    if (cut->axes[0].chirped)
        prefer_bluestein_line(problem, limits, cut);
    bool batch_is_nearest = fft_nearest_batch_axis(problem, FFT_INPUT) >= 0 ||
                            fft_nearest_batch_axis(problem, FFT_OUTPUT) >= 0;
    int64_t most = batch_is_nearest ? largest_of(capacity / 4, SMOOTH_MAX_RADIX) : capacity;
    cut->packed = packs(problem, cut, most);
    cut->axes[problem->rank - 1].size >>= cut->packed;
    TC_TRY(group_axes(problem, capacity, most, cut));
    order_groups(problem, cut);
    const smooth_axis_cut *first = &cut->axes[0];
    bool wraps = problem->filter.circular && first->aligned;
    if (first->digit_count == 1 && !first->chirped && !wraps)
        cut->line = reg_kernel_for(problem, first->size, limits);
    return TC_OK;
}
