// The model's float64 transform by cuFFT, so that the programs for a GPU do not need FFTW.
#include <cufft.h>

#include "bench/support/buffers.h"
#include "examples/support/fail.h"
#include "examples/support/processor.h"
#include "tests/reference/dft.h"

void reference_in_place(double complex *data, test_shape shape, long long batch, int direction) {
    if (shape_points(shape) == 1)
        return;
    size_t bytes = (size_t)batch * shape_points(shape) * sizeof *data;
    void *memory = buffer_allocate(bytes);
    processor_upload(memory, data, bytes);
    cufftHandle plan = 0;
    size_t work_bytes = 0;
    if (cufftCreate(&plan) ||
        cufftMakePlanMany64(plan, shape.rank, shape.n, NULL, 1, 0, NULL, 1, 0, CUFFT_Z2Z, batch,
                            &work_bytes) ||
        cufftExecZ2Z(plan, memory, memory, direction))
        fail("cannot check %lld of %s: cuFFT refuses them in FP64", batch, shape_name(shape));
    processor_download(data, memory, bytes);
    cufftDestroy(plan);
    buffer_free(memory);
}
