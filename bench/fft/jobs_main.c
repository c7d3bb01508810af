// tcfft-jobs: tcfft-bench, with the jobs' own columns.
#include "bench/fft/rows.h"

int main(int argc, char **argv) {
    bench_options options = parse_options(TCFFT_JOBS, argc, argv);
    run_rows(&options);
    return 0;
}
