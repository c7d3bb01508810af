#include "tests/support/arrays.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/suites.h"

static job_side filter_side(const test_job *job) {
    long long element = job_is_real(job, INPUT_SIDE) ? 1 : 2;
    size_t values = job_filter_values(job);
    return (job_side){.format = job->problem.filterFormat,
                      .is_real = element == 1,
                      .count = 1,
                      .length = {(long long)values},
                      .stride = {element},
                      .element = element,
                      .imaginary = element - 1,
                      .values = values,
                      .extent = values * (size_t)element};
}

static test_buffer buffer_for(const test_job *job, job_side side, int offset) {
    size_t bytes = format_bytes(side.format);
    return buffer_create_at(side.extent * bytes, (size_t)(offset * side.element) * bytes,
                            !job->unguarded);
}

job_arrays arrays_create(const test_job *job) {
    job_side in = job_side_of(job, INPUT_SIDE);
    job_side out = job_side_of(job, OUTPUT_SIDE);
    job_arrays made = {.job = *job};
    made.in = buffer_for(job, job->in_place && in.is_real ? out : in, job->offset[INPUT_SIDE]);
    made.out = job->in_place ? made.in : buffer_for(job, out, job->offset[OUTPUT_SIDE]);
    if (job_filters(job))
        made.filter = buffer_for(job, filter_side(job), job->offset[OUTPUT_SIDE]);
    return made;
}

job_arrays arrays_with_noise(const test_job *job, uint64_t seed) {
    job_arrays made = arrays_create(job);
    arrays_write_noise(&made, seed);
    return made;
}

void arrays_destroy(const job_arrays *arrays) {
    const test_job *job = &arrays->job;
    free(arrays->in_image);
    free(arrays->filter_image);
    const char *overrun = buffer_release(arrays->filter) ? NULL : "filter";
    overrun = buffer_release(arrays->in) ? overrun : "input";
    overrun = job->in_place || buffer_release(arrays->out) ? overrun : "output";
    REQUIRE(!overrun, "%s: a write fell outside the %s", job_name(job), overrun);
}

// Returns the buffer's new image.
static char *scatter(job_side side, const double complex *values, test_buffer buffer) {
    char *image = memset(test_allocate(buffer.bytes, 1), UNWRITTEN_BYTE, buffer.bytes);
    side_scatter(side, values, image);
    buffer_write(buffer, image);
    return image;
}

void arrays_write(job_arrays *arrays, job_data data) {
    free(arrays->in_image);
    free(arrays->filter_image);
    arrays->in_image = scatter(job_side_of(&arrays->job, INPUT_SIDE), data.input, arrays->in);
    if (job_filters(&arrays->job))
        arrays->filter_image = scatter(filter_side(&arrays->job), data.filter, arrays->filter);
}

void arrays_write_noise(job_arrays *arrays, uint64_t seed) {
    job_data data = job_noise(&arrays->job, 1, seed);
    arrays_write(arrays, data);
    arrays->seed = seed;
    job_data_free(data);
}

static void erase(char *image, size_t bytes, size_t at, size_t step, size_t count) {
    if (step == 1)
        memset(image + at * bytes, UNWRITTEN_BYTE, count * bytes);
    for (size_t i = 0; i < count && step != 1; i++)
        memset(image + (at + i * step) * bytes, UNWRITTEN_BYTE, bytes);
}

static void erase_side(job_side side, char *image) {
    size_t bytes = format_bytes(side.format);
    size_t length = (size_t)side.length[side.count - 1];
    size_t step = (size_t)side.stride[side.count - 1];
    size_t imaginary = (size_t)side.imaginary;
    for (size_t row = 0; row < side.values; row += length) {
        size_t start = job_position(&side, row);
        if (step == 2 && imaginary == 1) {
            erase(image, bytes, start, 1, 2 * length);
        } else {
            erase(image, bytes, start, step, length);
            erase(image, bytes, start + imaginary, step, length);
        }
    }
}

double complex *arrays_read_output(const job_arrays *arrays) {
    const test_job *job = &arrays->job;
    double complex *output = test_allocate(job_values(job, OUTPUT_SIDE), sizeof *output);
    char *image = buffer_read(arrays->out);
    side_gather(job_side_of(job, OUTPUT_SIDE), image, output);
    erase_side(job_side_of(job, OUTPUT_SIDE), image);
    if (job->in_place) // the padding of real rows may be written
        erase_side(job_side_of(job, INPUT_SIDE), image);
    REQUIRE(image_is_unwritten(image, arrays->out.bytes), "%s: a gap in the output was written",
            job_name(job));
    free(image);
    return output;
}

double complex *arrays_result(const job_arrays *arrays) {
    const test_job *job = &arrays->job;
    REQUIRE(job->in_place || buffer_equals(arrays->in, arrays->in_image),
            "%s: the input was written", job_name(job));
    REQUIRE(buffer_equals(arrays->filter, arrays->filter_image), "%s: the filter was written",
            job_name(job));
    return arrays_read_output(arrays);
}
