#include "fft/problem/lengths.h"

static const int primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31};
enum { PRIMES = sizeof primes / sizeof *primes };

bool fft_is_smooth(int64_t length, int largest_prime) {
    for (int i = 0; i < PRIMES && primes[i] <= largest_prime; i++)
        while (length % primes[i] == 0)
            length /= primes[i];
    return length == 1;
}

// Tries `odd` times every product of the odd primes up to primes[top], doubled as often as needed.
static int64_t improved(int64_t best, int64_t least, int64_t odd, int top) {
    if (top > 0) {
        for (; odd < best; odd *= primes[top])
            best = improved(best, least, odd, top - 1);
        return best;
    }
    int doublings = odd < least ? __builtin_clzll(odd) - __builtin_clzll(least) : 0;
    int64_t length = odd << doublings;
    length <<= length < least;
    return length < best ? length : best;
}

int64_t fft_next_smooth(int64_t least, int largest_prime) {
    int top = PRIMES - 1;
    while (top > 0 && primes[top] > largest_prime)
        top--;
    return improved(2 * least, least, 1, top);
}
