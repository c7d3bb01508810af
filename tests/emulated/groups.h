// The groups of public tests that need the emulator's controls.
#ifndef TESTS_EMULATED_GROUPS_H
#define TESTS_EMULATED_GROUPS_H

#include "tests/support/suites.h"

void add_traffic_tests(TCase *tests);
void add_power_tests(TCase *tests);
void add_frame_traffic_tests(TCase *tests);
void add_channel_tests(TCase *tests);
void add_right_angle_tests(TCase *tests);
void add_staged_tests(TCase *tests);
void add_chunk_tests(TCase *tests);
void add_mixed_tests(TCase *tests);
void add_fp32_pair_tests(TCase *tests);

// Between these two, every plan is staged that can be.
void prefer_staging(void);
void stop_preferring(void);

#endif
