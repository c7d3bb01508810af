// The calls that report a workspace size. Planning is cheap, so every estimate is exact.
#include "fft/api/arguments.h"
#include "fft/api/handles.h"
#include "fft/api/signatures.h"

static tc_status check_size_address(const size_t *work_size) {
    return TC_CHECK_NOT_NULL(work_size, "workSize", "the address of a size_t");
}

static tc_status estimate(fft_parsed parsed, size_t *work_size) {
    TC_TRY(parsed.status);
    TC_TRY(check_size_address(work_size));
    tc_device device;
    TC_TRY(tc_device_open(&device));
    fft_plan sizes;
    TC_TRY(fft_transform_estimate(&parsed.problem, &device, &sizes));
    *work_size = sizes.workspace_bytes;
    return TC_OK;
}

// None of a handle's settings changes the size, so it only has to be live.
static tc_status estimate_for(tcfftHandle plan, fft_parsed parsed, size_t *work_size) {
    fft_handle *handle = NULL;
    TC_TRY(fft_handle_lock(plan, FFT_READ, &handle));
    fft_handle_unlock(handle);
    return estimate(parsed, work_size);
}

static tc_status planned_size(tcfftHandle plan, size_t *work_size) {
    fft_handle *handle = NULL;
    TC_TRY(fft_handle_lock_planned(plan, &handle));
    size_t bytes = fft_handle_workspace_bytes(&handle->state);
    fft_handle_unlock(handle);
    TC_TRY(check_size_address(work_size));
    *work_size = bytes;
    return TC_OK;
}

tcfftResult tcfftGetSize(tcfftHandle plan, size_t *workSize) {
    return (tcfftResult)planned_size(plan, workSize);
}

tcfftResult tcfftEstimate1d(int nx, tcfftType type, int batch, size_t *workSize) {
    return (tcfftResult)estimate(fft_parse_1d(nx, type, batch), workSize);
}

tcfftResult tcfftEstimate2d(int nx, int ny, tcfftType type, size_t *workSize) {
    return (tcfftResult)estimate(fft_parse_2d(nx, ny, type), workSize);
}

tcfftResult tcfftEstimate3d(int nx, int ny, int nz, tcfftType type, size_t *workSize) {
    return (tcfftResult)estimate(fft_parse_3d(nx, ny, nz, type), workSize);
}

tcfftResult tcfftEstimateMany(int rank, const int *n, const int *inembed, int istride, int idist,
                              const int *onembed, int ostride, int odist, tcfftType type, int batch,
                              size_t *workSize) {
    fft_side input = {inembed, istride, idist};
    fft_side output = {onembed, ostride, odist};
    return (tcfftResult)estimate(fft_parse_many(rank, n, input, output, type, batch), workSize);
}

tcfftResult tcfftGetSize1d(tcfftHandle plan, int nx, tcfftType type, int batch, size_t *workSize) {
    return (tcfftResult)estimate_for(plan, fft_parse_1d(nx, type, batch), workSize);
}

tcfftResult tcfftGetSize2d(tcfftHandle plan, int nx, int ny, tcfftType type, size_t *workSize) {
    return (tcfftResult)estimate_for(plan, fft_parse_2d(nx, ny, type), workSize);
}

tcfftResult tcfftGetSize3d(tcfftHandle plan, int nx, int ny, int nz, tcfftType type,
                           size_t *workSize) {
    return (tcfftResult)estimate_for(plan, fft_parse_3d(nx, ny, nz, type), workSize);
}

tcfftResult tcfftGetSizeMany(tcfftHandle plan, int rank, const int *n, const int *inembed,
                             int istride, int idist, const int *onembed, int ostride, int odist,
                             tcfftType type, int batch, size_t *workSize) {
    fft_side input = {inembed, istride, idist};
    fft_side output = {onembed, ostride, odist};
    fft_parsed parsed = fft_parse_many(rank, n, input, output, type, batch);
    return (tcfftResult)estimate_for(plan, parsed, workSize);
}

tcfftResult tcfftGetSizeMany64(tcfftHandle plan, int rank, const long long *n,
                               const long long *inembed, long long istride, long long idist,
                               const long long *onembed, long long ostride, long long odist,
                               tcfftType type, long long batch, size_t *workSize) {
    fft_side64 input = {inembed, istride, idist};
    fft_side64 output = {onembed, ostride, odist};
    fft_parsed parsed = fft_parse_many64(rank, n, input, output, type, batch);
    return (tcfftResult)estimate_for(plan, parsed, workSize);
}

tcfftResult tcfftXtGetSizeMany(tcfftHandle plan, int rank, const long long *n,
                               const long long *inembed, long long istride, long long idist,
                               tcfftDataType inputType, const long long *onembed, long long ostride,
                               long long odist, tcfftDataType outputType, long long batch,
                               size_t *workSize, tcfftDataType executionType) {
    fft_side64 input = {inembed, istride, idist};
    fft_side64 output = {onembed, ostride, odist};
    fft_data_types types = {inputType, outputType, executionType};
    fft_parsed parsed = fft_parse_typed(rank, n, input, output, types, batch);
    return (tcfftResult)estimate_for(plan, parsed, workSize);
}
