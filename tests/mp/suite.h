// What the tests of libtcfft_mp share. Every rank runs every test.
#ifndef TESTS_MP_SUITE_H
#define TESTS_MP_SUITE_H

#include <stdbool.h>

#include "tcfft_mp.h"
#include "tests/support/checks.h"

extern int own_rank, ranks;
extern bool over_nccl;

// A rank that went on to the next test alone would hang the others.
_Noreturn void fail_all(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define EXPECT(condition, ...) ((condition) ? (void)0 : fail_all(__FILE__, __LINE__, __VA_ARGS__))
#define MP_OK(call) EXPECT((call) == TCFFT_SUCCESS, "%s", tcfftMpGetLastErrorMessage())

// The run's transport: NCCL on a communicator that the tests keep, or either way of MPI's.
tcfftMpOptions with_transport(tcfftMpOptions options, bool through_host);
tcfftMpInfo info_of(tcfftMpHandle plan);

// emu.c or gpu.c
void open_backend(void);
tcfftMpNcclComm shared_nccl(void);
void close_backend(void);

void add_backend_tests(TCase *tests);
void add_draw_tests(TCase *tests);
void add_range_tests(TCase *tests);
void add_traffic_tests(TCase *tests);
void add_failure_tests(TCase *tests);
void add_large_tests(TCase *tests);

#endif
