#include "tests/support/arrays.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/suites.h"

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
        made.filter = buffer_for(job, job_filter_side(job), job->offset[OUTPUT_SIDE]);
    for (job_operand operand = INPUT_GATE; operand < OPERANDS; operand++) {
        test_side side = job_operand_side(job, operand);
        if (job_has_operand(job, operand))
            made.operands[operand] =
                buffer_for(job, side == INPUT_SIDE ? in : out, job->offset[!side]);
    }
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
    for (job_operand operand = INPUT_GATE; operand < OPERANDS; operand++) {
        free(arrays->operand_images[operand]);
        overrun = buffer_release(arrays->operands[operand]) ? overrun : "operand";
    }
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
    const test_job *job = &arrays->job;
    free(arrays->in_image);
    free(arrays->filter_image);
    if (!job_has(job, TCFFT_DATA_GRADIENT))
        arrays->in_image = scatter(job_side_of(job, INPUT_SIDE), data.input, arrays->in);
    if (job_filters(job) && !job_has(job, TCFFT_FILTER_GRADIENT))
        arrays->filter_image = scatter(job_filter_side(job), data.filter, arrays->filter);
    for (job_operand operand = INPUT_GATE; operand < OPERANDS; operand++) {
        free(arrays->operand_images[operand]);
        if (job_has_operand(job, operand))
            arrays->operand_images[operand] =
                scatter(job_side_of(job, job_operand_side(job, operand)), data.operands[operand],
                        arrays->operands[operand]);
    }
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

static double complex *read_side(const test_job *job, job_side side, test_buffer buffer) {
    double complex *output = test_allocate(side.values, sizeof *output);
    char *image = buffer_read(buffer);
    side_gather(side, image, output);
    erase_side(side, image);
    if (job->in_place) // the padding of real rows may be written
        erase_side(job_side_of(job, INPUT_SIDE), image);
    REQUIRE(image_is_unwritten(image, buffer.bytes), "%s: a gap in the output was written",
            job_name(job));
    free(image);
    return output;
}

double complex *arrays_read_output(const job_arrays *arrays) {
    return read_side(&arrays->job, job_side_of(&arrays->job, OUTPUT_SIDE), arrays->out);
}

double complex *arrays_result(const job_arrays *arrays) {
    const test_job *job = &arrays->job;
    bool of_data = job_has(job, TCFFT_DATA_GRADIENT), of_taps = job_has(job, TCFFT_FILTER_GRADIENT);
    REQUIRE(job->in_place || of_data || buffer_equals(arrays->in, arrays->in_image),
            "%s: the input was written", job_name(job));
    REQUIRE(of_taps || buffer_equals(arrays->filter, arrays->filter_image),
            "%s: the filter was written", job_name(job));
    for (job_operand operand = INPUT_GATE; operand < OPERANDS; operand++)
        REQUIRE(buffer_equals(arrays->operands[operand], arrays->operand_images[operand]),
                "%s: an operand was written", job_name(job));
    return of_data   ? read_side(job, job_side_of(job, INPUT_SIDE), arrays->in)
           : of_taps ? read_side(job, job_filter_side(job), arrays->filter)
                     : arrays_read_output(arrays);
}
