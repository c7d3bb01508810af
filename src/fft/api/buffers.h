// Where a call's buffers may lie. Planning works the rules out, so that a call only compares.
#ifndef FFT_API_BUFFERS_H
#define FFT_API_BUFFERS_H

#include "fft/api/footprint.h"
#include "fft/exec.h"

typedef struct {
    int64_t whole; // bytes of one plane, with the planned batch
    int64_t slice; // bytes less for each step that the slowest batch axis loses
} fft_extent;

typedef struct {
    const char *why_not_in_place; // NULL if the plan can run in place
    int64_t transforms;
    int64_t slice_transforms; // in one step of the slowest batch axis
    size_t alignment[FFT_IO];
    size_t plane_bytes[FFT_IO]; // from one plane to the other; 0 with only one
    size_t filter_bytes;        // of one channel's; 0 without a filter
    size_t filter_alignment;
    int64_t filter_channels;
    size_t window_bytes;   // 0 unless each call brings one
    size_t spectrum_bytes; // 0 unless the filter can be prepared; planning sets it
    bool writes_taps;      // `out` is then their gradient
    int second_side;       // that a second input lies as; or -1 for none
    bool gated[FFT_IO], is_transposed;
    fft_extent out_of_place[FFT_IO];
    fft_extent in_place[FFT_IO];
    int period_count;
    fft_period periods[FFT_MAX_PERIODS];
} fft_buffer_rules;

fft_buffer_rules fft_buffer_rules_for(const fft_problem *problem, const char *why_not_in_place);

enum { FFT_MAX_OPERANDS = 6 };

// What a call reads besides its input, in the caller's words.
typedef struct {
    const char *name, *advice;
    const void *memory;
    int side; // that it lies as; or -1, and then it has
    size_t bytes, alignment;
} fft_operand_rule;

// Lists those that the call needs, and returns their count.
int fft_list_operands(const fft_buffer_rules *rules, const fft_call *call,
                      fft_operand_rule operands[FFT_MAX_OPERANDS]);

// A count that the caller gave in the options.
tc_status fft_check_batch(const fft_buffer_rules *rules, long long batch);
// These two are for a call whose batch is valid and not empty. The first covers all of its memory
// but the work area.
tc_status fft_check_buffers(const fft_buffer_rules *rules, const fft_call *call);
tc_status fft_check_work_area_apart(const fft_buffer_rules *rules, const fft_call *call,
                                    size_t work_bytes);

#endif
