#include "sparse/box.h"

// The top bit stays clear, so that no key is near those that pad the array.
enum { MAX_KEY_BITS = 63, MARGIN = 4 };

static int bits_for(uint32_t span) {
    return span ? 32 - __builtin_clz(span) : 0;
}

// Returns the length of a key.
static int place_fields(sparse_box *box) {
    int used = 0;
    for (int axis = SPARSE_Z; axis >= 0; axis--) {
        int bits = bits_for(box->span[axis]);
        box->shift[axis] = (uint32_t)used;
        box->mask[axis] = (uint32_t)((1ULL << bits) - 1);
        used += bits;
    }
    return used;
}

// With a margin, adding a small offset to a key never carries into the next field. A box whose
// keys have no room for one goes without.
static void add_margin(sparse_box *box) {
    sparse_box wider = *box;
    wider.margin = MARGIN;
    for (int axis = SPARSE_X; axis < SPARSE_AXES; axis++) {
        if (box->span[axis] > UINT32_MAX - 2 * MARGIN)
            return;
        wider.low[axis] -= MARGIN;
        wider.span[axis] += 2 * MARGIN;
    }
    if (place_fields(&wider) <= MAX_KEY_BITS)
        *box = wider;
}

// For a box that has only its low corner and its spans.
static tc_status fit_keys(sparse_box *box) {
    box->margin = 0;
    int bits = place_fields(box);
    if (bits > MAX_KEY_BITS)
        return TC_FAIL(SPARSE_RANGE_TOO_WIDE,
                       "the coordinates span %llu x %llu x %llu voxels and %llu batch indices, "
                       "which needs keys of %d bits, and the limit is %d; use larger voxels, or "
                       "split the cloud",
                       box->span[SPARSE_X] + 1ULL, box->span[SPARSE_Y] + 1ULL,
                       box->span[SPARSE_Z] + 1ULL, box->span[SPARSE_BATCH] + 1ULL, bits,
                       MAX_KEY_BITS);
    add_margin(box);
    return TC_OK;
}

tc_status sparse_box_around(const sparse_extremes *extremes, sparse_box *box) {
    for (int axis = 0; axis < SPARSE_AXES; axis++) {
        uint32_t low = ~extremes->not_low[axis];
        box->low[axis] = (int64_t)low + INT32_MIN;
        box->span[axis] = extremes->high[axis] - low;
    }
    return fit_keys(box);
}

static int64_t floor_div(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

// An input c feeds o = (c + padding - i * dilation) / stride wherever that is whole.
static void list_indices(const sparse_window *window, int axis, sparse_coarsening *rule) {
    rule->indices = (uint32_t)window->kernel[axis];
    rule->choices = 0;
    for (uint32_t i = 0; i < rule->indices; i++) {
        uint32_t distance = i * (uint32_t)window->dilation[axis];
        rule->place[i] = distance % rule->stride;
        rule->back[i] = distance / rule->stride;
        rule->choices += rule->place[i] == 0; // no other place has more
    }
}

static tc_status coarsen_axis(const sparse_window *window, int axis,
                              sparse_coarsen_arguments *job) {
    const sparse_box *fine = &job->fine.box;
    bool grows = window->flags & TCSPARSE_GROW;
    int64_t stride = window->stride[axis];
    int64_t margin = axis == SPARSE_BATCH ? 0 : fine->margin;
    int64_t first = fine->low[axis] + margin +
                    (grows ? window->padding[axis] : sparse_window_cell_shift(window, axis));
    int64_t cell = floor_div(first, stride);
    sparse_coarsening *rule = &job->axes[axis];
    *rule = (sparse_coarsening){
        .stride = (uint32_t)stride, .remainder = (uint32_t)(first - cell * stride), .choices = 1};
    if (grows)
        list_indices(window, axis, rule);

    int64_t low = grows ? -floor_div(sparse_window_span(window, axis) - first, stride) : cell;
    int64_t high = floor_div(first + fine->span[axis] - 2 * margin, stride);
    if (window->output_shape[axis]) {
        low = low < 0 ? 0 : low;
        high = high < window->output_shape[axis] ? high : window->output_shape[axis] - 1;
    }
    if (low > high) {
        rule->choices = 0;
        low = high = 0;
    }
    if (low < INT32_MIN || high > INT32_MAX)
        return TC_FAIL(SPARSE_RANGE_TOO_WIDE,
                       "the output sites would reach from %lld to %lld, which int32 does not hold",
                       (long long)low, (long long)high);
    rule->lift = cell - low;
    job->coarse.box.low[axis] = low;
    job->coarse.box.span[axis] = (uint32_t)(high - low);
    return TC_OK;
}

tc_status sparse_box_coarsen(const sparse_window *window, sparse_coarsen_arguments *job) {
    for (int axis = 0; axis < SPARSE_AXES; axis++)
        TC_TRY(coarsen_axis(window, axis, job));
    return fit_keys(&job->coarse.box);
}

int sparse_box_key_bits(const sparse_box *box) {
    int bits = (int)box->shift[SPARSE_BATCH] + bits_for(box->span[SPARSE_BATCH]);
    return bits ? bits : 1;
}

int32_t sparse_box_coord(const sparse_box *box, uint64_t key, int axis) {
    return (int32_t)(box->low[axis] + (int64_t)(key >> box->shift[axis] & box->mask[axis]));
}
