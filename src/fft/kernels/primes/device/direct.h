// A short DFT as one real matrix product, Y = X F. A row of X has the numbers of one transform, so
// a NaN cannot cross. Sums are FP32, so FP16 needs no exponent.
#ifndef FFT_KERNELS_PRIMES_DEVICE_DIRECT_H
#define FFT_KERNELS_PRIMES_DEVICE_DIRECT_H

#include "fft/kernels/primes/device/access.h"

enum {
    WARPS = PRIME_DIRECT_THREADS / 32,
    LANES = 16, // that share a transform on load and store
    SLOTS_AT_ONCE = PRIME_DIRECT_THREADS / LANES,
    ROUNDS = PRIME_DIRECT_SLOTS / SLOTS_AT_ONCE,
    ROW_TILES = PRIME_DIRECT_SLOTS / 16,
    STRIP_TILES = PRIME_STRIP_NUMBERS / 16,
    STEP_BYTES = 512 * STRIP_TILES, // of the matrix
    FACTORS = FFT_IO // a slot's record has a pair of words for each side's offset, and then these
};

TC_DEVICE uint32_t record_of(uint32_t slot, uint32_t pair) {
    return 8 * (pair * PRIME_DIRECT_SLOTS + slot);
}

TC_DEVICE uint32_t pitch_of(const prime_arguments *pass, fft_io io) {
    return io == FFT_INPUT ? PRIME_PITCH(&pass->access[io], PRIME_STEP_NUMBERS)
                           : PRIME_PITCH(&pass->access[io], PRIME_STRIP_NUMBERS);
}

TC_DEVICE uint32_t row_of(const prime_arguments *pass, fft_io io, uint32_t slot) {
    return PRIME_DIRECT_SLOTS * (PRIME_RECORD_BYTES + io * pitch_of(pass, FFT_INPUT)) +
           slot * pitch_of(pass, io);
}

TC_DEVICE void record_factors(const prime_arguments *pass, uint32_t slot, int32_t exponent) {
    const fft_factors factors = prime_output_factors(pass, exponent);
    const uint32_t words[2] = {tc_bits_of(factors.first), tc_bits_of(factors.second)};
    tc_shared_store(record_of(slot, FACTORS), words, 2);
}

// Each job has a thread for each slot.
TC_DEVICE void write_records(const prime_arguments *pass) {
    const uint32_t slot = tc_thread() % PRIME_DIRECT_SLOTS;
    const uint32_t job = tc_thread() / PRIME_DIRECT_SLOTS;
    if (job < FFT_IO) {
        const uint64_t offset =
            (uint64_t)prime_offset_of(pass, (fft_io)job, prime_transform_in(pass, slot));
        const uint32_t words[2] = {(uint32_t)offset, (uint32_t)(offset >> 32)};
        tc_shared_store(record_of(slot, job), words, 2);
    } else if (job == FACTORS) {
        record_factors(pass, slot, 0);
    } else {
        prime_prefetch(pass, prime_transform_in(pass, slot));
    }
}

// A thread moves every LANES-th element of one transform in each round.
typedef struct {
    uint32_t lane;
    uint32_t rows[ROUNDS], counts[ROUNDS];
    uint8_t *data[ROUNDS];
} share;

TC_DEVICE share share_of(const prime_arguments *pass, fft_io io) {
    const bool across = pass->access[io].across;
    share own;
    own.lane = across ? tc_thread() / SLOTS_AT_ONCE : tc_thread() % LANES;
    TC_UNROLL
    for (uint32_t round = 0; round < ROUNDS; round++) {
        const uint32_t slot =
            round * SLOTS_AT_ONCE + (across ? tc_thread() % SLOTS_AT_ONCE : tc_thread() / LANES);
        uint32_t words[2];
        tc_shared_load(words, record_of(slot, io), 2);
        own.data[round] =
            fft_pinned(pass->access[io].data + (int64_t)(words[0] | (uint64_t)words[1] << 32));
        own.rows[round] = row_of(pass, io, slot);
        own.counts[round] = prime_count_of(pass, io, prime_transform_in(pass, slot));
    }
    return own;
}

// With zeros up to a whole step.
TC_DEVICE uint32_t loaded_words(const prime_arguments *pass) {
    return PRIME_PARTS(&pass->access[FFT_INPUT], PRIME_STEP_NUMBERS) * PRIME_STEP_NUMBERS / 2;
}

TC_DEVICE void load_complex(const prime_arguments *pass, const share *from) {
    TC_ROLLED
    for (uint32_t word = from->lane; word < loaded_words(pass); word += LANES) {
        TC_UNROLL
        for (int round = 0; round < ROUNDS; round++)
            tc_cp_async_or_zero(from->rows[round] + 4 * word,
                                prime_element(&pass->access[FFT_INPUT], from->data[round], word), 1,
                                word < from->counts[round]);
    }
    tc_cp_async_wait();
}

