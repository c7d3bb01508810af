// Which kernels the library has. The build, the registry and the tests all follow from this.
#ifndef CODEGEN_FFT_POW2_CATALOG_H
#define CODEGEN_FFT_POW2_CATALOG_H

void catalog_for_each(void (*visit)(const char *name, void *context), void *context);

#endif
