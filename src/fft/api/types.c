#include "fft/api/types.h"

enum { LAST_CUDA_DATA_TYPE = 33 }; // of CUDA 13

#define TRANSFORM_TYPES "TCFFT_C2C, TCFFT_R2C or TCFFT_C2R"
#define FLOAT_FORMATS "TCFFT_FP16, TCFFT_BF16 or TCFFT_FP32"
#define DATA_TYPES "TCFFT_C_16F, TCFFT_C_16BF, TCFFT_C_32F or a real form of one"

static const fft_format formats[] = {
    [TCFFT_FP16] = FFT_FP16, [TCFFT_BF16] = FFT_BF16,   [TCFFT_FP32] = FFT_FP32,
    [TCFFT_INT8] = FFT_INT8, [TCFFT_UINT8] = FFT_UINT8, [TCFFT_INT16] = FFT_INT16,
    [TCFFT_INT4] = FFT_INT8};

const char *fft_format_name(fft_format format) {
    static const char *const names[] = {FFT_FORMAT_NAMES};
    return names[format];
}

const char *fft_double_type_name(int type) {
    return type == 0x69 ? "Z2Z" : type == 0x6a ? "D2Z" : type == 0x6c ? "Z2D" : NULL;
}

int fft_type_without_format(int type) {
    return type == (int)TCFFT_C2C_32F   ? TCFFT_C2C
           : type == (int)TCFFT_R2C_32F ? TCFFT_R2C
           : type == (int)TCFFT_C2R_32F ? TCFFT_C2R
                                        : type;
}

static tc_status refuse_transform_type(int type) {
    const char *double_name = fft_double_type_name(type);
    if (double_name)
        return TC_FAIL(
            TC_NOT_SUPPORTED,
            "type is %#x (CUFFT_%s), a double-precision transform; convert the data, and "
            "plan C2C, R2C or C2R",
            (unsigned)type, double_name);
    if (fft_type_without_format(type) != type)
        return TC_FAIL(
            TC_INVALID_TYPE,
            "type is %#x, but this call takes no format in its type; pass " TRANSFORM_TYPES,
            (unsigned)type);
    return TC_FAIL(TC_INVALID_TYPE,
                   "type is %#x, which is no transform type; pass " TRANSFORM_TYPES,
                   (unsigned)type);
}

tc_status fft_read_transform_type(int type, fft_kind *kind) {
    switch (type) {
    case TCFFT_C2C:
        *kind = FFT_C2C;
        return TC_OK;
    case TCFFT_R2C:
        *kind = FFT_R2C;
        return TC_OK;
    case TCFFT_C2R:
        *kind = FFT_C2R;
        return TC_OK;
    case TCFFT_R2R:
        *kind = FFT_R2R;
        return TC_OK;
    default:
        return refuse_transform_type(type);
    }
}

static tc_status read_format(int given, const char *name, fft_format *format) {
    if (given < 0 || given >= (int)(sizeof formats / sizeof *formats))
        return TC_FAIL(TC_INVALID_TYPE,
                       "%s is %d, which is no format; pass a tcfftFormat, such as TCFFT_FP16", name,
                       given);
    *format = formats[given];
    return TC_OK;
}

tc_status fft_read_float_format(int given, const char *name, fft_format *format) {
    TC_TRY(read_format(given, name, format));
    if (*format <= FFT_FP32)
        return TC_OK;
    return TC_FAIL(TC_NOT_SUPPORTED,
                   "%s is %s, but that format is for input only; pass " FLOAT_FORMATS, name,
                   given == TCFFT_INT4 ? "int4" : fft_format_name(*format));
}

static tc_status read_formats(const fft_request *request, fft_problem *problem) {
    const tcfftFormat *given = request->format;
    problem->nibbles = given[FFT_INPUT] == TCFFT_INT4;
    TC_TRY(read_format((int)given[FFT_INPUT], "inputFormat", &problem->format[FFT_INPUT]));
    return (given[FFT_OUTPUT] == TCFFT_INT8 ? read_format : fft_read_float_format)(
        (int)given[FFT_OUTPUT], "outputFormat", &problem->format[FFT_OUTPUT]);
}

static tc_status read_precision(int given, fft_problem *problem) {
    if (given < TCFFT_PRECISION_AUTO || given > TCFFT_PRECISION_SINGLE)
        return TC_FAIL(TC_INVALID_VALUE,
                       "precision is %d; pass TCFFT_PRECISION_AUTO, TCFFT_PRECISION_HALF or "
                       "TCFFT_PRECISION_SINGLE",
                       given);
    problem->single = given == TCFFT_PRECISION_SINGLE ||
                      (given == TCFFT_PRECISION_AUTO && problem->format[FFT_INPUT] == FFT_FP32);
    return TC_OK;
}

static tc_status read_type_and_formats(const fft_request *request, fft_problem *problem) {
    TC_TRY(read_formats(request, problem));
    TC_TRY(read_precision((int)request->options.precision, problem));
    return fft_read_transform_type((int)request->type, &problem->kind);
}

