// What the planner and the executor know of a kernel family. plan/families.c lists them.
#ifndef FFT_KERNELS_FAMILY_H
#define FFT_KERNELS_FAMILY_H

#include <stdio.h>
#include <string.h>

#include "fft/kernels/io/operand.h"
#include "fft/kernels/task.h"
#include "runtime/code.h"
#include "runtime/device.h"

typedef struct fft_family fft_family;

// How an entry of the registry starts. Its family knows what follows.
typedef struct fft_kernel {
    tc_kernel code;
    const fft_family *family;
    int resident_threads; // that its registers allow on a multiprocessor
} fft_kernel;

// The generated kernels of this build. The generator writes the table.
extern const fft_kernel *const fft_kernels[];
extern const int fft_kernel_count;

// Declares a kernel that is not generated, but written in the file <name>.c.
#define FFT_WRITTEN_KERNEL(name, threads, shared_bytes, arguments, resident_threads) \
    TC_DECLARE_KERNEL(name);                                                         \
    static const fft_kernel name = {                                                 \
        {#name, TC_KERNEL_CODE(name), threads, 1, shared_bytes, sizeof(arguments)},  \
        NULL,                                                                        \
        resident_threads}

// ---- Planning

enum { FFT_WORKSPACE_BUDGET = 64 << 20 }; // bytes that a chunk may take

// What one pass of a Cooley-Tukey factorization transforms.
typedef struct {
    int64_t factors[FFT_MAX_RANK]; // 0 on the axes that it leaves alone
    const fft_family *family;
    const fft_kernel *kernel; // as in fft_pass
    int64_t slots;            // as in fft_view, if the next pass shares its launch
    int cluster_blocks;       // or if they meet in a cluster of so many
    int summing_blocks;       // on a multiprocessor, if a block can sum the power of frames
    int summing_frames;       // such a block's frames are a multiple of this
    bool sums_stretches;      // and may be those of several signals, end to end
    bool postprocesses;       // it can end an R2C by itself
    bool keeps_exponent;      // a transform's, from the first pass to the last
    bool needs_amax;          // for that, which a pass of its own then finds
    bool is_columns;          // its neighbours in memory are different transforms
} fft_tile;

// An unfinished factorization. It goes from the fastest axis up, and takes an axis' factors from
// the highest digit of the time down.
typedef struct fft_progress {
    const fft_task *task;
    const tc_device_limits *limits;
    const fft_kernel *only; // unless NULL, a test wants this one whatever it costs
    int64_t left[FFT_MAX_RANK];
    int axis; // the fastest that is not done
    int pass_count;
    double points;    // of the whole task
    double cost_left; // a dearer offer cannot win
    // Tries one launch of `count` tiles, which will cost at least `cost`.
    void (*take)(struct fft_progress *progress, const fft_tile *tiles, int count, double cost);
} fft_progress;

static inline bool fft_may_offer(const fft_progress *at, const fft_kernel *kernel) {
    return (!at->only || at->only == kernel) &&
           kernel->code.shared_bytes <= at->limits->shared_per_block &&
           kernel->code.cluster_blocks <= at->limits->cluster_blocks;
}

// One kernel, with what of its arguments is too dear to work out for each call.
typedef struct {
    int pass_count;
    fft_pass passes[2]; // the second only in a relay, or in a cluster of the FP32 family
    char texts[2][112]; // what tcfftDescribe says of each
    void *state;        // the family's own
    fft_kernel kernel;
    tc_function function;     // once it is loaded
    size_t counter_bytes;     // that it needs in FFT_COUNTERS
    size_t spectrum_bytes;    // of each channel's, if it makes or uses one
    size_t amax_bytes;        // of each channel's in FFT_FILTER_AMAX, if it writes or reads them
    uint64_t spectrum_layout; // equal in the launches that make and use one
    int64_t frames_at_once;   // if it sums power, its share is a multiple of this
} fft_launch;

// Appends to the text in an array, as far as that has room.
#define FFT_APPEND(text, ...) \
    (void)snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

// ---- Running

// What a call and a chunk of its batch bring to a launch.
typedef struct {
    const tc_device *device;
    const tc_function *function; // as it fits on the stream
    void *stream;
    bool is_followed; // by another launch of ours, which may then start early
    uint8_t *buffers[FFT_BUFFERS];
    int64_t first[FFT_BATCH_AXES], length[FFT_BATCH_AXES];
    double scale;
    bool inverse;
    uint32_t *overflow_flag;
    const fft_problem *shortened; // as in fft_call
    int64_t share, rows;          // with that, they replace fft_pass.share and fft_view.rows
} fft_binding;

struct fft_family {
    // Calls `take` for each way in which it could go on. NULL in a family that has no butterflies.
    void (*offer)(fft_progress *progress);
    // What the launch for a chunk costs (see cost.h), or INFINITY if it cannot do it. A relay's
    // second pass follows the first. It may note the kernel that it would take.
    double (*cost)(fft_pass *pass, const tc_device_limits *limits);
    // Fills in what the launch has besides its passes. Its state starts as zeros.
    tc_status (*lower)(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables);
    size_t state_bytes;
    // Binds the call's pointers, and launches. It must not allocate or wait.
    tc_status (*run)(const fft_launch *launch, const fft_binding *call);
    // The same for a task of rank 1 that one tile does as it stands, with every option of its
    // views. It is asked before any solver has rewritten the task. NULL in most families.
    void (*offer_whole)(fft_progress *progress);
    bool needs_tables; // which bars it from plain powers of two; see fft_may_use
    bool is_fallback; // it does a pass that it offered only if no other family of its precision can
    bool has_real_factor; // as in fft_task
    bool is_single;       // its arithmetic is FP32, and so is what lies between its passes
    bool ends_sums;       // it can store a signal's only row of summed power as the call's result
    bool scales_window;   // its kernels find the amax of a call's window themselves
};

// Where the chunk starts in a buffer with these batch strides.
static inline uint8_t *fft_chunk_start(const fft_binding *call, fft_buffer buffer,
                                       const int64_t steps[FFT_BATCH_AXES]) {
    uint8_t *start = call->buffers[buffer];
    for (int axis = 0; axis < FFT_BATCH_AXES && !fft_holds_one_chunk(buffer); axis++)
        start += call->first[axis] * steps[axis];
    return start;
}

// Gives a view's phase and conjugation the call's direction.
static inline void fft_bind_direction(const fft_view *view, const fft_binding *call,
                                      fft_phase *phase, float *conjugation) {
    phase->sign *= call->inverse && view->follows_direction ? -1.0F : 1.0F;
    *conjugation =
        view->conjugates != (call->inverse && view->conjugates_in_inverse) ? -1.0F : 1.0F;
}

static inline const float *fft_window_at(const fft_binding *call, uint32_t table) {
    return table == FFT_WINDOW_OF_CALL ? (const float *)call->buffers[FFT_WINDOW]
           : table                     ? (const float *)(call->buffers[FFT_TABLES] + table)
                                       : NULL;
}

// The distance between signals along a batch axis, in a call that brings its own length.
int64_t fft_step_in_call(const fft_view *view, fft_io io, int axis, int64_t planned,
                         const fft_binding *call);
// The view with the distances and the signal's length of a call that brings its own.
fft_view fft_view_in_call(const fft_view *view, fft_io io, const fft_binding *call);
// For a kernel that loads or stores through kernels/io.
fft_operand fft_operand_of(const fft_view *view, int rank, const fft_binding *call);

static inline tc_status fft_start(const fft_binding *call, int64_t blocks, const void *arguments) {
    return tc_device_launch(call->device, call->function, (uint32_t)blocks, arguments, call->stream,
                            call->is_followed);
}

#define FFT_TOO_MANY_TILES()                                                                    \
    TC_FAIL(TC_INVALID_SIZE, "a batch of so many such transforms passes the limit of 2^31 - 1 " \
                             "tiles in one launch; split the batch")

#endif
