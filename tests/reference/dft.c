#include "tests/reference/dft.h"

#include <fftw3.h>
#include <stdio.h>
#include <stdlib.h>

void reference_in_place(double complex *data, test_shape shape, long long batch, int direction) {
    int n[] = {(int)shape.n[0], (int)shape.n[1], (int)shape.n[2]};
    int points = (int)shape_points(shape);
    fftw_complex *values = (fftw_complex *)data;
    // FFTW_ESTIMATE leaves the data alone.
    fftw_plan plan = fftw_plan_many_dft(shape.rank, n, (int)batch, values, NULL, 1, points, values,
                                        NULL, 1, points, direction, FFTW_ESTIMATE);
    if (!plan) {
        (void)fprintf(stderr, "FFTW cannot plan %lld of %s.\n", batch, shape_name(shape));
        exit(EXIT_FAILURE);
    }
    fftw_execute(plan);
    fftw_destroy_plan(plan);
}
