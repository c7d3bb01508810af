#include "runtime/cuda/driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "runtime/symbols.h"

#define AFTER_FORK \
    "; CUDA does not work in a process that was forked after its parent had used it, so spawn it"

tc_driver_calls tc_driver;

static pthread_once_t start_once = PTHREAD_ONCE_INIT;
static tc_status start_status;
static char start_message[512];

tc_status tc_driver_failure(CUresult result, tc_status status, const char *what, ...) {
    char action[160];
    va_list values;
    va_start(values, what);
    (void)vsnprintf(action, sizeof action, what, values);
    va_end(values);
    const char *name = NULL;
    const char *meaning = NULL;
    if (tc_driver.cuGetErrorName(result, &name) != CUDA_SUCCESS ||
        tc_driver.cuGetErrorString(result, &meaning) != CUDA_SUCCESS)
        tc_set_message("%s failed: the driver gave error %d", action, (int)result);
    else
        tc_set_message("%s failed: the driver says \"%s\" (%s)%s", action, meaning, name,
                       result == CUDA_ERROR_NOT_INITIALIZED ? AFTER_FORK : "");
    return result == CUDA_ERROR_OUT_OF_MEMORY ? TC_ALLOC_FAILED : status;
}

// Machine code runs on any driver of its toolkit's major version, or of a later one. But drivers
// before that of CUDA 12.4 cannot unpack the kernels.
static tc_status check_version(void *library) {
    __typeof__(cuDriverGetVersion) *get_version = NULL;
    int version = 0;
    if (!tc_find_function(library, "cuDriverGetVersion", &get_version) ||
        get_version(&version) != CUDA_SUCCESS)
        return TC_FAIL(TC_SETUP_FAILED, "the libcuda.so.1 that was found is not a working NVIDIA "
                                        "driver; it may be the toolkit's stub");
    const int oldest = CUDA_VERSION < 13000 ? 12040 : CUDA_VERSION / 1000 * 1000;
    if (version < oldest)
        return TC_FAIL(TC_SETUP_FAILED,
                       "the NVIDIA driver is too old: it supports CUDA %d.%d, and this build needs "
                       "%d.%d; the oldest drivers that work are 550 for a build with CUDA 12, and "
                       "580 with CUDA 13",
                       version / 1000, version % 1000 / 10, oldest / 1000, oldest % 1000 / 10);
    return TC_OK;
}

#define QUOTE(name) #name
#define DESCRIBE_CALL(name) {QUOTE(name), &tc_driver.name},

static tc_status find_calls(void *library) {
    static const struct {
        const char *name;
        void *function_pointer;
    } calls[] = {TC_DRIVER_CALLS(DESCRIBE_CALL)};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (!tc_find_function(library, calls[i].name, calls[i].function_pointer))
            return TC_FAIL(TC_SETUP_FAILED, "the NVIDIA driver is too old: it has no %s",
                           calls[i].name);
    return TC_OK;
}

static tc_status start(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return TC_FAIL(TC_SETUP_FAILED, "no NVIDIA driver was found (%s)", dlerror());
    TC_TRY(check_version(library));
    TC_TRY(find_calls(library));
    CUresult result = tc_driver.cuInit(0);
    if (result == CUDA_SUCCESS)
        result = tc_driver.cuDeviceGetCount(&tc_driver.devices);
    if (result == CUDA_ERROR_NO_DEVICE || (result == CUDA_SUCCESS && tc_driver.devices == 0))
        return TC_FAIL(TC_SETUP_FAILED,
                       "the NVIDIA driver finds no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES");
    if (result != CUDA_SUCCESS)
        return tc_driver_failure(result, TC_SETUP_FAILED, "starting the NVIDIA driver");
    return TC_OK;
}

static void start_and_remember(void) {
    start_status = start();
    if (start_status != TC_OK)
        (void)snprintf(start_message, sizeof start_message, "%s", tc_last_message());
}

tc_status tc_driver_start(void) {
    (void)pthread_once(&start_once, start_and_remember);
    return start_status == TC_OK ? TC_OK : TC_FAIL(start_status, "%s", start_message);
}
