#include "tests/reference/job_model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/reference/dft.h"

// The index along each axis of a row-major `flat` one, and back.
static void split(test_shape shape, size_t flat, long long *index) {
    for (int axis = shape.rank - 1; axis > 0; axis--) {
        index[axis] = (long long)(flat % (size_t)shape.n[axis]);
        flat /= (size_t)shape.n[axis];
    }
    index[0] = (long long)flat;
}

static size_t joined(test_shape shape, const long long *index) {
    size_t flat = 0;
    for (int axis = 0; axis < shape.rank; axis++)
        flat = flat * (size_t)shape.n[axis] + (size_t)index[axis];
    return flat;
}

// Which of a transform's `length` indices a side has: `kept` of them, from `first` on and around.
typedef struct {
    long long length, kept, first;
    const float *window;
} axis_map;

// Lower ranks get slower axes of length 1.
typedef struct {
    axis_map plane, row, column;
} side_map;

static side_map map_side(const test_job *job, test_side side, test_shape shape) {
    const tcfftProblem *p = &job->problem;
    bool input = side == INPUT_SIDE;
    bool halved = p->type == (input ? TCFFT_C2R : TCFFT_R2C);
    axis_map axes[3] = {{1, 1, 0, NULL}, {1, 1, 0, NULL}, {1, 1, 0, NULL}};
    for (int axis = 0; axis < shape.rank; axis++) {
        long long length = shape.n[axis];
        long long first =
            input ? p->inputStart[axis] : job_mode_start(job, axis) + p->outputStart[axis];
        // Both shifts pair index i in memory with index i - n/2 of the transform.
        if (job_has(job, input ? TCFFT_IFFTSHIFT_INPUT : TCFFT_FFTSHIFT_OUTPUT) &&
            axis < shape.rank - halved)
            first = (first + length - length / 2) % length;
        axes[3 - shape.rank + axis] = (axis_map){length, job_kept_shape(job, side).n[axis], first,
                                                 (input ? p->inputWindow : p->outputWindow)[axis]};
    }
    return (side_map){axes[0], axes[1], axes[2]};
}

static long long place_of(const axis_map *axis, long long index) {
    index += axis->first;
    return index < axis->length ? index : index - axis->length;
}

static double window_at(const axis_map *axis, long long index) {
    return axis->window ? axis->window[index] : 1;
}

// For a row of the side, counted over the whole batch: where it starts among the transforms'
// values, and what the windows of the slower axes make of it.
static long long row_start(const side_map *map, long long row, double *factor) {
    long long plane = row / map->row.kept;
    long long transform = plane / map->plane.kept;
    row -= plane * map->row.kept;
    plane -= transform * map->plane.kept;
    *factor = window_at(&map->plane, plane) * window_at(&map->row, row);
    long long planes = transform * map->plane.length + place_of(&map->plane, plane);
    return (planes * map->row.length + place_of(&map->row, row)) * map->column.length;
}

static long long transforms_in(const test_job *job) {
    return job_batch(job) * job_frames_of(job).count;
}

// The sample that lies at `at`, wherever that is, or -1 for none.
static long long sample_index(const test_job *job, long long samples, long long at) {
    long long last = samples - 1;
    if (job_has(job, TCFFT_REFLECT_EDGES))
        at = at < 0 ? -at : at > last ? 2 * last - at : at;
    return at < 0 || at > last ? -1 : at;
}

// Each transform's input as complex values of `shape`. Doubling the bins of a half spectrum that
// stand for two makes the real part of its inverse the C2R transform.
static double complex *load(const test_job *job, const double complex *input, test_shape shape) {
    const tcfftProblem *p = &job->problem;
    side_map map = map_side(job, INPUT_SIDE, shape);
    job_frames frames = job_frames_of(job);
    bool cuts_frames = p->hop && !job_has(job, TCFFT_OVERLAP_ADD);
    double complex offset =
        value_of(p->inputOffset, job_is_real(job, INPUT_SIDE) ? 0 : p->inputOffset);
    long long doubled_below = p->type == TCFFT_C2R ? (map.column.length + 1) / 2 : 0;
    long long rows = transforms_in(job) * map.plane.kept * map.row.kept;
    double complex *loaded =
        test_allocate((size_t)transforms_in(job) * shape_points(shape), sizeof *loaded);
    for (long long row = 0; row < rows; row++) {
        double factor;
        double complex *to = loaded + row_start(&map, row, &factor);
        const double complex *from =
            input + (cuts_frames ? row / frames.count * p->signalLength : row * map.column.kept);
        long long first = cuts_frames ? frames.first + row % frames.count * p->hop : 0;
        for (long long i = 0; i < map.column.kept; i++) {
            long long at = cuts_frames ? sample_index(job, p->signalLength, first + i) : i;
            long long k = place_of(&map.column, i % map.column.length);
            double weight = factor * window_at(&map.column, i) * (k && k < doubled_below ? 2 : 1);
            to[k] += at < 0 ? 0 : weight * (from[at] - offset);
        }
    }
    return loaded;
}

