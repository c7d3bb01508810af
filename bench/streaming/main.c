// Times streamed FFTs and stencils. docs/streaming.md has the results and the method.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/fft/rows.h"
#include "bench/streaming/host.h"
#include "examples/support/fail.h"
#include "examples/support/processor.h"

static void bench_streamed_ffts(void) {
    bench_options options =
        parse_options(TCFFT_BENCH, 3, (char *[]){"tcfft-bench", "--list", "streamed", NULL});
    run_rows(&options);
}

static const struct {
    const char *name;
    void (*run)(void);
} parts[] = {{"fft", bench_streamed_ffts},
             {"in-core", bench_stencils_in_core},
             {"out-of-core", bench_stencils_out_of_core}};

enum { PARTS = sizeof parts / sizeof *parts };

int main(int count, char *words[]) {
    bool wanted[PARTS] = {false};
    for (int word = 1; word < count; word++) {
        int part = 0;
        while (part < PARTS && strcmp(words[word], parts[part].name) != 0)
            part++;
        if (part == PARTS)
            fail("there is no part called %s; name fft, in-core or out-of-core, or none for all",
                 words[word]);
        wanted[part] = true;
    }
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%s\n", processor_open());
    for (int part = 0; part < PARTS; part++)
        if (count == 1 || wanted[part])
            parts[part].run();
    return EXIT_SUCCESS;
}
