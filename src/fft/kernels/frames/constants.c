// The roots of unity that each lane keeps in its registers, in the order of fft_load_matrix.
#include "fft/kernels/common/roots.h"
#include "fft/kernels/frames/launch.h"
#include "fft/kernels/smooth/tile/tile.h"
#include "runtime/half.h"

typedef struct {
    fft_root_table table;
    int length;
} frame_roots;

// gain W_n^power
static fft_host_root root_of(const frame_roots *roots, int power, double gain) {
    const fft_host_root root = fft_root_from(&roots->table, power % roots->length);
    return (fft_host_root){gain * root.re, gain * root.im};
}

static void put_floats(uint32_t words[2], fft_host_root root) {
    memcpy(words, (const float[]){(float)root.re, (float)root.im}, 2 * sizeof *words);
}

static void put_half(uint32_t *word, int half, double value) {
    *word |= (uint32_t)tc_float_to_half((float)value) << 16 * half;
}

typedef uint32_t butterfly_lists[2][FRAMES_LIST_POINTS][2];

// The twiddles W_M^(l c), and the real step's -i W_n^k for the k that the lane takes.
static void fill_lists(const frames_kernel *kernel, const frame_roots *roots, int lane,
                       butterfly_lists lists) {
    const int lanes = kernel->length / 2 / kernel->radix;
    const int l = lane % lanes;
    for (int i = 0; i < FRAMES_LIST_POINTS; i++) {
        const int k = kernel->is_inverse
                          ? l + lanes * i
                          : l + lanes * (i / (lanes / 2)) + kernel->radix * (i % (lanes / 2));
        const fft_host_root root = root_of(roots, k, 1);
        put_floats(lists[0][i], root_of(roots, 2 * l * i, 1));
        put_floats(lists[1][i], (fft_host_root){root.im, -root.re});
    }
}

// See device/tensor_core.h. Each matrix has a gain, which the twiddles divide out.
static void fill_first(int radix, const frame_roots *roots, int lane, frames_operands *operands) {
    const int times = roots->length / radix;
    const double gain = smooth_matrix_gain((uint32_t)radix);
    for (int entry = 0; entry < 16; entry++) {
        const int step = entry / 8;
        const int word = entry / 2 % 4;
        const int c = lane / 4 + 8 * (word % 2);
        const int j = 4 * (4 * step + 2 * (word / 2) + entry % 2) + lane % 4;
        if (j >= radix || 2 * c > radix)
            continue;
        fft_host_root root = root_of(roots, times * j * c, gain);
        if (c == 0 && FRAMES_PACKS_NYQUIST(radix))
            root.im = j % 2 ? -gain : gain;
        put_half(&operands->first[0][step][word], entry % 2, root.re);
        put_half(&operands->first[1][step][word], entry % 2, root.im);
    }
}

static void fill_tile(int radix, const frame_roots *roots, int lane, int tile,
                      frames_operands *operands) {
    const int times = roots->length / radix;
    const double gain = smooth_matrix_gain((uint32_t)times);
    const double undone = 1 / gain / smooth_matrix_gain((uint32_t)radix);
    const int g = lane / 4;
    int time_of[16]; // of each column of the first product, which is a row of the second
    for (int i = 0; i < 16; i++)
        time_of[i] = times == 16 ? 2 * (i % 8) + i / 8 : 2 * i + tile;
    for (int i = 0; i < 8; i++) {
        const int column = 2 * (lane % 4) + i % 2 + 8 * (i / 4);
        put_floats(operands->tiles[tile].twiddles[i],
                   root_of(roots, time_of[column] * (g + 8 * (i / 2 % 2)), undone));

        const int word = i / 2;
        const int time = time_of[2 * (lane % 4) + i % 2 + 8 * (word % 2)];
        const int k = g / 2 + 4 * (g % 2) + 8 * (word / 2);
        const fft_host_root root = root_of(roots, radix * time * k, gain);
        const double parts[3] = {root.re, root.im, -root.im};
        for (int part = 0; part < 3; part++)
            put_half(&operands->tiles[tile].second[part][word], i % 2, parts[part]);
        const fft_host_root odd =
            root_of(roots, time * (radix / 2 + radix * (g / 2 + 4 * (word / 2))), gain);
        put_half(&operands->tiles[tile].nyquist[word], i % 2, g % 2 ? odd.im : odd.re);
    }
}

