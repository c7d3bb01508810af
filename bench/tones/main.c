// tcfft-tones [TONES]: the worst spurs and errors of so many FP16 tones of each rank, a million by
// default. The reference is the same input in single precision.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/tones/tones.h"
#include "examples/support/fail.h"
#include "examples/support/processor.h"
#include "tests/reference/random.h"
#include "tests/reference/shape.h"

enum { BATCH = 1000, LEAST_BITS = 6, MOST_BITS = 19, LARGEST_RADIX = 13 };
enum { POWER_OF_TWO, SMOOTH, CONSTANT, ROUGH, CLASSES };

static const char *const CLASS_NAMES[] = {"powers of two", "smooth", "smooth, constant", "rough"};
static const char *const FIGURE_NAMES[] = {"spur", "added spur", "peak error", "error"};

// What a figure is counted against: -65 dB, and the bound for noise.
static double limit_of(int class, tone_figure figure) {
    return figure <= TONE_ADDED_SPUR ? 5.62e-4 : class == ROUGH ? 1.5e-3 : 1e-3;
}

typedef struct {
    long long tones, over;
    float worst;
    char where[120];
} record;

typedef struct {
    void *tones, *signals, *spectra, *exact, *figures;
} gpu_arrays;

static double fraction(test_random *random) {
    return (random_uniform(random) + 1) / 2;
}

static int class_of(test_shape shape) {
    const long long prime = shape_largest_prime(shape);
    return prime == 2 ? POWER_OF_TWO : prime <= LARGEST_RADIX ? SMOOTH : ROUGH;
}

// Each axis has at least one bit of the size.
static test_shape draw_shape(test_random *random, int rank, int class) {
    test_shape shape = {.rank = rank};
    double bits = LEAST_BITS + fraction(random) * (MOST_BITS - LEAST_BITS) - rank;
    for (int axis = 0; axis < rank; axis++) {
        const double share = bits * (axis == rank - 1 ? 1 : fraction(random));
        shape.n[axis] = (long long)exp2(1 + share);
        while (class_of((test_shape){1, {shape.n[axis]}}) > class)
            shape.n[axis]--;
        bits -= share;
    }
    return shape;
}

// A tone with a short period has few distinct values, whose roundings gather. So half of the bins
// are multiples of a divisor of the length.
static int draw_bin(test_random *random, int length, bool is_periodic) {
    int period = is_periodic ? (int)exp2(fraction(random) * log2(length)) : length;
    while (length % period)
        period--;
    return random_below(random, period) * (length / period);
}

// A real tone that is its own mirror image could vanish at some phases.
static tone draw_tone(test_random *random, const tone_batch *batch) {
    tone own = {.amplitude = (float)exp2(-5 * fraction(random))};
    const bool is_constant = one_in(random, 10);
    const bool is_periodic = one_in(random, 2);
    bool is_own_image = batch->is_real;
    for (int axis = 0; axis < 3; axis++) {
        own.bins[axis] = is_constant ? 0 : draw_bin(random, batch->lengths[axis], is_periodic);
        is_own_image &= 2 * own.bins[axis] % batch->lengths[axis] == 0;
    }
    own.turns = is_own_image || one_in(random, 2) ? 0 : (float)fraction(random);
    return own;
}

static void transform(test_shape shape, bool is_real, double scale, tcfftFormat format, void *in,
                      void *out) {
    const tcfftProblem problem = {.size = sizeof problem,
                                  .type = is_real ? TCFFT_R2C : TCFFT_C2C,
                                  .rank = shape.rank,
                                  .n = {shape.n[0], shape.n[1], shape.n[2]},
                                  .batchRank = 1,
                                  .batch = {BATCH},
                                  .outputFormat = format,
                                  .precision = format == TCFFT_FP32 ? TCFFT_PRECISION_SINGLE
                                                                    : TCFFT_PRECISION_HALF,
                                  .flags = TCFFT_OUT_OF_PLACE_ONLY};
    tcfftHandle plan = 0;
    require_tcfft(tcfftPlan(&plan, &problem));
    require_tcfft(tcfftSetScale(plan, scale, 1));
    require_tcfft(tcfftExec(plan, in, out, TCFFT_FORWARD));
    require_tcfft(tcfftDestroy(plan));
}

