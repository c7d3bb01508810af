// The device interface over host memory. Launches run at once, so streams mean nothing.
#include "runtime/device.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/check_limits.h"
#include "runtime/emulator/machine.h"

enum { MOST_THREADS = 1024, ALLOCATION_ALIGNMENT = 256 };

const char *tc_device_backend(void) {
    return "emulator";
}

tc_status tc_device_open(tc_device *device) {
    const tc_emu_controls *controls = tc_emu_control();
    if (controls->current_device < 0 || controls->current_device >= TC_EMU_DEVICES)
        return TC_FAIL(TC_SETUP_FAILED, "there is no emulated device %d", controls->current_device);
    *device = (tc_device){.ordinal = controls->current_device, .limits = controls->limits};
    return TC_OK;
}

tc_status tc_device_check_alive(const tc_device *device) {
    (void)device;
    return TC_OK;
}

tc_status tc_device_check_current(const tc_device *device) {
    int current = tc_emu_control()->current_device;
    if (current != device->ordinal)
        return TC_FAIL(TC_INVALID_DEVICE,
                       "the plan was made on device %d, but device %d is current; make device %d "
                       "current first",
                       device->ordinal, current, device->ordinal);
    return TC_OK;
}

tc_status tc_device_check_pointer(const tc_device *device, const void *pointer, const char *name) {
    (void)device;
    return pointer ? TC_OK : TC_FAIL(TC_INVALID_VALUE, "%s is NULL", name);
}

static tc_status check_kernel(const tc_device *device, const tc_kernel *kernel, tc_status refusal) {
    const struct tc_code *code = kernel->code;
    int most_threads = code->most_threads < MOST_THREADS ? code->most_threads : MOST_THREADS;
    if (kernel->threads <= 0 || kernel->threads > most_threads || kernel->threads % EMU_LANES)
        return TC_FAIL(refusal, "kernel %s asks for %d threads, but may have whole warps up to %d",
                       kernel->name, kernel->threads, most_threads);
    if (kernel->argument_bytes != code->argument_bytes)
        return TC_FAIL(refusal, "kernel %s takes %zu bytes of arguments, not %zu", kernel->name,
                       code->argument_bytes, kernel->argument_bytes);
    return tc_check_limits(device, kernel, refusal);
}

tc_status tc_device_load(const tc_device *device, const tc_kernel *kernel, tc_function *function) {
    TC_TRY(check_kernel(device, kernel, TC_NOT_SUPPORTED));
    *function = (tc_function){
        .kernel = kernel,
        .resident_blocks = (int)tc_emu_resident_clusters(kernel) * kernel->cluster_blocks,
    };
    return TC_OK;
}

tc_status tc_device_allocate(const tc_device *device, size_t bytes, void **memory) {
    (void)device;
    *memory = NULL;
    if (bytes == 0)
        return TC_OK;
    if (posix_memalign(memory, ALLOCATION_ALIGNMENT, bytes) != 0)
        return TC_FAIL(TC_ALLOC_FAILED, "could not allocate %zu bytes of host memory", bytes);
    memset(*memory, (unsigned char)EMU_POISON, bytes);
    return TC_OK;
}

void tc_device_free(const tc_device *device, void *memory) {
    (void)device;
    free(memory);
}

void tc_device_free_idle(const tc_device *device, void *memory) {
    tc_device_free(device, memory);
}

tc_status tc_device_fit(const tc_device *device, void *stream, tc_function *function) {
    (void)device;
    const int most = tc_emu_control()->limits.cluster_blocks;
    return function->kernel->cluster_blocks > most ? tc_refuse_clusters(function->kernel, stream)
                                                   : TC_OK;
}

tc_status tc_device_launch(const tc_device *device, const tc_function *function, uint32_t blocks,
                           const void *arguments, void *stream, bool is_followed) {
    (void)stream;
    const tc_kernel *kernel = function->kernel;
    TC_TRY(check_kernel(device, kernel, TC_EXEC_FAILED));
    if (blocks == 0 || blocks > INT32_MAX || blocks % (uint32_t)kernel->cluster_blocks)
        return TC_FAIL(TC_EXEC_FAILED,
                       "kernel %s cannot run %u blocks: it takes a positive multiple of %d, "
                       "under 2^31",
                       kernel->name, blocks, kernel->cluster_blocks);
    tc_emu_counts()->followed_launches += is_followed;
    tc_emu_counts()->awaits_follower = is_followed;
    return tc_emu_launch(kernel, blocks, arguments);
}

tc_status tc_device_zero(const tc_device *device, void *memory, size_t bytes, void *stream) {
    (void)device;
    (void)stream;
    if (bytes)
        memset(memory, 0, bytes);
    return TC_OK;
}