// ---- See device/tensor_inverse.h, whose roots are the conjugates

// For a row of the first product.
static int inverse_time(int tiles, int tile, int row) {
    return FRAMES_INVERSE_TIME(tiles, row % 8 / 2, tiles * (row % 2 + row / 8 * 2) + tile);
}

static void fill_inverse_tile(int radix, const frame_roots *roots, int lane, int tile,
                              frames_inverse_operands *operands) {
    const int tiles = roots->length / radix / 16;
    const double gain = smooth_matrix_gain(16 * (uint32_t)(tiles < 4 ? tiles : 2));
    const double undone = 1 / gain / smooth_matrix_gain((uint32_t)radix);
    for (int i = 0; i < 8; i++) {
        const int time = inverse_time(tiles, tile, lane / 4 + 8 * (i / 2 % 2));
        fft_host_root root = root_of(roots, time * (2 * (lane % 4) + i % 2 + 8 * (i / 4)), undone);
        put_floats(operands->tiles[tile].twiddles[i], (fft_host_root){root.re, -root.im});
        const int k = lane % 4 + 4 * (i % 2);
        root = root_of(roots, time * radix * (k + 8 * (i / 4)), gain);
        put_half(&operands->tiles[tile].first[0][i / 2], i % 2, root.re);
        put_half(&operands->tiles[tile].first[1][i / 2], i % 2, -root.im);
        // The other half of that column adds the conjugate.
        root = root_of(roots, time * (radix / 2 + radix * k), 2 * gain);
        put_half(&operands->tiles[tile].nyquist[i / 2], i % 2, i / 4 ? root.im : root.re);
    }
}

static void fill_inverse_second(int radix, const frame_roots *roots, int lane,
                                frames_inverse_operands *operands) {
    const double gain = smooth_matrix_gain((uint32_t)radix);
    for (int i = 0; i < 32; i++) {
        const int j = 16 * (i / 16) + lane / 4 + 8 * (i / 2 % 2);
        const int c = 8 * (i / 8 % 2) + 2 * (lane % 4) + i % 2;
        const int weight = 2 * c > radix ? 0 : 2 * c % radix ? 2 : 1;
        fft_host_root root = root_of(roots, roots->length / radix * j * c, weight * gain);
        if (c == 0 && FRAMES_PACKS_NYQUIST(radix))
            root.im = j % 2 ? -gain : gain;
        put_half(&operands->second[i / 16][i / 8 % 2][i / 2 % 4], i % 2,
                 i / 4 % 2 ? root.im : root.re);
    }
}

tc_status frames_add_constants(const frames_kernel *kernel, fft_tables *tables, uint32_t *table) {
    enum { VECTOR = 16 };
    const size_t bytes = kernel->is_single    ? sizeof(butterfly_lists)
                         : kernel->is_inverse ? sizeof(frames_inverse_operands)
                                              : sizeof(frames_operands);
    const int tiles = kernel->length / kernel->radix / 16;
    void *memory = NULL;
    TC_TRY(fft_tables_add(tables, 32 * bytes, table, &memory));
    frame_roots roots;
    roots.length = kernel->length;
    fft_tabulate_roots(&roots.table, kernel->length, kernel->length);
    for (int lane = 0; lane < 32; lane++) {
        union {
            butterfly_lists lists;
            frames_operands operands;
            frames_inverse_operands inverse;
        } own;
        memset(&own, 0, sizeof own);
        if (kernel->is_single) {
            fill_lists(kernel, &roots, lane, own.lists);
        } else if (kernel->is_inverse) {
            fill_inverse_second(kernel->radix, &roots, lane, &own.inverse);
            for (int tile = 0; tile < tiles; tile++)
                fill_inverse_tile(kernel->radix, &roots, lane, tile, &own.inverse);
        } else {
            fill_first(kernel->radix, &roots, lane, &own.operands);
            for (int tile = 0; tile < tiles; tile++)
                fill_tile(kernel->radix, &roots, lane, tile, &own.operands);
        }
        for (size_t at = 0; at < bytes; at += VECTOR)
            memcpy((uint8_t *)memory + 32 * at + (size_t)lane * VECTOR, (const uint8_t *)&own + at,
                   VECTOR);
    }
    return TC_OK;
}
