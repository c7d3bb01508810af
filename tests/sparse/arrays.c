#include "tests/sparse/arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/half.h"

static size_t value_bytes(const test_array *array) {
    return array->shape.format == TCSPARSE_FP32 ? sizeof(float) : sizeof(uint16_t);
}

static size_t index_of(const test_array *array, size_t row, size_t column) {
    return array->shape.start + row * (array->shape.width + array->shape.gap) + column;
}

static uint32_t bits_at(const test_array *array, size_t index) {
    uint32_t bits = 0;
    memcpy(&bits, array->host + index * value_bytes(array), value_bytes(array));
    return bits;
}

static void draw_value(test_array *array, size_t index, test_random *random) {
    float value = ldexpf((float)(random_bits(random) >> 40) * 0x1p-23F - 1, array->shape.exponent);
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (array->shape.format != TCSPARSE_FP32)
        bits = array->shape.format == TCSPARSE_BF16 ? bits >> 16 : tc_float_to_half(value);
    memcpy(array->host + index * value_bytes(array), &bits, value_bytes(array));
}

test_array make_array(array_shape shape, test_random *random) {
    test_array made = {.shape = shape};
    made.bytes = shape.rows ? index_of(&made, shape.rows - 1, shape.width) * value_bytes(&made) : 0;
    made.host = test_allocate(made.bytes, 1);
    memset(made.host, 0xff, made.bytes);
    for (size_t row = 0; random && row < shape.rows; row++)
        for (size_t i = 0; i < shape.width; i++)
            draw_value(&made, index_of(&made, row, i), random);
    made.memory = upload(made.host, made.bytes);
    return made;
}

void free_array(test_array *array) {
    free(array->host);
    backend_free(array->memory);
}

void *address_of(const test_array *array) {
    return array->memory ? array->memory + array->shape.start * value_bytes(array) : NULL;
}

double value_at(const test_array *array, size_t row, size_t column) {
    uint32_t bits = bits_at(array, index_of(array, row, column));
    if (array->shape.format == TCSPARSE_FP16)
        return tc_half_to_float((uint16_t)bits);
    bits <<= array->shape.format == TCSPARSE_BF16 ? 16 : 0;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint64_t fetch_result(test_array *array) {
    free(array->host);
    array->host = download(array->memory, array->bytes);
    const array_shape *shape = &array->shape;
    uint32_t unwritten = shape->format == TCSPARSE_FP32 ? UINT32_MAX : UINT16_MAX;
    uint64_t digest = 0;
    for (size_t i = 0; i < array->bytes / value_bytes(array); i++) {
        bool in_row =
            i >= shape->start && (i - shape->start) % (shape->width + shape->gap) < shape->width;
        uint32_t bits = bits_at(array, i);
        REQUIRE((bits != unwritten) == in_row, "value %zu of a result has the bits %#x", i, bits);
        digest = in_row ? (digest ^ bits) * 0x100000001b3U : digest;
    }
    return digest;
}
