// cuda/kernel.cuh on the emulator. In this folder a primitive that can fault is a macro, so that
// the message can name the kernel's line.
#ifndef TC_DEVICE_EMULATOR_KERNEL_H
#define TC_DEVICE_EMULATOR_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct tc_code {
    void (*run)(const void *arguments);
    size_t argument_bytes;
    int most_threads;
};

#define TC_DEVICE static inline
#define TC_CALLED static inline
#define TC_TABLE static const _Alignas(16)
#define TC_UNROLL
#define TC_ROLLED

#define TC_IS_TUNED 1

#define TC_KERNEL(name, body, arguments_type, threads, blocks) \
    static void name##_run(const void *arguments) {            \
        body((const arguments_type *)arguments);               \
    }                                                          \
    const struct tc_code name##_code = {name##_run, sizeof(arguments_type), threads};

// Launches run one after another here.
#define TC_KERNEL_BESIDE(name, body, arguments_type, threads, blocks, is_beside) \
    TC_KERNEL(name, body, arguments_type, threads, blocks)

_Noreturn void tc_emu_trap(int line);
#define tc_trap() tc_emu_trap(__LINE__)

// ---- Thread and block indices

uint32_t tc_thread(void);
uint32_t tc_block(void);
uint32_t tc_block_count(void);

TC_DEVICE uint32_t tc_warp(void) {
    return tc_thread() / 32;
}

#endif
