// Random problems, for checking a speed on shapes that nobody tuned for.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "bench/fft/lists.h"

enum { LEAST_BITS = 6, MOST_BITS = 24, LARGEST_RADIX = 13 };

typedef enum { POWER_OF_TWO, SMOOTH, ROUGH } shape_class;

static double fraction(test_random *random) {
    return (random_uniform(random) + 1) / 2;
}

static long long largest_prime(long long n) {
    return shape_largest_prime((test_shape){1, {n}});
}

static long long nearest_length(double bits, shape_class class) {
    if (class == POWER_OF_TWO)
        return 1LL << lround(bits);
    long long centre = llround(exp2(bits));
    for (long long step = 0;; step = step > 0 ? -step : 1 - step) {
        long long length = centre + step;
        if (length > 1 && (largest_prime(length) > LARGEST_RADIX) == (class == ROUGH))
            return length;
    }
}

static bool is_of_class(test_shape shape, shape_class class) {
    long long prime = shape_largest_prime(shape);
    size_t points = shape_points(shape);
    return class == (prime == 2               ? POWER_OF_TWO
                     : prime <= LARGEST_RADIX ? SMOOTH
                                              : ROUGH) &&
           points >= 1U << LEAST_BITS && points <= 1U << MOST_BITS;
}

// Each axis has one bit of the size, and a random share of the rest. One axis of a rough shape has
// the large prime factor.
static test_shape draw_shape(test_random *random, shape_class class) {
    test_shape shape = {.rank = random_between(random, 1, 3)};
    do {
        double bits = class == POWER_OF_TWO
                          ? random_between(random, LEAST_BITS, MOST_BITS)
                          : LEAST_BITS + fraction(random) * (MOST_BITS - LEAST_BITS);
        int rough = class == ROUGH ? random_below(random, shape.rank) : -1;
        for (int axis = 0, left = shape.rank; axis < shape.rank; axis++, left--) {
            double share = left == 1 ? 1 : 1 - pow(fraction(random), 1.0 / (left - 1));
            shape.n[axis] = nearest_length(1 + share * fmax(bits - left, 0),
                                           class == ROUGH && axis != rough ? SMOOTH : class);
            bits -= log2((double)shape.n[axis]);
        }
    } while (!is_of_class(shape, class));
    return shape;
}

// The default kind and format go unnamed, as in the lists.
static void append_choice(char *text, test_random *random, const char *words, const char *usual) {
    char word[MAX_NAME];
    copy_word(word, words, random_below(random, count_words(words)));
    if (strcmp(word, usual) != 0)
        (void)sprintf(text + strlen(text), "%s:", word);
}

void add_drawn_row(row_list *list, test_random *random, long long index, const char *kinds,
                   const char *formats) {
    // Of every 30 rows, ten are powers of two and three are rough.
    shape_class class = index % 3 == 0 ? POWER_OF_TWO : index % 30 % 9 == 4 ? ROUGH : SMOOTH;
    char text[3 * MAX_NAME] = "";
    append_choice(text, random, formats, "fp16");
    append_choice(text, random, kinds, "c2c");
    (void)sprintf(text + strlen(text), "%s", shape_name(draw_shape(random, class)));
    add_rows(list, text);
    list->rows[list->count - 1].fills_larger_side = true;
}