// A row of odd length leaves every other one off the words, so values are read one by one.
TC_DEVICE void load_real(const prime_arguments *pass, const share *from) {
    enum { BURST = 2 }; // words of each round
    TC_ROLLED
    for (uint32_t first = from->lane; first < loaded_words(pass); first += BURST * LANES) {
        uint32_t halves[BURST * ROUNDS][2];
        TC_UNROLL
        for (uint32_t i = 0; i < 2 * BURST * ROUNDS; i++) {
            const uint32_t round = i / 2 % ROUNDS;
            const uint32_t element = 2 * (first + i / 2 / ROUNDS * LANES) + i % 2;
            const uint8_t *at = prime_element(&pass->access[FFT_INPUT], from->data[round], element);
            halves[i / 2][i % 2] = element < from->counts[round] ? fft_read(at, 2) : 0;
        }
        TC_UNROLL
        for (uint32_t i = 0; i < BURST * ROUNDS; i++) {
            const uint32_t word = first + i / ROUNDS * LANES;
            tc_shared_store_if(word < loaded_words(pass), from->rows[i % ROUNDS] + 4 * word,
                               halves[i][0] | halves[i][1] << 16);
        }
    }
}

enum { SWEEP_LANES = PRIME_DIRECT_THREADS / PRIME_DIRECT_SLOTS };

TC_DEVICE void take_hermitian_parts(const prime_arguments *pass) {
    const uint32_t slot = tc_thread() / SWEEP_LANES;
    const prime_edges edges = prime_edges_of(pass, prime_transform_in(pass, slot));
    PRIME_FOR_EACH_EDGE(element, pass, edges, tc_thread() % SWEEP_LANES, SWEEP_LANES) {
        const uint32_t word = prime_hermitian_part(pass, &edges, element);
        tc_shared_store(row_of(pass, FFT_INPUT, slot) + 4 * element, &word, 1);
    }
    tc_block_sync();
}

// Each transform takes the exponent of its amax.
TC_DEVICE void convert_bf16(const prime_arguments *pass) {
    const uint32_t slot = tc_thread() / SWEEP_LANES;
    const uint32_t first = row_of(pass, FFT_INPUT, slot) + tc_thread() % SWEEP_LANES * 16;
    const uint32_t end = row_of(pass, FFT_INPUT, slot) + 4 * loaded_words(pass);
    uint32_t words[4];
    uint32_t amax = 0;
    TC_ROLLED
    for (uint32_t at = first; at < end; at += 16 * SWEEP_LANES) {
        tc_shared_load(words, at, 4);
        TC_UNROLL
        for (int i = 0; i < 4; i++)
            amax = tc_absmax_bf16x2(amax, words[i]);
    }
    TC_UNROLL
    for (uint32_t lanes = 1; lanes < SWEEP_LANES; lanes *= 2)
        amax = tc_absmax_bf16x2(amax, tc_shuffle(amax, lanes));
    const int32_t exponent = fft_exponent_for(tc_bits_of(prime_largest_bf16(amax)));
    TC_ROLLED
    for (uint32_t at = first; at < end; at += 16 * SWEEP_LANES) {
        tc_shared_load(words, at, 4);
        TC_UNROLL
        for (int i = 0; i < 4; i++)
            words[i] = prime_bf16_to_fp16(words[i], fft_split_power(exponent));
        tc_shared_store(at, words, 4);
    }
    if (tc_thread() % SWEEP_LANES == 0)
        record_factors(pass, slot, exponent);
    tc_block_sync();
}

// The slots of which a warp makes strips. Their count is a constant.
typedef struct {
    uint32_t first, slots;
} band;

TC_DEVICE void read_step(const uint8_t *from, uint32_t matrix[STRIP_TILES][4]) {
    TC_UNROLL
    for (int tile = 0; tile < STRIP_TILES; tile++, from += 512)
        tc_global_read(matrix[tile], from, 16);
}

