// With the axes in a row, slowest first, a whole factorization is a few cuts through their points.
// An axis with a chirp is cut off from its neighbours. A family's rough cost picks the few that are
// worth writing out.
#ifndef FFT_KERNELS_CUTS_H
#define FFT_KERNELS_CUTS_H

#include "fft/kernels/family.h"

enum { FFT_MOST_CUT_TILES = 8, FFT_MOST_CUTTINGS = 4, FFT_MOST_CUTS = 2048 };

typedef struct {
    double cost; // in copies, roughly
    int count;
    int64_t ends[FFT_MOST_CUT_TILES]; // the points up to each cut, and then all
} fft_cutting;

typedef struct fft_cuts {
    const fft_task *task;
    int64_t capacity; // no tile has more points
    // Of a tile from one cut to another; at least 1.
    double (*rough_cost)(const struct fft_cuts *all, int64_t start, int64_t end);

    int64_t ends[FFT_MAX_RANK + 1]; // the points before each axis, and then all
    int cut_count;
    int64_t cuts[FFT_MOST_CUTS]; // rising
    int kept;
    fft_cutting best[FFT_MOST_CUTTINGS];
} fft_cuts;

// Given the first three fields, and zeros, it fills in the rest.
void fft_find_cuttings(fft_cuts *all);
// The axis in which the points after a cut start.
int fft_axis_after(const fft_cuts *all, int64_t cut);
fft_tile fft_tile_of_cutting(const fft_cuts *all, const fft_cutting *cutting, int number,
                             const fft_family *family);

#endif
