// Stand-ins for the kernels of CATALOG that "make check" does not link. One that is launched ends
// its test, with a line that tests/scripts/run-check counts as a skip.
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "device/primitives.h"
#include "runtime/device.h"

static void skip_test(const char *kernel) {
    flockfile(stdout); // for good, so that a test with threads counts once
    printf("LEFT OUT %s\n", kernel);
    _exit(fflush(stdout) != 0);
}

#define STAND_IN(name)                              \
    static void name##_run(const void *arguments) { \
        (void)arguments;                            \
        skip_test(#name);                           \
    }                                               \
    __attribute__((weak)) struct tc_code name##_code = {name##_run, 0, INT_MAX};

#ifdef CATALOG
CATALOG
#endif

__typeof__(tc_device_load) load_checked __asm__("__real_tc_device_load");
__typeof__(tc_device_load) load_anything __asm__("__wrap_tc_device_load");

// A stand-in takes arguments of any size, so that a test that only plans still runs.
tc_status load_anything(const tc_device *device, const tc_kernel *kernel, tc_function *function) {
    struct tc_code *code = (struct tc_code *)kernel->code;
    if (code->most_threads == INT_MAX)
        code->argument_bytes = kernel->argument_bytes;
    return load_checked(device, kernel, function);
}
