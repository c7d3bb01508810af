#include "sparse/forward.h"

#include "sparse/product.h"
#include "sparse/staging.h"

static sparse_product plan(const sparse_layer *layer, sparse_staging *staging) {
    const sparse_way *way = &layer->map->ways[layer->reversed];
    sparse_operand weights =
        sparse_stage(staging, sparse_layer_weights(layer, way, false), NULL, layer->scaled);
    sparse_operand input =
        sparse_stage(staging, sparse_view_of(&layer->input), NULL, layer->scaled);
    sparse_product product =
        sparse_product_of(way, layer->format, input, weights, layer->input.width, &layer->output);
    product.job.bias = layer->bias.start;
    product.job.bias_format = layer->bias.format;
    product.job.relu = layer->fields.flags & TCSPARSE_RELU;
    return product;
}

size_t sparse_forward_work_bytes(const sparse_layer *layer) {
    sparse_staging staging = sparse_staging_in(NULL, layer->format, true);
    (void)plan(layer, &staging);
    return staging.bytes;
}

static tc_status run_product(sparse_queue queue, const void *product) {
    return sparse_product_run(queue, product);
}

tc_status sparse_forward(const sparse_layer *layer, long long *fastest, void *stream) {
    const tcsparseLayer *fields = &layer->fields;
    sparse_queue queue = sparse_queue_on(&layer->map->home, stream);
    sparse_staging staging =
        sparse_staging_in(fields->workArea, layer->format, fields->workArea != NULL);
    sparse_product product = plan(layer, &staging);

    const sparse_array arrays[] = {layer->input, layer->weights, layer->bias, layer->output};
    sparse_work_area work = {"layer->workArea", "layer",           "tcsparseGetWorkSize",
                             fields->workArea,  fields->workBytes, staging.bytes};
    if (work.needed && !work.start)
        work.needed = sparse_forward_work_bytes(layer);
    TC_TRY(sparse_check_arrays(&queue.home->device, arrays, 4, 1, &work));
    TC_TRY(sparse_product_choose(&queue.home->device, &product, fields->tile, "layer"));
    if (layer->output.rows)
        TC_TRY(sparse_staging_run(queue, &staging));
    TC_TRY(sparse_product_run(queue, &product));
    return fastest ? sparse_product_tune(queue, &product, run_product, &product, fastest) : TC_OK;
}
