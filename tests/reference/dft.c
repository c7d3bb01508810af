#include "tests/reference/dft.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef FFTW_HEADER
#define FFTW_HEADER <fftw3.h>
#endif
#include FFTW_HEADER

// Of FFTW's calls only fftw_execute may run in several threads.
static pthread_mutex_t planner = PTHREAD_MUTEX_INITIALIZER;

void reference_in_place(double complex *data, test_shape shape, long long batch, int direction) {
    int n[] = {(int)shape.n[0], (int)shape.n[1], (int)shape.n[2]};
    int points = (int)shape_points(shape);
    fftw_complex *values = (fftw_complex *)data;
    pthread_mutex_lock(&planner);
    // FFTW_ESTIMATE leaves the data alone.
    fftw_plan plan = fftw_plan_many_dft(shape.rank, n, (int)batch, values, NULL, 1, points, values,
                                        NULL, 1, points, direction, FFTW_ESTIMATE);
    pthread_mutex_unlock(&planner);
    if (!plan) {
        (void)fprintf(stderr, "FFTW cannot plan %lld of %s.\n", batch, shape_name(shape));
        exit(EXIT_FAILURE);
    }
    fftw_execute(plan);
    pthread_mutex_lock(&planner);
    fftw_destroy_plan(plan);
    pthread_mutex_unlock(&planner);
}
