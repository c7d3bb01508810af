#include "runtime/setup.h"

#include <string.h>

tc_status tc_setup_begin(const tc_device *device, void **stream) {
    (void)device;
    *stream = NULL;
    return TC_OK;
}

tc_status tc_setup_upload(const tc_device *device, void *stream, void *to, const void *from,
                          size_t bytes) {
    (void)device;
    (void)stream;
    memcpy(to, from, bytes);
    return TC_OK;
}

tc_status tc_setup_end(const tc_device *device, void *stream, tc_status status) {
    (void)device;
    (void)stream;
    return status;
}
