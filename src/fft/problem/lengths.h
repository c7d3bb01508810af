// Which lengths need no detour through a convolution.
#ifndef FFT_PROBLEM_LENGTHS_H
#define FFT_PROBLEM_LENGTHS_H

#include <stdbool.h>
#include <stdint.h>

enum { FFT_LARGEST_RADIX_PRIME = 31 }; // a larger prime factor takes Bluestein's method

// Whether `length` has no prime factor above `largest_prime`, which is at most 31.
bool fft_is_smooth(int64_t length, int largest_prime);
// The least such length at or above `least`, which is from 1 to 2^40.
int64_t fft_next_smooth(int64_t least, int largest_prime);

#endif
