// All that the libraries ask of a processor. Two back ends implement it: cuda/ and emulator/.
// Every call is thread-safe, and leaves the caller's current device and error state alone.
#ifndef TC_RUNTIME_DEVICE_H
#define TC_RUNTIME_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "runtime/status.h"

typedef struct {
    int multiprocessors;
    int cluster_blocks;               // the largest cluster this build can run there; 1 for none
    size_t shared_per_block;          // bytes, with opt-in
    size_t shared_per_multiprocessor; // bytes
    size_t l2_bytes;
    size_t chunk_bytes; // unless 0, a mixed-radix work area's budget in place of the usual one
} tc_device_limits;

// The device that was current when it was opened.
typedef struct {
    int ordinal;
    void *context; // the back end's own
    tc_device_limits limits;
} tc_device;

// A compiled kernel with one struct argument. TC_KERNEL_CODE(name) in runtime/code.h gives `code`.
typedef struct {
    const char *name;
    const void *code; // a fatbin, or the emulator's entry point
    int threads;
    int cluster_blocks; // 1 for a kernel without clusters
    size_t shared_bytes;
    size_t argument_bytes;
} tc_kernel;

enum { TC_RESERVED_SHARED_BYTES = 1024 }; // by the system, for each block

// How many of `most` blocks a multiprocessor has shared memory for, taking one to fit always.
static inline int tc_fitting_blocks(const tc_device_limits *limits, const tc_kernel *kernel,
                                    int most) {
    const size_t room =
        limits->shared_per_multiprocessor / (kernel->shared_bytes + TC_RESERVED_SHARED_BYTES);
    return room < 1 ? 1 : room < (size_t)most ? (int)room : most;
}

// A kernel that is ready to launch on one device. It needs no release.
typedef struct {
    const tc_kernel *kernel;
    void *handle;
    int resident_blocks; // how many blocks the device holds at once, in whole clusters; may be 0
    bool starts_early;   // it waits for the launch ahead of it by itself
} tc_function;

// "cuda" or "emulator".
const char *tc_device_backend(void);

tc_status tc_device_open(tc_device *device);
// TC_INVALID_DEVICE once its context has been reset or destroyed. Only freeing is safe then.
tc_status tc_device_check_alive(const tc_device *device);
// That, and TC_INVALID_DEVICE unless `device` is this thread's current one.
tc_status tc_device_check_current(const tc_device *device);
// TC_INVALID_VALUE if kernels on `device` are known to be unable to reach `pointer`.
tc_status tc_device_check_pointer(const tc_device *device, const void *pointer, const char *name);

// Safe while a stream is being captured. Loading a kernel without clusters again, with the same
// threads and shared memory as last time, is only a look-up, so it may be done for every launch.
tc_status tc_device_load(const tc_device *device, const tc_kernel *kernel, tc_function *function);

// These three are safe while a stream is being captured. Freeing works from any current device, and
// waits for all of the device's work, unless the caller knows the memory to be idle.
tc_status tc_device_allocate(const tc_device *device, size_t bytes, void **memory);
void tc_device_free(const tc_device *device, void *memory);
void tc_device_free_idle(const tc_device *device, void *memory);

// A stream may have only a part of the device. Sets the resident blocks of a kernel with clusters
// to what that part holds, or gives TC_INVALID_DEVICE if not one cluster fits.
tc_status tc_device_fit(const tc_device *device, void *stream, tc_function *function);

// These two are asynchronous and can be captured. `blocks` is a multiple of the cluster size.
// `is_followed` promises that the stream's next kernel comes from here too, and lets it start
// early.
tc_status tc_device_launch(const tc_device *device, const tc_function *function, uint32_t blocks,
                           const void *arguments, void *stream, bool is_followed);
tc_status tc_device_zero(const tc_device *device, void *memory, size_t bytes, void *stream);

#endif
