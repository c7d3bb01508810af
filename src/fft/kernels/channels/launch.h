// What the host files of the family share.
#ifndef FFT_KERNELS_CHANNELS_LAUNCH_H
#define FFT_KERNELS_CHANNELS_LAUNCH_H

#include "fft/kernels/channels/kernel.h"

// ---- samples.c

// How kernels read a view of integers.
typedef struct {
    chan_kind kind;
    chan_decoder decoder;
    double unit;           // what that makes of one count
    double bound;          // on the magnitudes that it gives
    bool has_zero;         // whether some byte decodes to 0, and
    uint32_t zero;         // which
    bool alternates;       // with another signal
    int polarisation_axis; // the batch axis whose two signals alternate, or -1
    uint32_t taps;         // the blocks of n samples in a frame
} chan_samples;

// Returns false if they cannot.
bool chan_samples_of(const fft_view *view, const int64_t batch[FFT_BATCH_AXES],
                     chan_samples *samples);

// ---- tables.c

// The matrices of device/shape.h. The stages before the last take means, times `lift`.
tc_status chan_add_matrices(uint32_t n, double lift, fft_tables *tables, uint32_t *table);
// The factor by which the results then exceed the DFT's.
double chan_gain(uint32_t n, double lift);

// ---- launch.c

typedef struct {
    chan_arguments args;
    uint32_t matrices, window_amax; // tables
    int polarisation_axis;
    int64_t resident_blocks; // on the whole device
} chan_launch;

static inline const chan_kernel *chan_kernel_of(const fft_pass *pass) {
    return (const chan_kernel *)pass->kernel;
}

// Whether its blocks go on from one signal to the next.
static inline bool chan_takes_stretches(const chan_kernel *kernel) {
    return !kernel->is_bank && kernel->result == CHAN_POWER;
}

// With the shared memory that the window needs.
fft_kernel chan_kernel_for(const chan_kernel *kernel, const chan_samples *samples);
// That a block takes through one round.
int chan_frames_at_once(const chan_kernel *kernel, chan_kind kind);
// The frames of a block that stores their spectra.
int64_t chan_bank_share(int64_t signals, int64_t frames, uint32_t taps, int64_t resident_blocks);

// Returns the lift for a sum of so many terms, and sets the weights' headroom.
double chan_plan_range(const chan_samples *samples, uint32_t terms, int32_t *headroom);
// Fills in what follows from the launch's kernel and its samples.
void chan_begin_launch(fft_launch *launch, const chan_samples *samples,
                       const tc_device_limits *limits);
// Binds the tables, the output and the batch. Returns the signals, of which two that alternate
// count once.
int64_t chan_bind_batch(const fft_launch *launch, const fft_binding *call, chan_arguments *args);
// And then the caller's samples, with their window and their direction.
void chan_bind_samples(const fft_launch *launch, const fft_binding *call, chan_arguments *args);

tc_status chan_lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables);
tc_status chan_run(const fft_launch *launch, const fft_binding *call);

#endif
