// How host code names a compiled kernel. Each back end's kernel object defines the same symbol, so
// one table of kernels links with either.
#ifndef TC_RUNTIME_CODE_H
#define TC_RUNTIME_CODE_H

struct tc_code;

#define TC_DECLARE_KERNEL(name) extern const struct tc_code name##_code
#define TC_KERNEL_CODE(name) (&name##_code)

#endif
