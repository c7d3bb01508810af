// The input's gradient is a layer that runs the other way, with each offset's weights transposed:
//     dx[i] = sum over the pairs (i, o) of dy[o] W[offset]^T.
#include "sparse/backward.h"

#include "runtime/sizes.h"
#include "sparse/checks.h"
#include "sparse/gradient.h"
#include "sparse/product.h"
#include "sparse/staging.h"

enum { INPUT, WEIGHTS, OUTPUT, GIVEN, OF_INPUT, OF_WEIGHTS, OF_BIAS, ARRAYS };

typedef struct {
    sparse_array arrays[ARRAYS];
    sparse_staging staging;
    sparse_product product;
    sparse_gradient gradient;
} backward_pass;

static bool has_product(const backward_pass *pass) {
    return pass->arrays[OF_INPUT].rows != 0;
}

static bool has_sums(const backward_pass *pass) {
    return pass->gradient.job.weights || pass->gradient.job.bias;
}

static sparse_array used_if(bool used, sparse_array array) {
    array.rows = used ? array.rows : 0;
    return array;
}

static sparse_array shaped_like(const sparse_array *model, const char *name, const void *start,
                                sparse_format format, int pitch) {
    return (sparse_array){name,        start,        format,
                          model->rows, model->width, tc_max((size_t)pitch, model->width)};
}

static void describe_arrays(const sparse_layer *layer, const tcsparseGradients *given,
                            sparse_array *arrays) {
    size_t out = layer->output.width;
    arrays[INPUT] = used_if(given->weights, layer->input);
    arrays[WEIGHTS] = used_if(given->input, layer->weights);
    arrays[OUTPUT] = used_if(layer->fields.flags & TCSPARSE_RELU, layer->output);
    arrays[GIVEN] = shaped_like(&layer->output, "gradients->output", given->output,
                                layer->output.format, given->outputPitch);
    arrays[OF_INPUT] =
        used_if(given->input, shaped_like(&layer->input, "gradients->input", given->input,
                                          layer->input.format, given->inputPitch));
    arrays[OF_WEIGHTS] = used_if(given->weights, shaped_like(&layer->weights, "gradients->weights",
                                                             given->weights, SPARSE_FP32, 0));
    arrays[OF_BIAS] =
        (sparse_array){"gradients->bias", given->bias, SPARSE_FP32, given->bias != NULL, out, out};
}

static tc_status check_shapes(const sparse_layer *layer, const tcsparseGradients *given) {
    TC_TRY(SPARSE_CHECK_STRUCT(given, "gradients", tcsparseGradients));
    if (!(layer->map->window.flags & TCSPARSE_BACKWARD))
        return TC_FAIL(TC_INVALID_VALUE,
                       "gradients need a map that was planned with TCSPARSE_BACKWARD");
    TC_TRY(sparse_check_pitch(given->inputPitch, layer->input.width, "gradients", "input"));
    return sparse_check_pitch(given->outputPitch, layer->output.width, "gradients", "output");
}

static tc_status plan(const sparse_layer *layer, const tcsparseGradients *given,
                      backward_pass *pass) {
    TC_TRY(check_shapes(layer, given));
    const sparse_array *arrays = pass->arrays;
    describe_arrays(layer, given, pass->arrays);
    sparse_staging *staging = &pass->staging;
    *staging = sparse_staging_in(given->workArea, layer->format, true);
    sparse_view gate = sparse_view_of(&arrays[OUTPUT]);
    sparse_copy source = sparse_source(sparse_view_of(&arrays[GIVEN]), gate.rows ? &gate : NULL);
    TC_TRY(sparse_gradient_plan(layer, &source, given->weights, given->bias, staging,
                                &pass->gradient));

    sparse_gradient_arguments *job = &pass->gradient.job;
    bool exceeds_fp16 = layer->format == SPARSE_FP16 && layer->output.format != SPARSE_FP16;
    if (given->input || given->weights)
        job->gradient = sparse_stage(staging, source.from, gate.rows ? &gate : NULL,
                                     layer->scaled || exceeds_fp16);
    if (given->weights)
        job->input = sparse_stage(staging, sparse_view_of(&arrays[INPUT]), NULL, layer->scaled);
    if (given->input) {
        const sparse_way *way = &layer->map->ways[!layer->reversed];
        sparse_operand weights =
            sparse_stage(staging, sparse_layer_weights(layer, way, true), NULL, layer->scaled);
        pass->product = sparse_product_of(way, layer->format, job->gradient, weights,
                                          layer->output.width, &arrays[OF_INPUT]);
        job->is_beside = has_product(pass);
    }
    return TC_OK;
}

tc_status sparse_backward_work_bytes(const sparse_layer *layer, const tcsparseGradients *gradients,
                                     size_t *bytes) {
    backward_pass pass;
    TC_TRY(plan(layer, gradients, &pass));
    *bytes = pass.staging.bytes;
    return TC_OK;
}

// These are tuned together, since a tile that is fast alone may leave no room for the sums.
static tc_status run_product_and_sums(sparse_queue queue, const void *planned) {
    const backward_pass *pass = planned;
    if (has_product(pass))
        TC_TRY(sparse_product_run(has_sums(pass) ? sparse_followed(queue) : queue, &pass->product));
    return has_sums(pass) ? sparse_gradient_run(queue, &pass->gradient) : TC_OK;
}

tc_status sparse_backward(const sparse_layer *layer, const tcsparseGradients *gradients,
                          long long *fastest, void *stream) {
    sparse_queue queue = sparse_queue_on(&layer->map->home, stream);
    backward_pass pass;
    TC_TRY(plan(layer, gradients, &pass));
    sparse_work_area work = {"gradients->workArea",         "gradients",
                             "tcsparseGetBackwardWorkSize", gradients->workArea,
                             gradients->workBytes,          pass.staging.bytes};
    TC_TRY(sparse_check_arrays(&queue.home->device, pass.arrays, ARRAYS, ARRAYS - OF_INPUT, &work));
    if (has_product(&pass))
        TC_TRY(sparse_product_choose(&queue.home->device, &pass.product, gradients->tile,
                                     "gradients"));

    if (has_product(&pass) || has_sums(&pass))
        TC_TRY(sparse_staging_run(queue, &pass.staging));
    TC_TRY(run_product_and_sums(queue, &pass));
    if (!fastest || !has_product(&pass))
        return TC_OK;
    return sparse_product_tune(queue, &pass.product, run_product_and_sums, &pass, fastest);
}