static void try_shape(test_random *random, test_shape shape, const gpu_arrays *gpu,
                      record records[CLASSES][TONE_FIGURES]) {
    tone_batch batch = {{1, 1, 1}, BATCH, one_in(random, 3)};
    for (int axis = 0; axis < shape.rank; axis++)
        batch.lengths[3 - shape.rank + axis] = (int)shape.n[axis];
    tone tones[BATCH];
    for (int i = 0; i < BATCH; i++)
        tones[i] = draw_tone(random, &batch);
    processor_upload(gpu->tones, tones, sizeof tones);
    write_tones(batch, gpu->tones, gpu->signals);
    const double points = (double)shape_points(shape);
    const double scales[] = {fmin(1, 60000 / points), 1 / sqrt(points), 1 / points};
    const double scale = scales[random_below(random, 3)];
    transform(shape, batch.is_real, scale, TCFFT_FP16, gpu->signals, gpu->spectra);
    transform(shape, batch.is_real, scale, TCFFT_FP32, gpu->signals, gpu->exact);
    measure_tones(batch, gpu->tones, gpu->spectra, gpu->exact, gpu->figures);
    float figures[BATCH][TONE_FIGURES];
    processor_download(figures, gpu->figures, sizeof figures);

    const int shape_class = class_of(shape);
    for (int i = 0; i < BATCH * TONE_FIGURES; i++) {
        const tone *own = &tones[i / TONE_FIGURES];
        const bool is_constant = !own->bins[0] && !own->bins[1] && !own->bins[2];
        const int class = shape_class == SMOOTH && is_constant ? CONSTANT : shape_class;
        const float value = figures[i / TONE_FIGURES][i % TONE_FIGURES];
        record *so_far = &records[class][i % TONE_FIGURES];
        so_far->tones++;
        so_far->over += !(value <= limit_of(class, i % TONE_FIGURES));
        if (value <= so_far->worst || isnan(so_far->worst))
            continue;
        so_far->worst = value;
        (void)snprintf(so_far->where, sizeof so_far->where, "%s%s,%d %d %d,%.9g,%.9g,%.9g",
                       batch.is_real ? "r2c:" : "", shape_name(shape), own->bins[0], own->bins[1],
                       own->bins[2], own->amplitude, own->turns, scale);
    }
}

int main(int argc, char **argv) {
    const long long tones = argc > 1 ? strtoll(argv[1], NULL, 10) : 1000000;
    if (argc > 2 || tones < 1)
        fail("usage: tcfft-tones [TONES], with a positive count of tones for each rank");
    printf("# %s\nrank,lengths,figure,tones,limit,over,worst,dB,shape,bin,amplitude,turns,scale\n",
           processor_open());
    const size_t most = (size_t)BATCH << MOST_BITS;
    const gpu_arrays gpu = {processor_allocate(BATCH * sizeof(tone)), processor_allocate(4 * most),
                            processor_allocate(4 * most), processor_allocate(8 * most),
                            processor_allocate(BATCH * sizeof(float[TONE_FIGURES]))};
    for (int rank = 1; rank <= 3; rank++) {
        static const int turns[] = {SMOOTH, POWER_OF_TWO, SMOOTH, ROUGH, SMOOTH};
        test_random random = {(uint64_t)rank};
        record records[CLASSES][TONE_FIGURES] = {0};
        for (long long i = 0; i * BATCH < tones; i++)
            try_shape(&random, draw_shape(&random, rank, turns[i % 5]), &gpu, records);
        for (int i = 0; i < CLASSES * TONE_FIGURES; i++) {
            const record *own = &records[i / TONE_FIGURES][i % TONE_FIGURES];
            if (own->worst != 0)
                printf("%d,\"%s\",%s,%lld,%.3g,%lld,%.3g,%.1f,%s\n", rank,
                       CLASS_NAMES[i / TONE_FIGURES], FIGURE_NAMES[i % TONE_FIGURES], own->tones,
                       limit_of(i / TONE_FIGURES, i % TONE_FIGURES), own->over, own->worst,
                       20 * log10((double)own->worst), own->where);
        }
        (void)fflush(stdout);
    }
    return ferror(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
