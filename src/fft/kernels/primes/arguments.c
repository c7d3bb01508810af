// Turns a pass's views and indices into a load, a store, and the loops from transform to transform.
#include <stdlib.h>

#include "fft/kernels/primes/family.h"

static int64_t kept_values(const fft_map *map) {
    return fft_least(fft_least(map->length, map->count), map->extent);
}

// The Hermitian part takes whole lines, and rounds to FP16 where two elements make it.
static bool can_mirror(const fft_pass *pass) {
    const fft_view *in = &pass->views[FFT_INPUT];
    const fft_map *own = &in->maps[pass->indices->axis];
    bool can =
        !in->keeps_imaginary && (own->halved || !own->real_length ||
                                 (in->format == FFT_FP16 && kept_values(own) == own->real_length));
    for (const fft_index *loop = pass->indices + 1; loop < pass->indices + pass->index_count;
         loop++)
        can &= !in->maps[loop->axis].real_length || (!own->halved && loop->step[FFT_INPUT] == 1);
    return can;
}

bool prime_can_access(const fft_pass *pass) {
    const int own = pass->indices->axis;
    bool can = pass->index_count - 1 + FFT_BATCH_AXES <= PRIME_MAX_LOOPS && can_mirror(pass);
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        fft_view view = pass->views[io];
        can &= view.format <= FFT_BF16 && view.packing != FFT_PAIRS && !view.rows &&
               llabs(view.maps[own].stride) <= INT32_MAX;
        for (int axis = 0; axis < fft_view_rank(&view); axis++) {
            fft_map *map = &view.maps[axis];
            can &= axis == own || fft_pass_reach(pass, io, axis) <= kept_values(map);
            map->length = (int32_t)kept_values(map);
            map->real_length = 0;
        }
        can &= fft_view_is_plain(&view);
    }
    return can;
}

prime_arguments prime_arguments_of(const fft_pass *pass) {
    const int own = pass->indices->axis;
    const int64_t length = prime_length_of(pass);
    prime_arguments args = {0};
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const fft_view *view = &pass->views[io];
        args.access[io] =
            (prime_access){.stride = (int32_t)view->maps[own].stride,
                           .count = (uint32_t)fft_least(kept_values(&view->maps[own]), length),
                           .is_real = view->packing == FFT_REAL,
                           .is_bf16 = view->format == FFT_BF16};
    }
    const fft_map *map = &pass->views[FFT_INPUT].maps[own];
    if (map->halved) {
        args.edge_step = (uint32_t)(length % 2 ? length : length / 2);
    } else if (map->real_length) {
        args.edge_step = 1;
        args.mirror_length = (uint32_t)length;
    }
    prime_set_loops(pass, pass->batch, &args);
    return args;
}

// They stay in the order of their steps through the input.
static void add_loop(prime_loop loop, int64_t length, prime_arguments *args) {
    if (length == 1)
        return;
    loop.length = fft_divider_of((uint32_t)fft_least(length, INT32_MAX));
    args->transforms =
        (uint32_t)fft_least(args->transforms * (int64_t)loop.length.divisor, INT32_MAX);
    uint32_t at = args->loop_count++;
    for (; at && llabs(args->loops[at - 1].steps[FFT_INPUT]) > llabs(loop.steps[FFT_INPUT]); at--)
        args->loops[at] = args->loops[at - 1];
    args->loops[at] = loop;
}

void prime_set_loops(const fft_pass *pass, const int64_t batch[FFT_BATCH_AXES],
                     prime_arguments *args) {
    const fft_view *in = &pass->views[FFT_INPUT];
    const fft_view *out = &pass->views[FFT_OUTPUT];
    args->transforms = 1;
    args->loop_count = 0;
    memset(args->loops, 0, sizeof *args->loops);
    for (const fft_index *index = pass->indices + 1; index < pass->indices + pass->index_count;
         index++) {
        const fft_map *map = &in->maps[index->axis];
        const prime_loop loop = {{index->step[FFT_INPUT] * map->stride,
                                  index->step[FFT_OUTPUT] * out->maps[index->axis].stride},
                                 .real_length = (uint32_t)map->real_length,
                                 .halved = map->halved};
        add_loop(loop, index->length[FFT_INPUT], args);
    }
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        add_loop((prime_loop){.steps = {in->batch[axis], out->batch[axis]}}, batch[axis], args);
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        args->access[io].across =
            args->loop_count && llabs(args->loops->steps[io]) < abs(args->access[io].stride);
}
