// The frame of a generated function that every thread of a block runs.
#ifndef CODEGEN_FFT_POW2_EMIT_FUNCTION_H
#define CODEGEN_FFT_POW2_EMIT_FUNCTION_H

#include "codegen/common/writer.h"

// Opens <prefix><signature>, and declares its `thread`.
static inline void open_function(writer *out, const char *prefix, const char *signature) {
    write_open(out, "TC_DEVICE void %s%s", prefix, signature);
    write_line(out, "uint32_t thread = tc_pin_word(tc_thread());");
}

static inline void close_function(writer *out) {
    write_close(out);
    write_blank(out);
}

#endif
