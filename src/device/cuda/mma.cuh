// Matrix products on tensor cores, and the loads of their operands.
#ifndef TC_DEVICE_CUDA_MMA_CUH
#define TC_DEVICE_CUDA_MMA_CUH

#include "device/cuda/kernel.cuh"
#include "device/cuda/memory.cuh"

// d += a * b for 16x16 matrices, halves summed in floats, by all 32 lanes of a warp together.
// With g = lane / 4 and t = lane % 4, and two halves to a word:
//   a[i] is row g + 8 * (i % 2), columns 2t + 8 * (i / 2) and the next;
//   b[i] is column g + 8 * (i / 2), rows 2t + 8 * (i % 2) and the next;
//   d[i] is row g + 8 * (i / 2 % 2), column 2t + i % 2 + 8 * (i / 4).
TC_DEVICE void tc_mma_by_sync(float d[8], const uint32_t a[4], const uint32_t b[4]) {
    TC_UNROLL
    for (int n = 0; n < 2; n++)
        asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                     "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                     : "+f"(d[4 * n]), "+f"(d[4 * n + 1]), "+f"(d[4 * n + 2]), "+f"(d[4 * n + 3])
                     : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[2 * n]),
                       "r"(b[2 * n + 1]));
}

TC_DEVICE void tc_mma_by_wmma(float d[8], const uint32_t a[4], const uint32_t b[4]) {
    asm volatile("wmma.mma.sync.aligned.row.col.m16n16k16.f32.f32 {%0,%1,%2,%3,%4,%5,%6,%7}, "
                 "{%8,%9,%10,%11,%8,%9,%10,%11}, {%12,%13,%14,%15,%12,%13,%14,%15}, "
                 "{%0,%1,%2,%3,%4,%5,%6,%7};"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+f"(d[4]), "+f"(d[5]),
                   "+f"(d[6]), "+f"(d[7])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]), "r"(b[2]),
                   "r"(b[3]));
}

// WMMA's fragment layout is undocumented, so it serves only where the GPU tests have confirmed it.
// A build with PTX for later GPUs defines TC_PORTABLE_PTX, and compiles for 9.0 itself as 90a.
TC_DEVICE void tc_mma(float d[8], const uint32_t a[4], const uint32_t b[4]) {
#if __CUDA_ARCH__ == 900 && (defined(__CUDA_ARCH_FEAT_SM90_ALL) || !defined(TC_PORTABLE_PTX))
    tc_mma_by_wmma(d, a, b);
#else
    tc_mma_by_sync(d, a, b);
#endif
}

// The same for bfloat16 operands, always by mma.sync.
TC_DEVICE void tc_mma_bf16(float d[8], const uint32_t a[4], const uint32_t b[4]) {
    TC_UNROLL
    for (int n = 0; n < 2; n++)
        asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
                     "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                     : "+f"(d[4 * n]), "+f"(d[4 * n + 1]), "+f"(d[4 * n + 2]), "+f"(d[4 * n + 3])
                     : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[2 * n]),
                       "r"(b[2 * n + 1]));
}

// tc_mma where a's last eight columns and b's last eight rows are zero, so that a[2], a[3], b[1]
// and b[3] are left out. It has less throughput, but its operands need not be in consecutive
// registers.
TC_DEVICE void tc_mma_narrow(float d[8], const uint32_t a[2], const uint32_t b[2]) {
    TC_UNROLL
    for (int n = 0; n < 2; n++)
        asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
                     "{%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
                     : "+f"(d[4 * n]), "+f"(d[4 * n + 1]), "+f"(d[4 * n + 2]), "+f"(d[4 * n + 3])
                     : "r"(a[0]), "r"(a[1]), "r"(b[n]));
}

// Loads a 16x16 matrix of halves from shared memory as tc_mma's `a`, or as its `b`. Lane l gives
// the offset of the eight halves of row l % 16 that start at column 8 * (l / 16).
TC_DEVICE void tc_shared_load_a(uint32_t a[4], uint32_t offset) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
                 : "r"(tc_shared_address(offset))
                 : "memory");
}

TC_DEVICE void tc_shared_load_b(uint32_t b[4], uint32_t offset) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(b[0]), "=r"(b[1]), "=r"(b[2]), "=r"(b[3])
                 : "r"(tc_shared_address(offset))
                 : "memory");
}

#endif
