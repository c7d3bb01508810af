// The language of kernels: C, plus these primitives. nvcc compiles a kernel for the GPU, and the
// host compiler for the emulator. The headers in cuda/ document each primitive.
#ifndef TC_DEVICE_PRIMITIVES_H
#define TC_DEVICE_PRIMITIVES_H

#ifdef __CUDACC__
#include "device/cuda/kernel.cuh"
#include "device/cuda/math.cuh"
#include "device/cuda/memory.cuh"
#include "device/cuda/mma.cuh"
#include "device/cuda/sync.cuh"
#else
#include "device/emulator/kernel.h"
#include "device/emulator/math.h"
#include "device/emulator/memory.h"
#include "device/emulator/mma.h"
#include "device/emulator/sync.h"
#endif

#endif