// A correlation convolves with the conjugate taps in reverse: from the last one down to index 0 if
// linear, and from index 0 down and around if circular.
static double complex *filter_spectra(const test_job *job, const double complex *filter,
                                      test_shape shape, size_t channels) {
    test_shape taps = job_filter_shape(job);
    size_t count = shape_points(taps);
    bool correlates = job->problem.operation == TCFFT_CORRELATE;
    double complex *spectra = test_allocate(channels * shape_points(shape), sizeof *spectra);
    for (size_t i = 0; i < channels * count; i++) {
        long long index[3] = {0};
        split(taps, i % count, index);
        for (int axis = 0; axis < shape.rank && correlates; axis++)
            index[axis] = job->problem.mode == TCFFT_CIRCULAR
                              ? (shape.n[axis] - index[axis]) % shape.n[axis]
                              : taps.n[axis] - 1 - index[axis];
        spectra[i / count * shape_points(shape) + joined(shape, index)] =
            correlates ? conj(filter[i]) : filter[i];
    }
    reference_in_place(spectra, shape, (long long)channels, TCFFT_FORWARD);
    return spectra;
}

static void convolve(const test_job *job, const double complex *filter, test_shape shape,
                     double complex *data) {
    size_t points = shape_points(shape);
    size_t channels = job_filter_values(job) / shape_points(job_filter_shape(job));
    double complex *spectra = filter_spectra(job, filter, shape, channels);
    reference_in_place(data, shape, job_batch(job), TCFFT_FORWARD);
    for (size_t item = 0, items = (size_t)job_batch(job); item < items; item++) {
        const double complex *spectrum = spectra + item % channels * points;
        for (size_t i = 0; i < points; i++)
            data[item * points + i] *= spectrum[i] / (double)points;
    }
    reference_in_place(data, shape, job_batch(job), TCFFT_INVERSE);
    free(spectra);
}

// Scale, fftshift, crop, window and power, for each transform. Takes over `results`.
static double complex *store(const test_job *job, double complex *results, test_shape shape) {
    side_map map = map_side(job, OUTPUT_SIDE, shape);
    long long rows = transforms_in(job) * map.plane.kept * map.row.kept;
    bool is_power = job_has(job, TCFFT_POWER);
    bool is_real = job_is_real(job, OUTPUT_SIDE);
    // Without a shift no value moves to a later place, so the same array serves.
    double complex *stored = job_has(job, TCFFT_FFTSHIFT_OUTPUT)
                                 ? test_allocate((size_t)(rows * map.column.kept), sizeof *stored)
                                 : results;
    for (long long row = 0; row < rows; row++) {
        double factor;
        const double complex *from = results + row_start(&map, row, &factor);
        factor *= job->scale != 0 ? job->scale : 1;
        for (long long i = 0; i < map.column.kept; i++) {
            double complex value =
                factor * window_at(&map.column, i) * from[place_of(&map.column, i)];
            stored[row * map.column.kept + i] = is_power  ? squared_modulus(value)
                                                : is_real ? creal(value)
                                                          : value;
        }
    }
    if (stored != results)
        free(results);
    return stored;
}

// A sum over frames is an overlap-add with a hop of 0. Frees `stored`.
static double complex *add_up(const test_job *job, double complex *stored) {
    job_frames frames = job_frames_of(job);
    long long length = job_kept_shape(job, OUTPUT_SIDE).n[0];
    long long hop = job->problem.hop;
    if (job_has(job, TCFFT_SUM_FRAMES)) {
        frames = (job_frames){.count = frames.count, .signal_length = length};
        hop = 0;
    }
    size_t samples = (size_t)frames.signal_length;
    const float *window =
        job_has(job, TCFFT_DIVIDE_BY_WINDOW) ? job->problem.outputWindow[0] : NULL;
    double complex *sums = test_allocate((size_t)job_batch(job) * samples, sizeof *sums);
    double *weights = test_allocate(samples, sizeof *weights);
    for (long long t = 0; t < job_batch(job) * frames.count; t++)
        for (long long i = 0; i < length; i++) {
            long long at =
                sample_index(job, frames.signal_length, frames.first + t % frames.count * hop + i);
            if (at < 0)
                continue;
            sums[t / frames.count * frames.signal_length + at] += stored[t * length + i];
            if (window && t < frames.count)
                weights[at] += (double)window[i] * window[i];
        }
    for (size_t i = 0; i < (size_t)job_batch(job) * samples; i++)
        if (weights[i % samples] != 0)
            sums[i] /= weights[i % samples];
    free(weights);
    free(stored);
    return sums;
}

// Frees `power`.
static double complex *in_bands(const test_job *job, double complex *power) {
    const tcfftProblem *p = &job->problem;
    long long values = job_kept_shape(job, OUTPUT_SIDE).n[0];
    double complex *bands = test_allocate(job_values(job, OUTPUT_SIDE), sizeof *bands);
    for (long long i = 0; i < transforms_in(job) * p->bands; i++)
        for (long long k = 0; k < values; k++)
            if (p->bandWeights[i % p->bands * values + k] != 0)
                bands[i] += p->bandWeights[i % p->bands * values + k] *
                            creal(power[i / p->bands * values + k]);
    free(power);
    return bands;
}

