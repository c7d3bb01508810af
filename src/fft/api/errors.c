// The calls that explain a failure.
#include "runtime/status.h"
#include "tcfft.h"

#define SAME_VALUE(code) \
    _Static_assert((int)TC_##code == (int)TCFFT_##code, "a status is cast to a result")
SAME_VALUE(INVALID_PLAN);
SAME_VALUE(ALLOC_FAILED);
SAME_VALUE(INVALID_TYPE);
SAME_VALUE(INVALID_VALUE);
SAME_VALUE(INTERNAL_ERROR);
SAME_VALUE(EXEC_FAILED);
SAME_VALUE(SETUP_FAILED);
SAME_VALUE(INVALID_SIZE);
SAME_VALUE(INVALID_DEVICE);
SAME_VALUE(NO_WORKSPACE);
SAME_VALUE(NOT_SUPPORTED);
SAME_VALUE(CANCELLED);

#define NAME(code) \
    case code:     \
        return #code

const char *tcfftGetErrorString(tcfftResult result) {
    switch (result) {
        NAME(TCFFT_SUCCESS);
        NAME(TCFFT_INVALID_PLAN);
        NAME(TCFFT_ALLOC_FAILED);
        NAME(TCFFT_INVALID_TYPE);
        NAME(TCFFT_INVALID_VALUE);
        NAME(TCFFT_INTERNAL_ERROR);
        NAME(TCFFT_EXEC_FAILED);
        NAME(TCFFT_SETUP_FAILED);
        NAME(TCFFT_INVALID_SIZE);
        NAME(TCFFT_UNALIGNED_DATA);
        NAME(TCFFT_INVALID_DEVICE);
        NAME(TCFFT_NO_WORKSPACE);
        NAME(TCFFT_NOT_IMPLEMENTED);
        NAME(TCFFT_NOT_SUPPORTED);
        NAME(TCFFT_CANCELLED);
    }
    return "unknown tcfftResult";
}

const char *tcfftGetLastErrorMessage(void) {
    return tc_last_message();
}
