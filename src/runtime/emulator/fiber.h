// Cooperative threads that never leave the host thread which made them.
#ifndef TC_RUNTIME_EMULATOR_FIBER_H
#define TC_RUNTIME_EMULATOR_FIBER_H

#include <stdbool.h>
#include <stddef.h>

// swapcontext makes a system call, so it serves only where there is no switch of our own.
#if !defined(__ELF__) || !defined(__LP64__) || !(defined(__x86_64__) || defined(__aarch64__))
#define TC_FIBER_UCONTEXT 1
#endif

#ifdef TC_FIBER_UCONTEXT
#include <ucontext.h>
#endif

// A zeroed fiber stands for the host thread's own stack.
typedef struct {
#ifdef TC_FIBER_UCONTEXT
    ucontext_t context;
#else
    void *stack_pointer;
#endif
    const void *stack;
    size_t stack_bytes;
    void *fake_stack; // AddressSanitizer's
} tc_fiber;

// Returns NULL when memory runs out.
void *tc_fiber_map_stacks(size_t count);
void tc_fiber_unmap_stacks(void *stacks, size_t count);

// The first switch to the fiber calls `entry`, which must call tc_fiber_begin and never return.
void tc_fiber_create(tc_fiber *fiber, void *stacks, size_t index, void (*entry)(void));
// The first fiber that a host runs must be entered from `host`.
void tc_fiber_begin(tc_fiber *host);
void tc_fiber_switch(tc_fiber *from, tc_fiber *to);
// Abandons a suspended fiber wherever it is. Called from `host`.
void tc_fiber_destroy(tc_fiber *fiber, tc_fiber *host);

bool tc_fiber_overflowed(const tc_fiber *fiber);

#endif
