// The calls that explain a failure, and name the back end.
#include "runtime/device.h"
#include "tcsparse.h"

#define SHARED_CODES(X) \
    X(INVALID_PLAN)     \
    X(ALLOC_FAILED)     \
    X(INVALID_VALUE)    \
    X(INTERNAL_ERROR)   \
    X(EXEC_FAILED)      \
    X(SETUP_FAILED)     \
    X(INVALID_SIZE)     \
    X(INVALID_DEVICE)   \
    X(NOT_SUPPORTED)

#define SAME_VALUE(code) \
    _Static_assert((int)TC_##code == (int)TCSPARSE_##code, "a status is cast to a result");
SHARED_CODES(SAME_VALUE)

#define NAME(code)        \
    case TCSPARSE_##code: \
        return "TCSPARSE_" #code;

const char *tcsparseGetErrorString(tcsparseResult result) {
    switch (result) {
        NAME(SUCCESS)
        NAME(DUPLICATE_COORDS)
        NAME(RANGE_TOO_WIDE)
        NAME(SHAPE_MISMATCH)
        SHARED_CODES(NAME)
    }
    return "unknown tcsparseResult";
}

const char *tcsparseGetLastErrorMessage(void) {
    return tc_last_message();
}

const char *tcsparseGetBackend(void) {
    return tc_device_backend();
}
