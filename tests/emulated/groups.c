#include "tests/emulated/groups.h"

const test_group backend_groups[] = {{"portions", "portions", add_portion_tests},
                                     {"traffic", "traffic", add_traffic_tests},
                                     {NULL, NULL, NULL}};
