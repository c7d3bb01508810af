#include "tests/emulated/groups.h"

const test_group backend_groups[] = {{"staged", "staged", add_staged_tests},
                                     {"chunks", "chunks", add_chunk_tests},
                                     {"traffic", "traffic", add_traffic_tests},
                                     {"traffic", "powers of two", add_power_tests},
                                     {"traffic", "frames", add_frame_traffic_tests},
                                     {"traffic", "channels", add_channel_tests},
                                     {"traffic", "real filters", add_right_angle_tests},
                                     {"mixed", "cuts and relays", add_mixed_tests},
                                     {"fp32-pairs", "relays and clusters", add_fp32_pair_tests},
                                     {NULL, NULL, NULL}};
