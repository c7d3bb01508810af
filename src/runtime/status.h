// Result codes with a per-thread message, shared by every library in the project.
#ifndef TC_RUNTIME_STATUS_H
#define TC_RUNTIME_STATUS_H

// The values are cuFFT's, so that a public result is a cast away.
typedef enum {
    TC_OK = 0x0,
    TC_INVALID_PLAN = 0x1,
    TC_ALLOC_FAILED = 0x2,
    TC_INVALID_TYPE = 0x3,
    TC_INVALID_VALUE = 0x4,
    TC_INTERNAL_ERROR = 0x5,
    TC_EXEC_FAILED = 0x6,
    TC_SETUP_FAILED = 0x7,
    TC_INVALID_SIZE = 0x8,
    TC_INVALID_DEVICE = 0xB,
    TC_NO_WORKSPACE = 0xD,
    TC_NOT_SUPPORTED = 0x10,
    // These are our own.
    TC_CANCELLED = 0x100,
    TC_NOT_FINITE = 0x101
} tc_status;

void tc_set_message(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *tc_last_message(void);

// Records the cause for this thread, and has the value of `status`.
#define TC_FAIL(status, ...) (tc_set_message(__VA_ARGS__), (status))

#define TC_TRY(call)               \
    do {                           \
        tc_status tried_ = (call); \
        if (tried_ != TC_OK)       \
            return tried_;         \
    } while (0)

#endif
