// The language of generated kernels: C, plus these primitives. nvcc compiles a kernel for the GPU,
// and the host compiler for the emulator. cuda/primitives.cuh documents each primitive.
#ifndef TC_DEVICE_PRIMITIVES_H
#define TC_DEVICE_PRIMITIVES_H

#ifdef __CUDACC__
#include "device/cuda/primitives.cuh"
#else
#include "device/emulator/primitives.h"
#endif

#endif
