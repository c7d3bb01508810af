#include "runtime/emulator/fiber.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#if defined(__SANITIZE_ADDRESS__)
#define ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ADDRESS_SANITIZER
#endif
#endif

#ifdef ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#include <sanitizer/common_interface_defs.h>
#endif

// The odd cache lines keep the tops of the stacks out of each other's cache sets.
enum { STACK_BYTES = 64 * 1024 + 13 * 64 };

// Lies at the far end of each stack. Guard pages would take more mappings than a process may have.
static const uint64_t CANARY = 0x5afe57ac4b0770edU;

// ---- The switch itself

#ifdef TC_FIBER_UCONTEXT

static void prepare(tc_fiber *fiber, char *stack, void (*entry)(void)) {
    (void)getcontext(&fiber->context);
    fiber->context.uc_stack.ss_sp = stack + sizeof CANARY;
    fiber->context.uc_stack.ss_size = STACK_BYTES - sizeof CANARY;
    fiber->context.uc_link = NULL;
    makecontext(&fiber->context, entry, 0);
}

static void swap(tc_fiber *from, tc_fiber *to) {
    (void)swapcontext(&from->context, &to->context);
}

#else

// Pushes the callee-saved registers, changes stacks, and pops those that it finds there.
void tc_fiber_swap_stacks(void **save, void *restore);

#define DEFINE_SWAP(instructions)                                    \
    __asm__(".pushsection .text\n"                                   \
            ".balign 16\n"                                           \
            ".globl tc_fiber_swap_stacks\n"                          \
            ".hidden tc_fiber_swap_stacks\n"                         \
            ".type tc_fiber_swap_stacks, %function\n"                \
            "tc_fiber_swap_stacks:\n" instructions                   \
            ".size tc_fiber_swap_stacks, . - tc_fiber_swap_stacks\n" \
            ".popsection\n")

#ifdef __x86_64__
// Six registers, where to resume, and a null return address for the entry function.
enum { FRAME_WORDS = 8, ENTRY_WORD = 6 };
DEFINE_SWAP("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
            "mov %rsp, (%rdi)\n"
            "mov %rsi, %rsp\n"
            "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
            "ret\n");
#else
// x19 to x30 and d8 to d15. The link register x30 says where to resume.
enum { FRAME_WORDS = 20, ENTRY_WORD = 11 };
DEFINE_SWAP("sub sp, sp, #160\n"
            "stp x19, x20, [sp, #0]; stp x21, x22, [sp, #16]; stp x23, x24, [sp, #32]\n"
            "stp x25, x26, [sp, #48]; stp x27, x28, [sp, #64]; stp x29, x30, [sp, #80]\n"
            "stp d8, d9, [sp, #96]; stp d10, d11, [sp, #112]\n"
            "stp d12, d13, [sp, #128]; stp d14, d15, [sp, #144]\n"
            "mov x2, sp; str x2, [x0]\n"
            "mov sp, x1\n"
            "ldp x19, x20, [sp, #0]; ldp x21, x22, [sp, #16]; ldp x23, x24, [sp, #32]\n"
            "ldp x25, x26, [sp, #48]; ldp x27, x28, [sp, #64]; ldp x29, x30, [sp, #80]\n"
            "ldp d8, d9, [sp, #96]; ldp d10, d11, [sp, #112]\n"
            "ldp d12, d13, [sp, #128]; ldp d14, d15, [sp, #144]\n"
            "add sp, sp, #160\n"
            "ret\n");
#endif

// The stack is freshly mapped, so the rest of the frame is zero.
static void prepare(tc_fiber *fiber, char *stack, void (*entry)(void)) {
    char *frame = stack + STACK_BYTES - FRAME_WORDS * sizeof entry;
    memcpy(frame + ENTRY_WORD * sizeof entry, &entry, sizeof entry);
    fiber->stack_pointer = frame;
}

static void swap(tc_fiber *from, tc_fiber *to) {
    tc_fiber_swap_stacks(&from->stack_pointer, to->stack_pointer);
}

#endif

// ---- Stacks

void *tc_fiber_map_stacks(size_t count) {
    void *stacks = mmap(NULL, count * STACK_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (stacks == MAP_FAILED) // NOLINT(performance-no-int-to-ptr)
        return NULL;
#ifdef MADV_NOHUGEPAGE
    // A fiber touches a page or two; huge pages would have the system clear all the rest.
    (void)madvise(stacks, count * STACK_BYTES, MADV_NOHUGEPAGE);
#endif
    return stacks;
}

void tc_fiber_unmap_stacks(void *stacks, size_t count) {
    if (stacks)
        (void)munmap(stacks, count * STACK_BYTES);
}

bool tc_fiber_overflowed(const tc_fiber *fiber) {
    return memcmp(fiber->stack, &CANARY, sizeof CANARY) != 0;
}

// ---- Fibers

void tc_fiber_create(tc_fiber *fiber, void *stacks, size_t index, void (*entry)(void)) {
    char *stack = (char *)stacks + index * STACK_BYTES;
    memcpy(stack, &CANARY, sizeof CANARY);
    *fiber = (tc_fiber){.stack = stack, .stack_bytes = STACK_BYTES};
    prepare(fiber, stack, entry);
}

#ifdef ADDRESS_SANITIZER

void tc_fiber_begin(tc_fiber *host) {
    if (host->stack)
        __sanitizer_finish_switch_fiber(NULL, NULL, NULL);
    else
        __sanitizer_finish_switch_fiber(NULL, &host->stack, &host->stack_bytes);
}

void tc_fiber_switch(tc_fiber *from, tc_fiber *to) {
    __sanitizer_start_switch_fiber(&from->fake_stack, to->stack, to->stack_bytes);
    swap(from, to);
    __sanitizer_finish_switch_fiber(from->fake_stack, NULL, NULL);
}

void tc_fiber_destroy(tc_fiber *fiber, tc_fiber *host) {
    if (fiber->fake_stack) {
        // The sanitizer frees a fake stack only when told that its fiber is leaving for good.
        __sanitizer_start_switch_fiber(&host->fake_stack, fiber->stack, fiber->stack_bytes);
        __sanitizer_finish_switch_fiber(fiber->fake_stack, NULL, NULL);
        __sanitizer_start_switch_fiber(NULL, host->stack, host->stack_bytes);
        __sanitizer_finish_switch_fiber(host->fake_stack, NULL, NULL);
    }
    // The red zones of frames that never returned would outlive the mapping.
    const char *live = fiber->stack;
    const char *end = live + fiber->stack_bytes;
#ifndef TC_FIBER_UCONTEXT
    live = fiber->stack_pointer;
#endif
    __asan_unpoison_memory_region(live, (size_t)(end - live));
}

#else

void tc_fiber_begin(tc_fiber *host) {
    (void)host;
}

void tc_fiber_switch(tc_fiber *from, tc_fiber *to) {
    swap(from, to);
}

void tc_fiber_destroy(tc_fiber *fiber, tc_fiber *host) {
    (void)fiber;
    (void)host;
}

#endif
