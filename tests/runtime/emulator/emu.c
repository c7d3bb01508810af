#include "tests/runtime/emulator/emu.h"

#include "tests/support/single_case.h"

typedef struct {
    small_kernel *body;
    uint32_t *scratch;
} small_arguments;

static void call_body(const small_arguments *arguments) {
    arguments->body(arguments->scratch);
}

TC_KERNEL(small, call_body, small_arguments, SMALL_THREADS, 1)

tc_kernel small_kernel_description(int cluster_blocks) {
    return (tc_kernel){"small",        &small_code,        SMALL_THREADS,
                       cluster_blocks, SMALL_SHARED_BYTES, sizeof(small_arguments)};
}

tc_status run_small(small_kernel *body, uint32_t blocks, int cluster_blocks, uint32_t *scratch) {
    tc_kernel kernel = small_kernel_description(cluster_blocks);
    tc_device device;
    tc_function function;
    small_arguments arguments = {.body = body};
    arguments.scratch = scratch;
    TC_TRY(tc_device_open(&device));
    TC_TRY(tc_device_load(&device, &kernel, &function));
    return tc_device_launch(&device, &function, blocks, &arguments, NULL, false);
}

void choose_schedule(int number) {
    tc_emu_controls *controls = tc_emu_control();
    controls->block_order = (tc_emu_order)(number % 3);
    controls->warp_order = (tc_emu_order)(number / 3 % 3);
    controls->interleaving = (tc_emu_interleaving)(number / 9 % 3);
    controls->resident_clusters = number / 27;
    controls->seed = (uint32_t)number;
}

int main(void) {
    TCase *tests = tcase_create("emulator");
    tcase_set_timeout(tests, 120);
    tcase_add_checked_fixture(tests, tc_emu_reset, NULL);
    add_half_tests(tests);
    add_primitive_tests(tests);
    add_fault_tests(tests);
    add_race_tests(tests);
    add_counter_tests(tests);
    add_control_tests(tests);
    add_handle_table_tests(tests);
    return run_single_case("device", tests);
}
