#include "tests/reference/job_data.h"

#include <math.h>
#include <stdlib.h>

#include "tests/reference/random.h"

static double complex *noise(tcfftFormat format, bool is_real, size_t count, double centre,
                             double amplitude, test_random *random) {
    double complex *values = test_allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        double real = centre + amplitude * random_uniform(random);
        double imaginary = is_real ? 0 : centre + amplitude * random_uniform(random);
        values[i] = value_rounded(format, value_of(real, imaginary));
    }
    return values;
}

job_data job_noise(const test_job *job, double amplitude, uint64_t seed) {
    job_side in = job_side_of(job, INPUT_SIDE);
    double centre = job->problem.inputOffset;
    if (format_is_integer(in.format)) {
        double span = in.format == TCFFT_INT16 ? 65536 : in.format == TCFFT_INT4 ? 16 : 256;
        double least = in.format == TCFFT_UINT8 ? 0 : -span / 2;
        amplitude = fmin(centre - least, least + span - 1 - centre);
    }
    test_random random = {seed};
    job_data data = {.input = noise(in.format, in.is_real, in.values, centre, amplitude, &random)};
    data.filter =
        noise(job->problem.filterFormat, in.is_real, job_filter_values(job), 0, 1, &random);
    for (job_operand operand = INPUT_GATE; operand < OPERANDS; operand++) {
        job_side side = job_side_of(job, job_operand_side(job, operand));
        bool is_data = job_has(job, TCFFT_CROSS_SPECTRUM);
        if (job_has_operand(job, operand))
            data.operands[operand] = noise(side.format, side.is_real, side.values,
                                           is_data ? centre : 0, is_data ? amplitude : 1, &random);
    }
    return data;
}

job_data job_constant(const test_job *job, double complex value) {
    job_side in = job_side_of(job, INPUT_SIDE);
    job_data data = job_noise(job, 0, 1);
    for (size_t i = 0; i < in.values; i++)
        data.input[i] = value_rounded(in.format, in.is_real ? creal(value) : value);
    return data;
}

void job_data_free(job_data data) {
    free(data.input);
    free(data.filter);
    for (job_operand operand = INPUT_GATE; operand < OPERANDS; operand++)
        free(data.operands[operand]);
}

void side_scatter(job_side side, const double complex *values, void *numbers) {
    size_t length = (size_t)side.length[side.count - 1];
    size_t step = (size_t)side.stride[side.count - 1];
    for (size_t row = 0; row < side.values; row += length)
        for (size_t i = row, at = job_position(&side, row); i < row + length; i++, at += step) {
            if (side.format == TCFFT_INT4) {
                ((uint8_t *)numbers)[at] =
                    (uint8_t)(16 * lrint(creal(values[i])) + (lrint(cimag(values[i])) & 15));
                continue;
            }
            number_store(side.format, numbers, at, creal(values[i]));
            if (!side.is_real)
                number_store(side.format, numbers, at + (size_t)side.imaginary, cimag(values[i]));
        }
}

void side_gather(job_side side, const void *numbers, double complex *values) {
    size_t length = (size_t)side.length[side.count - 1];
    size_t step = (size_t)side.stride[side.count - 1];
    size_t imaginary = (size_t)side.imaginary;
    for (size_t row = 0; row < side.values; row += length)
        for (size_t i = row, at = job_position(&side, row); i < row + length; i++, at += step) {
            double first = number_load(side.format, numbers, at);
            if (side.format == TCFFT_INT4)
                values[i] = value_of(((int)first / 16 ^ 8) - 8, ((int)first % 16 ^ 8) - 8);
            else
                values[i] = value_of(
                    first, side.is_real ? 0 : number_load(side.format, numbers, at + imaginary));
        }
}