static void multiply(double complex *values, const double complex *by, size_t count) {
    for (size_t i = 0; i < count && by; i++)
        values[i] *= conj(by[i]);
}

static double complex *transformed(const test_job *job, const double complex *input,
                                   const double complex *filter) {
    test_shape shape = job_shape(job);
    for (int axis = 0; axis < shape.rank && job->problem.mode != TCFFT_CIRCULAR; axis++)
        shape.n[axis] += job_filter_shape(job).n[axis] - 1;
    double complex *work = load(job, input, shape);
    if (job_filters(job))
        convolve(job, filter, shape, work);
    else
        reference_in_place(work, shape, transforms_in(job), job_direction(job));
    return store(job, work, shape);
}

void job_take_logarithm(const test_job *job, double complex *values) {
    double floor = job->problem.logFloor;
    for (size_t i = 0, count = floor != 0 ? job_values(job, OUTPUT_SIDE) : 0; i < count; i++)
        values[i] = log10(creal(values[i]) < floor ? floor : creal(values[i]));
}

double complex *job_model(const test_job *job, job_data data) {
    double complex *gated = NULL;
    if (data.operands[INPUT_GATE]) {
        size_t count = job_values(job, INPUT_SIDE);
        gated = memcpy(test_allocate(count, sizeof *gated), data.input, count * sizeof *gated);
        multiply(gated, data.operands[INPUT_GATE], count);
    }
    double complex *stored = transformed(job, gated ? gated : data.input, data.filter);
    free(gated);
    if (job_has(job, TCFFT_CROSS_SPECTRUM)) {
        double complex *other = transformed(job, data.operands[SECOND_INPUT], data.filter);
        multiply(stored, other,
                 (size_t)(transforms_in(job) * job_kept_shape(job, OUTPUT_SIDE).n[0]));
        free(other);
    }
    if (job_has(job, TCFFT_SUM_FRAMES | TCFFT_OVERLAP_ADD))
        return add_up(job, stored);
    stored = job->problem.bands ? in_bands(job, stored) : stored;
    job_take_logarithm(job, stored);
    multiply(stored, data.operands[OUTPUT_GATE], job_values(job, OUTPUT_SIDE));
    return stored;
}

// Along one axis, the index of the input that tap j brings to index m of the output; or -1.
static long long source_of(const test_job *job, int axis, long long m, long long j, long long taps,
                           long long start) {
    long long n = job->problem.n[axis];
    bool correlates = job->problem.operation == TCFFT_CORRELATE;
    if (job->problem.mode == TCFFT_CIRCULAR)
        return (m + (correlates ? j : n - j)) % n;
    long long i = m + start - (correlates ? taps - 1 - j : j);
    return i < 0 || i >= n ? -1 : i;
}

static double complex gate_at(job_data data, job_operand gate, size_t index) {
    return data.operands[gate] ? data.operands[gate][index] : 1;
}

double complex *job_gradient_model(const test_job *job, job_data data) {
    bool of_taps = job_has(job, TCFFT_FILTER_GRADIENT);
    bool correlates = job->problem.operation == TCFFT_CORRELATE;
    test_shape in = job_shape(job), out = job_kept_shape(job, OUTPUT_SIDE),
               taps = job_filter_shape(job);
    size_t tap_count = shape_points(taps), in_points = shape_points(in),
           out_points = shape_points(out);
    size_t channels = job_filter_values(job) / tap_count;
    long long starts[3] = {job_mode_start(job, 0), job_mode_start(job, 1), job_mode_start(job, 2)};
    double complex *gradient = test_allocate(
        of_taps ? job_filter_values(job) : job_values(job, INPUT_SIDE), sizeof *gradient);
    for (size_t y = 0, count = job_values(job, OUTPUT_SIDE); y < count; y++) {
        size_t item = y / out_points;
        double complex g = data.operands[SECOND_INPUT][y] * gate_at(data, OUTPUT_GATE, y) *
                           (job->scale != 0 ? job->scale : 1);
        long long m[3] = {0};
        split(out, y % out_points, m);
        for (size_t tap = 0; tap < tap_count; tap++) {
            long long index[3] = {0};
            split(taps, tap, index);
            bool exists = true;
            for (int axis = 0; axis < in.rank && axis < 3; axis++) {
                index[axis] =
                    source_of(job, axis, m[axis], index[axis], taps.n[axis], starts[axis]);
                exists &= index[axis] >= 0;
            }
            if (!exists)
                continue;
            size_t x = item * in_points + joined(in, index), h = item % channels * tap_count + tap;
            double complex term = g * gate_at(data, INPUT_GATE, x);
            if (of_taps)
                gradient[h] += correlates ? conj(term) * data.input[x] : term * conj(data.input[x]);
            else
                gradient[x] += term * (correlates ? data.filter[h] : conj(data.filter[h]));
        }
    }
    return gradient;
}
