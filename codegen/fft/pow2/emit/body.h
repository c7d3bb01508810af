// A kernel's body: how its blocks take tiles, and when they wait for memory and for each other.
#ifndef CODEGEN_FFT_POW2_EMIT_BODY_H
#define CODEGEN_FFT_POW2_EMIT_BODY_H

#include "codegen/fft/pow2/emit/pass.h"

// Defines `body` over the passes' functions.
// Declares where a cluster's is.
void emit_inbox(writer *out, const kernel_spec *kernel, const pass_code *passes);
void emit_body(writer *out, const kernel_spec *kernel, const pass_code *passes);

const char *body_argument_type(const kernel_spec *kernel);
int body_table_offset(const kernel_spec *kernel);
int body_shared_bytes(const kernel_spec *kernel, const pass_code *passes);

#endif
