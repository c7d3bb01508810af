// The command line, which is the same for every program.
#ifndef BENCH_FFT_OPTIONS_H
#define BENCH_FFT_OPTIONS_H

#include "bench/fft/lists.h"

typedef enum { TCFFT_BENCH, TCFFT_JOBS, TCFFT_ACCURACY } bench_program;
typedef enum { THROUGHPUT, LATENCY, PLANNING, JOBS, ACCURACY } measurement;
typedef enum { PEERS_EVERYWHERE, PEERS_ON_STANDARD_SHAPES, PEERS_FUSED, PEERS_NOWHERE } peer_choice;

typedef struct {
    measurement measure;
    row_list list; // filtered, not empty, and each with its batch
    peer_choice peers;
    int samples;
    bool in_place;
    bool describe;
    bool csv_on_stdout;
    const char *csv_path;
} bench_options;

// Ends the program on --help, --names or a bad argument.
bench_options parse_options(bench_program program, int argc, char **argv);

// Never PEERS_ON_STANDARD_SHAPES, which it resolves for that row.
peer_choice peers_of_row(const bench_options *options, const bench_row *row);

#endif
