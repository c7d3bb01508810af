// The DFT matrices of the stages, in the order in which lanes hold them.
#include "fft/kernels/smooth/tile/tile.h"

// In 2048ths: for each radix, the gain above a half that leaves the least rounding error.
static const uint16_t gains[FFT_MAX_RADIX] = {
    2048, 2048, 1560, 2048, 1042, 1560, 1838, 1970, 2038, 1042, 1185, 1560, 1615, 1838, 2001, 1905,
    1882, 2038, 1461, 1042, 1798, 1185, 1944, 1381, 1922, 1615, 1775, 1838, 2026, 2001, 1936, 1142};

double smooth_matrix_gain(uint32_t radix) {
    return gains[radix - 1] / 2048.0;
}

static uint32_t octets_of(uint32_t radix) {
    return (radix + 7) / 8;
}

uint32_t smooth_matrix_bytes(uint32_t radix) {
    return octets_of(radix) * octets_of(radix) * 32 * 16;
}

uint32_t smooth_matrix_word(fft_host_root root, double gain, bool imaginary) {
    uint32_t cosine = tc_float_to_half((float)(gain * root.re));
    uint32_t sine = tc_float_to_half((float)(gain * root.im));
    return imaginary ? sine | cosine << 16 : cosine | (sine ^ 0x8000U) << 16;
}

static void fill(uint32_t *words, uint32_t radix, int sign, bool is_mirrored) {
    uint32_t parts[FFT_MAX_RADIX][2];
    for (uint32_t power = 0; power < radix; power++) {
        fft_host_root root = fft_host_root_of(sign * (int64_t)power, radix);
        for (int part = 0; part < 2; part++)
            parts[power][part] = smooth_matrix_word(root, smooth_matrix_gain(radix), part);
    }
    uint32_t octets = octets_of(radix);
    for (uint32_t i = 0; i < smooth_matrix_bytes(radix) / 4; i++) { // four words a lane
        const uint32_t block = i / 128;
        const uint32_t lane = i / 4 % 32;
        const uint32_t frequency = block / octets * 8 + i / 2 % 2 * 4 + lane / 8;
        const uint32_t time = block % octets * 8 + i % 2 * 4 + lane % 4;
        const bool exists = frequency < radix && time < radix;
        const uint32_t flip = is_mirrored && 2 * time >= radix ? 0x80000000U : 0;
        words[i] = exists ? parts[frequency * time % radix][lane / 4 % 2] ^ flip : 0;
    }
}

static tc_status add_table(fft_tables *tables, uint32_t radix, bool is_mirrored, uint32_t *table) {
    const size_t bytes = smooth_matrix_bytes(radix);
    void *words = NULL;
    TC_TRY(fft_tables_add(tables, 2 * bytes, table, &words));
    fill(words, radix, -1, is_mirrored);
    fill((uint32_t *)words + bytes / 4, radix, 1, is_mirrored);
    return TC_OK;
}

tc_status smooth_matrix_table(fft_tables *tables, uint32_t radix, uint32_t *table) {
    if (!tables->matrices[radix])
        TC_TRY(add_table(tables, radix, false, &tables->matrices[radix]));
    *table = tables->matrices[radix];
    return TC_OK;
}

tc_status smooth_mirrored_matrix_table(fft_tables *tables, uint32_t radix, uint32_t *table) {
    return add_table(tables, radix, true, table);
}
