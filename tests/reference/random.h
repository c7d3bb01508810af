// Seeded random numbers.
#ifndef TESTS_REFERENCE_RANDOM_H
#define TESTS_REFERENCE_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

// Any value is a seed.
typedef struct {
    uint64_t state;
} test_random;

uint64_t random_bits(test_random *random);
// From 0 to `bound` - 1.
int random_below(test_random *random, int bound);
int random_between(test_random *random, int least, int most);
bool one_in(test_random *random, int chances);
// From 1 to `most`, each octave alike. Half are powers of two, which the fast paths ask for.
long long random_count(test_random *random, long long most);
// Uniform in [-1, 1].
double random_uniform(test_random *random);

#endif
