// Checks on single arguments that several calls share. `name` is what the caller's header says.
#ifndef FFT_API_ARGUMENTS_H
#define FFT_API_ARGUMENTS_H

#include <stdbool.h>

#include "runtime/arguments.h"

enum { FFT_WORK_AREA_ALIGNMENT = 16 };

// `axis` is the index of an array's entry, or -1 for a plain field. `why` explains the limits.
tc_status fft_check_size(long long value, long long least, long long most, const char *name,
                         int axis, const char *why);

// Something that the caller may have set, in a list that ends with a NULL name.
typedef struct {
    const char *name;
    bool is_set;
} fft_setting;

// Refuses the first that is set, as "NAME is set, but REASON".
tc_status fft_check_unset(const fft_setting *settings, const char *reason);
#define FFT_CHECK_UNSET(reason, ...) fft_check_unset((fft_setting[]){__VA_ARGS__, {0}}, reason)
#define FFT_FIELD(options, field) \
    { #field, (options)->field != 0 }
#define FFT_AXES(options, field) \
    { #field, (options)->field[0] || (options)->field[1] || (options)->field[2] }
#define FFT_FLAG(options, flag) \
    { #flag, ((options)->flags & (flag)) != 0 }

#endif
