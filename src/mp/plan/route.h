// The way that data takes through the processes. A route has two legs: from the input to the
// middle array, and on to the output. A leg takes its data a chunk at a time past its stops. The
// first and the last are whole arrays, and each stop between them transforms some axes.
//
//   slabs     [x] -> (yz)[x] => [y]              [y] -> (x)[y] -> [y], or => [x] in natural order
//   pencils   [xy] -> (z)[xy] => (y)[xz] => [yz]   [yz] -> (x)[yz] -> [yz], or => [xy]
//   N = R C   [r] => (r)[c] =twiddle=> [r]       [r] -> (c)[r] =transposed=> [c]
//
// Here [] has the axes that are divided, () those that are transformed, and => is an exchange. The
// inverse goes the same way backwards.
#ifndef MP_PLAN_ROUTE_H
#define MP_PLAN_ROUTE_H

#include "mp/plan/boxes.h"

enum { MP_MOST_STOPS = 4, MP_MOST_PARTS = 8 };

typedef struct {
    mp_division division;
    int first_axis, axes;
} mp_stop;

// From one stop to the next. Its arrays and messages all have the same order of axes.
typedef struct {
    bool exchanges, twiddles, is_transposed;
    tcfftFormat format;
    bool narrows; // FP32 travels as FP16 with exponents
} mp_hop;

typedef struct {
    int stop_count;
    mp_stop stops[MP_MOST_STOPS];
    mp_hop hops[MP_MOST_STOPS - 1];
    // Chunks are `height` indices of the axis that the grid's rows divide. None is more than one of
    // `parts` parts of an array.
    int parts, chunks;
    int64_t height;
} mp_leg;

typedef struct {
    int leg_count; // 1 for a local problem
    mp_leg legs[2];
} mp_route;

mp_route mp_route_of(const mp_problem *problem, int direction);

// What a process holds at a stop: a chunk, or at either end all of its box.
mp_box mp_box_at(const mp_problem *problem, const mp_leg *leg, int stop, int process, int chunk);

// The largest of the process's boxes, in the middle's format.
size_t mp_data_bytes(const mp_problem *problem, const mp_route *route, int process);

// A process's signal or spectrum as the caller indexes it, and where that lies in memory.
mp_box mp_caller_box(const mp_problem *problem, bool is_spectrum, int process);
mp_layout mp_caller_layout(const mp_problem *problem, bool is_spectrum, bool in_place, int process);
size_t mp_caller_element_bytes(const mp_problem *problem, bool is_spectrum, tcfftFormat format);

#endif
