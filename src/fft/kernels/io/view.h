// A view says where a pass finds its values, and what happens to them on load or store.
#ifndef FFT_KERNELS_IO_VIEW_H
#define FFT_KERNELS_IO_VIEW_H

#include "fft/kernels/common/tables.h"
#include "fft/kernels/io/map.h"
#include "fft/problem/problem.h"

// The batch axes are the problem's three, and then the frames.
enum { FFT_FRAMES = FFT_MAX_RANK, FFT_BATCH_AXES };

typedef enum {
    FFT_NO_BUFFER,
    // The caller's.
    FFT_IN,
    FFT_OUT,
    FFT_TAPS,
    FFT_WINDOW,
    FFT_SECOND_IN,
    FFT_INPUT_GATE,
    FFT_OUTPUT_GATE,
    // The plan's own: its tables, and the spectrum of each axis' chirp.
    FFT_TABLES,
    FFT_CHIRP,
    // In the workspace, for a whole call.
    FFT_SPECTRUM = FFT_CHIRP + FFT_MAX_RANK, // of each channel's filter
    FFT_FILTER_AMAX,                         // of each channel's taps, or of the call's window
    // In the workspace, for one chunk of the batch at a time.
    FFT_COUNTERS, // a relay's
    FFT_AMAX,     // of each transform's input
    FFT_PRODUCT_AMAX,
    FFT_LOADED, // by a prologue
    FFT_ROWS,   // for an epilogue; or one input's spectra, of a product
    FFT_SUMS,   // frames that are yet to be added up
    FFT_STAGE,  // a child plan's data
    FFT_WORK,   // between the passes of one FFT
    FFT_BUFFERS
} fft_buffer;

static inline bool fft_holds_one_chunk(fft_buffer buffer) {
    return buffer >= FFT_COUNTERS;
}

// Distances are bytes.
typedef struct {
    fft_buffer buffer;
    int64_t address;
    fft_format format;
    fft_packing packing;
    int64_t imaginary; // from a point's first number to its second
    bool is_planar; // then a point is aligned only as a number is, even if its parts are neighbours
    bool is_two_sided;    // real, but all of its spectrum is wanted
    float offset;         // of integers
    float edge_weight;    // on DC and Nyquist; see fft_map.real_length
    bool keeps_imaginary; // of those, since another axis is part of the way through its FFT
    fft_map maps[FFT_MAX_RANK];
    int32_t x[FFT_MAX_RANK]; // the coordinates at which every index is 0
    int64_t batch[FFT_BATCH_AXES];
    int64_t hop;    // what a frame adds to the origin of axis 0, instead of a distance
    int64_t frames; // how many take that hop
    bool conjugates;
    bool preprocesses; // in FP32, on load: the M points come from M + 1 by a C2R's real step
    bool power, flags_overflow; // on store
    bool varies;                // each call sets the distances between signals

    // Only a prologue, an epilogue and a kernel that takes a whole task get to see these, or an
    // int8 output.
    bool is_polyphase; // the map's count is over its length, and index j adds to j mod length
    bool nibbles;      // as in fft_problem
    fft_buffer gate;   // which lies as the data does
    fft_bands bands;   // the map's values are summed to these, which then lie at its stride

    // Points are multiplied by exp(2 pi i sign u v / period), if the period is not 0.
    int64_t period;
    int sign;
    int32_t u, v;
    bool follows_direction;     // an inverse transform negates the sign
    bool conjugates_in_inverse; // so that one chirp's spectrum serves both directions

    // In the workspace, strides follow from the chunk and these; see fft_lay_out_view.
    int64_t pitch; // elements from row to row
    int innermost; // the batch axis that lies closer together than a row's elements, or -1
    int64_t rows;  // that it keeps of a signal's frames; 0 for one each
    int64_t slots; // transforms that take turns in it; 0 for the whole chunk
    // Along each batch axis, the rows that it has for one transform of the chunk; 0 for 1.
    int64_t parts[FFT_BATCH_AXES];
} fft_view;

// The windows' copies in the tables. The input's are at most 1, and `gain` restores them.
typedef struct {
    uint32_t tables[FFT_IO][FFT_MAX_RANK];
    double gain;
} fft_windows;

tc_status fft_copy_windows(const fft_problem *problem, fft_tables *tables, fft_windows *windows);
fft_view fft_caller_view(const fft_problem *problem, const fft_windows *windows, fft_io io);

// A row-major array with these lengths, laid out for one transform.
fft_view fft_dense_view(fft_buffer buffer, fft_format format, bool real, int rank,
                        const int64_t *lengths);
// The same values as `like` has in memory, and with its maps, as a dense FP32 array in the
// workspace. It has none of the other's options for numbers, and its frames do not overlap.
fft_view fft_fp32_view(fft_buffer buffer, const fft_view *like,
                       const int64_t chunk[FFT_BATCH_AXES]);
// Sets its strides for a chunk of that shape, and returns its bytes.
int64_t fft_lay_out_view(fft_view *view, const int64_t chunk[FFT_BATCH_AXES]);

// Whether it has an option that only a prologue, or an epilogue, and a few kernels know.
bool fft_view_needs_prologue(const fft_view *view);
bool fft_view_needs_epilogue(const fft_view *view);
// Whether strides say all: the load or the store has no option.
bool fft_view_is_plain(const fft_view *view);
// Both are, and both FP16 or both BF16.
bool fft_views_are_plain_halves(const fft_view views[FFT_IO]);
// Whether a store leaves results out, or weighs them.
bool fft_view_drops(const fft_view *view);
// The batch axis of at least `least` transforms that lies closer together than any axis, or -1.
int fft_nearest_batch_axis(const fft_view *view, const int64_t batch[FFT_BATCH_AXES],
                           int64_t least);
bool fft_view_has_window(const fft_view *view);
// The largest magnitude of an integer format's values, less their offset.
float fft_integer_bound(const fft_view *view);
// The e that brings that into [2^14, 2^15); 0 for other formats.
int fft_integer_exponent(const fft_view *view);
// At that scale, the mean of one count of a byte over so many points is still normal in FP16.
enum { FFT_MOST_BYTE_POINTS = 1 << 18 };
fft_phase fft_phase_of(const fft_view *view);

static inline int64_t fft_batch_size(const int64_t batch[FFT_BATCH_AXES]) {
    return batch[0] * batch[1] * batch[2] * batch[FFT_FRAMES];
}

static inline int64_t fft_parts(const fft_view *view, int axis) {
    return view->parts[axis] ? view->parts[axis] : 1;
}

static inline fft_map fft_identity_map(int64_t length) {
    return (fft_map){.extent = length, .length = (int32_t)length, .count = (int32_t)length};
}

static inline int fft_view_rank(const fft_view *view) {
    return view->maps[2].length ? 3 : view->maps[1].length ? 2 : view->maps[0].length > 0;
}

// Of one coordinate.
static inline int fft_element_bytes(const fft_view *view) {
    return FFT_FORMAT_BYTES(view->format) *
           (view->packing == FFT_COMPLEX && !view->nibbles ? 2 : 1);
}

// Whether values are neighbours along the first axis, and each may be accessed whole.
static inline bool fft_view_is_dense(const fft_view *view) {
    return !view->is_planar && view->maps[0].stride == fft_element_bytes(view) &&
           (view->packing == FFT_REAL || view->imaginary == FFT_FORMAT_BYTES(view->format));
}

#endif
