// tcfft-bench: tcFFT beside cuFFT and a copy, in one run.
#include "bench/fft/planning.h"
#include "bench/fft/rows.h"

int main(int argc, char **argv) {
    bench_options options = parse_options(TCFFT_BENCH, argc, argv);
    if (options.measure == PLANNING)
        measure_planning(&options);
    else
        run_rows(&options);
    return 0;
}
