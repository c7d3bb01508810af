#include "tests/reference/shape.h"

#include <stdio.h>

size_t shape_points(test_shape shape) {
    size_t points = 1;
    for (int axis = 0; axis < shape.rank; axis++)
        points *= (size_t)shape.n[axis];
    return points;
}

long long shape_largest_prime(test_shape shape) {
    long long largest = 1;
    for (int axis = 0; axis < shape.rank; axis++) {
        long long rest = shape.n[axis];
        for (long long factor = 2; factor * factor <= rest; factor++)
            while (rest % factor == 0 && rest > factor)
                rest /= factor;
        largest = rest > largest ? rest : largest;
    }
    return largest;
}

size_t shape_row_length(test_shape shape) {
    return (size_t)shape.n[shape.rank - 1];
}

const char *shape_name(test_shape shape) {
    static _Thread_local char name[72];
    int length = 0;
    for (int axis = 0; axis < shape.rank; axis++)
        length += snprintf(name + length, sizeof name - (size_t)length, "%s%lld", axis ? "x" : "",
                           shape.n[axis]);
    return name;
}
