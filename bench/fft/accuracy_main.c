// tcfft-accuracy: the errors alone, on a GPU or on the emulator.
#include "bench/fft/rows.h"

int main(int argc, char **argv) {
    bench_options options = parse_options(TCFFT_ACCURACY, argc, argv);
    run_rows(&options);
    return 0;
}
