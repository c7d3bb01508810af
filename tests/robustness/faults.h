// Fails one chosen call of the library's, and counts what it holds. For one thread.
#ifndef TESTS_ROBUSTNESS_FAULTS_H
#define TESTS_ROBUSTNESS_FAULTS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    long countdown; // the call that takes it to 0 fails
    bool paused;
    bool spare_launches;       // the emulator's allocations within a launch do not count
    bool skip_launches;        // nor are they run, so any address will do for data
    const char *failed;        // the name of the call that failed
    long held;                 // blocks of memory, and whatever else must be given back
    size_t largest_allocation; // on the host
    size_t device_bytes;       // asked of the emulator
} test_faults;

extern test_faults faults;

// Whether this call is the one to fail.
bool fault_strikes(const char *call);

// Each program links one device: device_emu.c or device_cuda.c.
extern const bool device_computes;
// device_cuda.c only. A reset changes it, and keeps the context's handle.
extern unsigned long long driver_context_id;

// The linker's --wrap sends the library's calls of `name` to wrapped_name. real_name is the
// original.
#define DECLARE_WRAPPER(name)                              \
    __typeof__(name) real_##name __asm__("__real_" #name); \
    __typeof__(name) wrapped_##name __asm__("__wrap_" #name)

#endif
