// What the emulator lets a test change about the device. On a GPU these do nothing.
#ifndef TESTS_SUPPORT_CHIP_H
#define TESTS_SUPPORT_CHIP_H

#include <stdbool.h>
#include <stdint.h>

// For the plans that follow. On a small chip, short transforms take the routes of long ones.
void chip_make_small(bool small);
// For the calls that follow: blocks and warps run in an order drawn from `seed`; 0 is the usual
// one.
void chip_shuffle(uint32_t seed);
// Between these two, each launch but the last must let the next start early, and the last must not.
void chip_begin_call(void);
void chip_end_call(void);

#endif
