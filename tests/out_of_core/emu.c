#include <stdlib.h>

#include "runtime/emulator/control.h"
#include "tests/out_of_core/trial.h"
#include "tests/support/samples.h"

void *buffer_allocate(size_t bytes) {
    return test_allocate(bytes, 1);
}

void buffer_free(void *buffer) {
    free(buffer);
}

void wait_for_kernels(void) {
}

tcfftResult trial_run(const trial *run, tcfftHandle plan, bool pinned,
                      const tcfftHostOptions *options) {
    tc_emu_control()->pins_host_memory = pinned;
    return options ? tcfftExecHostWithOptions(plan, run->in, run->out, run->direction, options)
                   : tcfftExecHost(plan, run->in, run->out, run->direction);
}

TEST(crosses_the_link_twice) {
    trial run = {PROBLEM(.n = {4096}, .memoryBudget = 30000), 16384, 1, .direction = TCFFT_FORWARD};
    trial_open(&run);
    tcfftHandle plan = trial_plan(&run, 2);
    tc_emu_reset();
    SUCCEEDS(trial_run(&run, plan, true, NULL));
    ck_assert_uint_eq(tc_emu_counts()->bytes_uploaded, 2 * run.bytes);
    ck_assert_uint_eq(tc_emu_counts()->bytes_downloaded, 2 * run.bytes);
    SUCCEEDS(tcfftDestroy(plan));
    trial_close(&run);
}

void add_backend_tests(Suite *suite) {
    TCase *tests = add_case(suite, "emulator", 0);
    add_file_tests(tests);
}
