#include "tests/reference/random.h"

#include <math.h>

// SplitMix64.
uint64_t random_bits(test_random *random) {
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bits = random->state;
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

int random_below(test_random *random, int bound) {
    return (int)(random_bits(random) % (uint64_t)bound);
}

int random_between(test_random *random, int least, int most) {
    return least + random_below(random, most - least + 1);
}

bool one_in(test_random *random, int chances) {
    return random_below(random, chances) == 0;
}

long long random_count(test_random *random, long long most) {
    long long count = 1LL << random_between(random, 0, ilogb((double)most));
    if (one_in(random, 2))
        count += random_below(random, (int)count);
    return count < most ? count : most;
}

double random_uniform(test_random *random) {
    return (double)(int64_t)random_bits(random) * 0x1p-63;
}