// The matrix is read a step ahead, so its table has one to spare. Negating its odd rows conjugates
// the input.
TC_DEVICE void multiply_strip(const prime_arguments *pass, band own, uint32_t strip,
                              float sums[ROW_TILES][STRIP_TILES][8]) {
    const prime_access *in = &pass->access[FFT_INPUT];
    const uint32_t steps = PRIME_PARTS(in, PRIME_STEP_NUMBERS);
    const uint32_t signs = tc_bits_of(in->conjugation) & 0x80000000U;
    const uint32_t lane = tc_thread() % 32;
    const uint8_t *table = pass->tables + (pass->matrix + strip * steps * STEP_BYTES + lane * 16);
    uint32_t at = row_of(pass, FFT_INPUT, own.first + lane % 16) + lane / 16 * 16;
    uint32_t next[STRIP_TILES][4];
    read_step(table, next);
    TC_ROLLED
    for (uint32_t step = 0; step < steps; step++, at += 2 * PRIME_STEP_NUMBERS) {
        uint32_t matrix[STRIP_TILES][4];
        TC_UNROLL
        for (int i = 0; i < 4 * STRIP_TILES; i++)
            matrix[i / 4][i % 4] = next[i / 4][i % 4] ^ signs;
        table += STEP_BYTES;
        read_step(table, next);
        TC_UNROLL
        for (uint32_t rows = 0; rows < own.slots / 16; rows++) {
            uint32_t data[4];
            tc_shared_load_a(data, at + 16 * rows * pitch_of(pass, FFT_INPUT));
            TC_UNROLL
            for (int tile = 0; tile < STRIP_TILES; tile++)
                tc_mma(sums[rows][tile], data, matrix[tile]);
        }
    }
}

// `is_bf16` is a constant.
TC_DEVICE void round_strip(const prime_arguments *pass, band own, uint32_t strip,
                           float sums[ROW_TILES][STRIP_TILES][8], bool is_bf16) {
    TC_UNROLL
    for (uint32_t octet = 0; octet < own.slots / 8; octet++) {
        const uint32_t slot = own.first + 8 * octet + tc_thread() % 32 / 4;
        const uint32_t at =
            row_of(pass, FFT_OUTPUT, slot) + 2 * PRIME_STRIP_NUMBERS * strip + tc_thread() % 4 * 4;
        uint32_t factors[2];
        tc_shared_load(factors, record_of(slot, FACTORS), 2);
        const float first = tc_float_of(factors[0]);
        const float second = tc_float_of(factors[1]);
        const float odd_second = second * pass->access[FFT_OUTPUT].conjugation;
        TC_UNROLL
        for (uint32_t i = 0; i < 2 * STRIP_TILES; i++) {
            const float *sum = &sums[octet / 2][i / 2][i % 2 * 4 + octet % 2 * 2];
            const float even = sum[0] * first * second;
            const float odd = sum[1] * first * odd_second;
            const uint32_t word = is_bf16 ? tc_pack_bf16(even, odd) : tc_pack(even, odd);
            tc_shared_store(at + 16 * i, &word, 1);
        }
    }
}

// `is_real` is a constant.
TC_DEVICE void store(const prime_access *out, const share *to, bool is_real) {
    TC_ROLLED
    for (uint32_t element = to->lane; element < out->count; element += LANES) {
        uint32_t words[ROUNDS];
        TC_UNROLL
        for (int round = 0; round < ROUNDS; round++)
            tc_shared_load(&words[round], to->rows[round] + 4 * (element >> is_real), 1);
        TC_UNROLL
        for (int round = 0; round < ROUNDS; round++) {
            uint8_t *at = prime_element(out, to->data[round], element);
            if (to->counts[round] && is_real)
                tc_global_store_half(at, words[round] >> to->lane % 2 * 16);
            if (to->counts[round] && !is_real)
                tc_global_store(at, &words[round], 1);
        }
    }
}

TC_DEVICE void prime_run_direct(const prime_arguments *pass, uint32_t band_slots) {
    const prime_access *in = &pass->access[FFT_INPUT];
    const prime_access *out = &pass->access[FFT_OUTPUT];
    write_records(pass);
    tc_block_sync();
    const share from = share_of(pass, FFT_INPUT);
    if (in->is_real)
        load_real(pass, &from);
    else
        load_complex(pass, &from);
    tc_block_sync();
    if (pass->edge_step)
        take_hermitian_parts(pass);
    if (in->is_bf16)
        convert_bf16(pass);
    const uint32_t warp = tc_warp();
    const uint32_t bands = PRIME_DIRECT_SLOTS / band_slots;
    const band own = {warp % bands * band_slots, band_slots};
    TC_ROLLED
    for (uint32_t strip = warp / bands; strip < PRIME_PARTS(out, PRIME_STRIP_NUMBERS);
         strip += WARPS / bands) {
        float sums[ROW_TILES][STRIP_TILES][8] = {{{0}}};
        multiply_strip(pass, own, strip, sums);
        if (out->is_bf16)
            round_strip(pass, own, strip, sums, true);
        else
            round_strip(pass, own, strip, sums, false);
    }
    const share to = share_of(pass, FFT_OUTPUT);
    tc_block_sync();
    if (out->is_real)
        store(out, &to, true);
    else
        store(out, &to, false);
}

#endif
