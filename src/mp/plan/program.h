// What one process does in a call, as a list of steps on the caller's stream. An exchange runs
// beside the steps between its start and its finish.
#ifndef MP_PLAN_PROGRAM_H
#define MP_PLAN_PROGRAM_H

#include "mp/kernels/arguments.h"
#include "mp/plan/list.h"
#include "mp/plan/problem.h"

enum { MP_LANES = 4 }; // exchanges under way at once

typedef enum { MP_IN, MP_OUT, MP_WORK, MP_BUFFERS } mp_buffer;
typedef struct {
    mp_buffer buffer;
    size_t offset;
} mp_address;

typedef enum { MP_SEND, MP_RECEIVE, MP_SIDES } mp_side;

// `runs` runs of `bytes`, from `offset` on in the side's buffer. Each is sent by itself.
typedef struct {
    int peer;
    size_t offset, bytes, runs, pitch;
} mp_message;

typedef struct {
    tcfftHandle plan;
    mp_address in, out, work;
    int64_t points_before, points_after; // of the axes that are transformed so far
    bool is_first, is_last;
} mp_transform_step;

typedef struct {
    mp_address array, messages;
    size_t first_piece, pieces;
    mp_packing arguments; // but for its pointers, and the twiddle's sign
} mp_packing_step;

typedef struct {
    int lane;
    struct {
        mp_address address;
        mp_message own; // what stays in this process; it has no runs if nothing does
        size_t first_message, messages;
    } sides[MP_SIDES];
} mp_exchange_step;

typedef struct {
    enum { MP_TRANSFORM, MP_PACK, MP_UNPACK, MP_START, MP_FINISH } kind;
    union {
        mp_transform_step transform;
        mp_packing_step packing;
        mp_exchange_step exchange;
    };
} mp_step;

typedef struct {
    MP_LIST(mp_step) steps;
    MP_LIST(mp_message) messages;
    MP_LIST(mp_piece) pieces;
    size_t work_bytes, sent_bytes, packed_bytes;
} mp_program;

static inline void mp_program_release(mp_program *program) {
    free(program->steps.items);
    free(program->messages.items);
    free(program->pieces.items);
}

#endif
