// More primitives, for kernels that read many formats and follow tables.
// cuda/format_primitives.cuh documents each.
#ifndef TC_DEVICE_FORMAT_PRIMITIVES_H
#define TC_DEVICE_FORMAT_PRIMITIVES_H

#ifdef __CUDACC__
#include "device/cuda/format_primitives.cuh"
#else
#include "device/emulator/format_primitives.h"
#endif

#endif