typedef struct {
    const char *name;
    bool works;
    bool real;
    fft_format format;
} data_type;

static const data_type data_types[LAST_CUDA_DATA_TYPE + 1] = {
    [TCFFT_R_16F] = {"real FP16", .works = true, .real = true, .format = FFT_FP16},
    [TCFFT_C_16F] = {"complex FP16", .works = true, .format = FFT_FP16},
    [TCFFT_R_16BF] = {"real BF16", .works = true, .real = true, .format = FFT_BF16},
    [TCFFT_C_16BF] = {"complex BF16", .works = true, .format = FFT_BF16},
    [TCFFT_R_32F] = {"real FP32", .works = true, .real = true, .format = FFT_FP32},
    [TCFFT_C_32F] = {"complex FP32", .works = true, .format = FFT_FP32},
    [TCFFT_R_8I] = {"real int8", .works = true, .real = true, .format = FFT_INT8},
    [TCFFT_C_8I] = {"complex int8", .works = true, .format = FFT_INT8},
    [TCFFT_R_8U] = {"real uint8", .works = true, .real = true, .format = FFT_UINT8},
    [TCFFT_C_8U] = {"complex uint8", .works = true, .format = FFT_UINT8},
    [TCFFT_R_16I] = {"real int16", .works = true, .real = true, .format = FFT_INT16},
    [TCFFT_C_16I] = {"complex int16", .works = true, .format = FFT_INT16},
    [TCFFT_R_64F] = {.name = "real FP64"},
    [TCFFT_C_64F] = {.name = "complex FP64"}};

static const char *data_type_name(tcfftDataType type) {
    return data_types[type].name ? data_types[type].name : "another integer or narrow type";
}

static tc_status check_is_data_type(tcfftDataType type, const char *name) {
    if (type >= 0 && type <= LAST_CUDA_DATA_TYPE)
        return TC_OK;
    return TC_FAIL(TC_INVALID_TYPE, "%s is %d, which is no data type; pass " DATA_TYPES, name,
                   type);
}

static tc_status check_data_works(tcfftDataType type, const char *name) {
    if (data_types[type].works)
        return TC_OK;
    return TC_FAIL(TC_NOT_SUPPORTED,
                   "%s is %d (%s), which is not supported; convert the data and pass " DATA_TYPES,
                   name, type, data_type_name(type));
}

// BF16 is computed in FP16, so either describes a problem that has some.
static tc_status read_execution_type(tcfftDataType type, fft_problem *problem) {
    const data_type *execution = &data_types[type];
    bool has_bf16 =
        problem->format[FFT_INPUT] == FFT_BF16 || problem->format[FFT_OUTPUT] == FFT_BF16;
    problem->single = execution->format == FFT_FP32;
    if (execution->works && (problem->single || execution->format == FFT_FP16 ||
                             (execution->format == FFT_BF16 && has_bf16)))
        return TC_OK;
    return TC_FAIL(TC_NOT_SUPPORTED,
                   "executionType is %d (%s), but the arithmetic is FP16 or FP32; for %s data pass "
                   "%s or TCFFT_C_32F",
                   type, data_type_name(type), fft_format_name(problem->format[FFT_INPUT]),
                   problem->format[FFT_INPUT] == FFT_BF16 ? "TCFFT_C_16BF" : "TCFFT_C_16F");
}

static tc_status read_data_types(const fft_request *request, fft_problem *problem) {
    tcfftDataType input_type = request->data_type[FFT_INPUT];
    tcfftDataType output_type = request->data_type[FFT_OUTPUT];
    TC_TRY(check_is_data_type(input_type, "inputType"));
    TC_TRY(check_is_data_type(output_type, "outputType"));
    TC_TRY(check_is_data_type(request->execution_type, "executionType"));
    TC_TRY(check_data_works(input_type, "inputType"));
    TC_TRY(check_data_works(output_type, "outputType"));

    const data_type *input = &data_types[input_type];
    const data_type *output = &data_types[output_type];
    if (input->real && output->real)
        return TC_FAIL(TC_INVALID_TYPE,
                       "inputType (%d) and outputType (%d) are both real; at least one must be "
                       "complex",
                       input_type, output_type);
    if (output->format > FFT_INT8)
        return TC_FAIL(TC_NOT_SUPPORTED,
                       "outputType is %d (%s), but that format is for input only; pass " DATA_TYPES,
                       output_type, output->name);
    problem->kind = input->real ? FFT_R2C : output->real ? FFT_C2R : FFT_C2C;
    problem->format[FFT_INPUT] = input->format;
    problem->format[FFT_OUTPUT] = output->format;
    return read_execution_type(request->execution_type, problem);
}

tc_status fft_read_types(const fft_request *request, fft_problem *problem) {
    return request->typed ? read_data_types(request, problem)
                          : read_type_and_formats(request, problem);
}
