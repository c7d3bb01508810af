#include "fft/kernels/pass.h"

void fft_add_index(fft_pass *pass, fft_index index, int64_t size) {
    if (!size && index.length[FFT_INPUT] == 1)
        return;
    int at = pass->index_count++;
    for (; size && at > pass->dimension_count; at--)
        pass->indices[at] = pass->indices[at - 1];
    pass->indices[at] = index;
    if (size)
        pass->sizes[pass->dimension_count++] = size;
}

int64_t fft_tile_points(const fft_pass *pass) {
    int64_t points = 1;
    for (int i = 0; i < pass->dimension_count; i++)
        points *= pass->sizes[i];
    return points;
}

double fft_pass_points(const fft_pass *pass) {
    double points = (double)fft_tile_points(pass) * (double)fft_batch_size(pass->batch);
    for (int i = pass->dimension_count; i < pass->index_count; i++)
        points *= (double)pass->indices[i].length[FFT_INPUT];
    return points;
}

int64_t fft_pass_reach(const fft_pass *pass, fft_io io, int axis) {
    int64_t reach = 1;
    for (int i = 0; i < pass->index_count; i++)
        reach *= pass->indices[i].axis == axis ? pass->indices[i].length[io] : 1;
    return reach;
}

double fft_pass_bytes(const fft_pass *pass, fft_io io) {
    const fft_view *view = &pass->views[io];
    double bytes = view->buffer ? (double)fft_batch_size(pass->batch) * fft_element_bytes(view) : 0;
    for (int axis = 0; axis < fft_view_rank(view); axis++) {
        const fft_map *map = &view->maps[axis];
        const bool is_last = axis == fft_view_rank(view) - 1;
        const int64_t values = fft_pass_reach(pass, io, axis)
                               << (is_last && view->packing == FFT_PAIRS);
        const double own = (double)map->extent / (double)(view->hop ? view->frames : 1);
        const double kept = (double)fft_least(values, map->count);
        bytes *= kept < own ? kept : own;
    }
    const int64_t frames = pass->batch[FFT_FRAMES];
    return view->rows && view->rows < frames ? bytes * (double)view->rows / (double)frames : bytes;
}
