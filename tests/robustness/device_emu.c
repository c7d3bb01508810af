// The emulator, with calls that can be made to fail.
#include "runtime/setup.h"
#include "tests/robustness/faults.h"

const bool device_computes = true;

DECLARE_WRAPPER(tc_device_open);
DECLARE_WRAPPER(tc_device_check_current);
DECLARE_WRAPPER(tc_device_check_pointer);
DECLARE_WRAPPER(tc_device_load);
DECLARE_WRAPPER(tc_device_allocate);
DECLARE_WRAPPER(tc_device_launch);
DECLARE_WRAPPER(tc_device_zero);
DECLARE_WRAPPER(tc_setup_begin);
DECLARE_WRAPPER(tc_setup_upload);
DECLARE_WRAPPER(tc_setup_end);

static tc_status pass_or_fail(const char *call, tc_status failure) {
    return fault_strikes(call) ? TC_FAIL(failure, "%s was made to fail", call) : TC_OK;
}

tc_status wrapped_tc_device_open(tc_device *device) {
    TC_TRY(pass_or_fail("tc_device_open", TC_SETUP_FAILED));
    return real_tc_device_open(device);
}

tc_status wrapped_tc_device_check_current(const tc_device *device) {
    TC_TRY(pass_or_fail("tc_device_check_current", TC_INVALID_DEVICE));
    return real_tc_device_check_current(device);
}

tc_status wrapped_tc_device_check_pointer(const tc_device *device, const void *pointer,
                                          const char *name) {
    TC_TRY(pass_or_fail("tc_device_check_pointer", TC_INVALID_VALUE));
    return real_tc_device_check_pointer(device, pointer, name);
}

tc_status wrapped_tc_device_load(const tc_device *device, const tc_kernel *kernel,
                                 tc_function *function) {
    TC_TRY(pass_or_fail("tc_device_load", TC_SETUP_FAILED));
    return real_tc_device_load(device, kernel, function);
}

tc_status wrapped_tc_device_allocate(const tc_device *device, size_t bytes, void **memory) {
    TC_TRY(pass_or_fail("tc_device_allocate", TC_ALLOC_FAILED));
    faults.device_bytes += bytes;
    // Where nothing runs nothing touches the memory, and the emulator would fill all of it.
    return real_tc_device_allocate(device, faults.skip_launches && bytes ? 1 : bytes, memory);
}

tc_status wrapped_tc_device_launch(const tc_device *device, const tc_function *function,
                                   uint32_t blocks, const void *arguments, void *stream,
                                   bool is_followed) {
    TC_TRY(pass_or_fail("tc_device_launch", TC_EXEC_FAILED));
    if (faults.skip_launches)
        return blocks > 0 && blocks <= INT32_MAX
                   ? TC_OK
                   : TC_FAIL(TC_INTERNAL_ERROR, "no GPU can launch %u blocks", blocks);
    bool was_paused = faults.paused;
    faults.paused |= faults.spare_launches;
    tc_status status =
        real_tc_device_launch(device, function, blocks, arguments, stream, is_followed);
    faults.paused = was_paused;
    return status;
}

tc_status wrapped_tc_device_zero(const tc_device *device, void *memory, size_t bytes,
                                 void *stream) {
    TC_TRY(pass_or_fail("tc_device_zero", TC_EXEC_FAILED));
    return faults.skip_launches ? TC_OK : real_tc_device_zero(device, memory, bytes, stream);
}

tc_status wrapped_tc_setup_begin(const tc_device *device, void **stream) {
    TC_TRY(pass_or_fail("tc_setup_begin", TC_SETUP_FAILED));
    TC_TRY(real_tc_setup_begin(device, stream));
    faults.held++;
    return TC_OK;
}

tc_status wrapped_tc_setup_upload(const tc_device *device, void *stream, void *to, const void *from,
                                  size_t bytes) {
    TC_TRY(pass_or_fail("tc_setup_upload", TC_SETUP_FAILED));
    return faults.skip_launches ? TC_OK : real_tc_setup_upload(device, stream, to, from, bytes);
}

tc_status wrapped_tc_setup_end(const tc_device *device, void *stream, tc_status status) {
    faults.held--;
    TC_TRY(real_tc_setup_end(device, stream, status));
    return pass_or_fail("tc_setup_end", TC_SETUP_FAILED);
}
