// Counts what the library holds, and makes its requests fail. The linker and MPI's profiling
// interface pass its calls through here.
#ifndef TESTS_MP_RESOURCES_H
#define TESTS_MP_RESOURCES_H

#include <stddef.h>

typedef struct {
    long held;     // allocations, plans, streams, events and communicators
    long requests; // that could have failed
    long failing;  // the request, from 1, that fails
    size_t sent;   // bytes, through MPI
    long messages;
} mp_resources;

extern mp_resources resources;

#endif
