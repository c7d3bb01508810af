// Work that a plan needs done once, such as filling its tables. It runs on a stream of its own, so
// it waits for none of the caller's, and is safe while one is being captured.
#ifndef TC_RUNTIME_SETUP_H
#define TC_RUNTIME_SETUP_H

#include "runtime/device.h"

tc_status tc_setup_begin(const tc_device *device, void **stream);
// `from` is any host memory, and must last until tc_setup_end.
tc_status tc_setup_upload(const tc_device *device, void *stream, void *to, const void *from,
                          size_t bytes);
// Waits for the stream and releases it. Returns `status` if that is a failure, with its message.
tc_status tc_setup_end(const tc_device *device, void *stream, tc_status status);

#endif
