#include "tests/support/chip.h"

void chip_make_small(bool small) {
    (void)small;
}

void chip_shuffle(uint32_t seed) {
    (void)seed;
}

void chip_begin_call(void) {
}

void chip_end_call(void) {
}
