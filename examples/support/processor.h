// Where the transforms run. Link processor_cuda.c with libtcfft, processor_emu.c with libtcfft_emu.
// Every call ends the program if it fails.
#ifndef SUPPORT_PROCESSOR_H
#define SUPPORT_PROCESSOR_H

#include <stdbool.h>
#include <stddef.h>

bool processor_is_gpu(void);

// Call it first. Returns the processor's name.
const char *processor_open(void);
// The same for GPU n, counting round if there are fewer.
const char *processor_open_nth(int n);

void *processor_allocate(size_t bytes);
void processor_free(void *memory);

// These three wait for earlier work.
void processor_upload(void *memory, const void *host, size_t bytes);
void processor_download(void *host, const void *memory, size_t bytes);
void processor_wait(void);

#endif
