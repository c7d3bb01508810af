// A store of one byte, for the few kernels that need it.
#ifndef TC_DEVICE_BYTES_H
#define TC_DEVICE_BYTES_H

#include <stdint.h>

#ifdef __CUDACC__
// The low eight bits of a word.
static __device__ __forceinline__ void tc_global_store_byte(void *to, uint32_t byte) {
    asm volatile("st.global.cg.u8 [%0], %1;" ::"l"(to), "r"(byte) : "memory");
}
#else
void tc_emu_global_store_byte(void *to, uint32_t byte, int line);
#define tc_global_store_byte(...) tc_emu_global_store_byte(__VA_ARGS__, __LINE__)
#endif

#endif
