#include "examples/demo/format.h"

#include <strings.h>

#include "examples/support/fail.h"

const sample_format CU8 = {"cu8", TCFFT_UINT8, 2, 127.5, 0};
const sample_format CS8 = {"cs8", TCFFT_INT8, 2, 128, 0};
const sample_format CS16 = {"cs16", TCFFT_INT16, 4, 32768, 0};
const sample_format CF32 = {"cf32", TCFFT_FP32, 8, 1, 0};

enum { MOST_ALIASES = 8 };

static const struct {
    const sample_format *format;
    const char *aliases[MOST_ALIASES];
} NAMES[] = {
    {&CU8, {"cu8", "complex16u"}},
    {&CS8, {"cs8", "ci8", "sc8", "c8", "complex16s"}},
    {&CS16, {"cs16", "ci16", "ci16_le", "sc16", "c16", "complex32s"}},
    {&CF32, {"cf32", "cf32_le", "fc32", "cfile", "complex"}},
};

const sample_format *format_named(const char *name) {
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++)
        for (const char *const *alias = NAMES[i].aliases; *alias; alias++)
            if (strcasecmp(name, *alias) == 0)
                return NAMES[i].format;
    return NULL;
}

const sample_format *format_given(const char *name) {
    const sample_format *format = format_named(name);
    if (!format)
        fail("the format is '%s', but must be " FORMAT_NAMES
             "; leave it out for a WAV or SigMF file",
             name);
    return format;
}
