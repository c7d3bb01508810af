// The signal that the demo uses when it is given no file.
#ifndef DEMO_SYNTHESIS_H
#define DEMO_SYNTHESIS_H

#include <stddef.h>
#include <stdint.h>

// Writes up to `capacity` cu8 samples, from sample `first` on. Returns how many.
size_t synthesise(uint8_t *samples, uint64_t first, size_t capacity);

#endif
