// More kernel primitives, for searching and for products of gathered rows.
// cuda/gather_primitives.cuh documents each.
#ifndef TC_DEVICE_GATHER_PRIMITIVES_H
#define TC_DEVICE_GATHER_PRIMITIVES_H

#include <stdbool.h>

#include "device/primitives.h"

#ifdef __CUDACC__
#include "device/cuda/gather_primitives.cuh"
#else
#include "device/emulator/gather_primitives.h"
#endif

#endif
