// Values are numbered constants. Coprime factors need no twiddles (Good and Thomas), and other
// factors take Cooley and Tukey's.
#include "codegen/fft/single/dft.h"

#include <math.h>

#include "fft/problem/lengths.h"

enum { MOST = FFT_LARGEST_RADIX_PRIME + 1 };

typedef struct {
    writer *out;
    int count; // of the values so far
} listing;

static int define(listing *code, text re, text im) {
    write_line(code->out, "const fft_complex v%d = {%s, %s};", code->count, re.chars, im.chars);
    return code->count++;
}

// a + sign b
static int add(listing *code, int a, char sign, int b) {
    return define(code, text_of("v%d.re %c v%d.re", a, sign, b),
                  text_of("v%d.im %c v%d.im", a, sign, b));
}

// Times W_n^k.
static int rotate(listing *code, int value, int k, int n) {
    if (k == 0)
        return value;
    if (4 * k == n)
        return define(code, text_of("v%d.im", value), text_of("-v%d.re", value));
    const double cosine = cos(2 * M_PI * k / n);
    const double sine = sin(2 * M_PI * k / n);
    return define(code, text_of("%.9eF * v%d.re + %.9eF * v%d.im", cosine, value, sine, value),
                  text_of("%.9eF * v%d.im - %.9eF * v%d.re", cosine, value, sine, value));
}

// sum + factor value, where -1 is no sum yet.
static int accumulate(listing *code, int sum, double factor, int value) {
    text parts[2];
    for (int i = 0; i < 2; i++) {
        const char *part = i ? "im" : "re";
        parts[i] = text_of("%.9eF * v%d.%s", factor, value, part);
        text_join(&parts[i], " + ", sum < 0 ? "" : text_of("v%d.%s", sum, part).chars);
    }
    return define(code, parts[0], parts[1]);
}

// X[k] and X[n - k] are x[0] + sum_j cos(2 pi j k / n) (x[j] + x[n - j]), less and plus i times
// sum_j sin(2 pi j k / n) (x[j] - x[n - j]).
static void transform_odd_prime(listing *code, int *x, int n) {
    int sums[MOST];
    int differences[MOST];
    const int first = x[0];
    for (int j = 1; 2 * j < n; j++) {
        sums[j] = add(code, x[j], '+', x[n - j]);
        differences[j] = add(code, x[j], '-', x[n - j]);
        x[0] = add(code, x[0], '+', sums[j]);
    }
    for (int k = 1; 2 * k < n; k++) {
        int even = first;
        int odd = -1;
        for (int j = 1; 2 * j < n; j++) {
            even = accumulate(code, even, cos(2 * M_PI * j * k / n), sums[j]);
            odd = accumulate(code, odd, sin(2 * M_PI * j * k / n), differences[j]);
        }
        odd = rotate(code, odd, 1, 4);
        x[k] = add(code, even, '+', odd);
        x[n - k] = add(code, even, '-', odd);
    }
}

static void transform(listing *code, int *x, int n);

// Transforms of `a` points, and then of n / a.
static void transform_factors(listing *code, int *x, int n, int a, bool is_coprime) {
    const int b = n / a;
    int rows[MOST][MOST] = {{0}};
    for (int t = 0; t < b; t++) {
        int column[MOST] = {0};
        for (int j = 0; j < a; j++)
            column[j] = x[(j * b + t * (is_coprime ? a : 1)) % n];
        transform(code, column, a);
        for (int k = 0; k < a; k++)
            rows[k][t] = rotate(code, column[k], is_coprime ? 0 : k * t, n);
    }
    for (int k = 0; k < a; k++)
        transform(code, rows[k], b);
    for (int k = 0; k < n; k++)
        x[k] = rows[k % a][is_coprime ? k % b : k / a];
}

static void transform(listing *code, int *x, int n) {
    if (n < 2)
        return;
    int prime = 2;
    while (n % prime)
        prime++;
    int power = prime;
    while (n / power % prime == 0)
        power *= prime;
    if (n == 2) {
        const int sum = add(code, x[0], '+', x[1]);
        x[1] = add(code, x[0], '-', x[1]);
        x[0] = sum;
    } else if (n == prime) {
        transform_odd_prime(code, x, n);
    } else {
        transform_factors(code, x, n, power < n ? power : n % 8 ? prime : 4, power < n);
    }
}

void emit_dft(writer *out, int radix) {
    listing code = {out, 0};
    int x[MOST] = {0};
    write_open(out, "TC_DEVICE void dft_%d(fft_complex *x)", radix);
    for (int j = 0; j < radix; j++)
        x[j] = define(&code, text_of("x[%d].re", j), text_of("x[%d].im", j));
    transform(&code, x, radix);
    for (int k = 0; k < radix; k++)
        write_line(out, "x[%d] = v%d;", k, x[k]);
    write_close(out);
    write_blank(out);
}
