#include "fft/api/arguments.h"

tc_status fft_check_size(long long value, long long least, long long most, const char *name,
                         int axis, const char *why) {
    static const char indices[][sizeof "[0]"] = {"", "[0]", "[1]", "[2]"};
    if (value >= least && value <= most)
        return TC_OK;
    return TC_FAIL(TC_INVALID_SIZE, "%s%s is %lld; it must be from %lld to %lld, %s", name,
                   indices[axis + 1], value, least, most, why);
}

tc_status fft_check_unset(const fft_setting *settings, const char *reason) {
    for (; settings->name; settings++)
        if (settings->is_set)
            return TC_FAIL(TC_INVALID_VALUE, "%s is set, but %s", settings->name, reason);
    return TC_OK;
}
