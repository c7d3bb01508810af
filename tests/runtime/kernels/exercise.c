// Uses each primitive that needs no cluster. Shared memory holds WORDS words a thread.
#include <stddef.h>
#include <string.h>

#include "device/half_sums.h"
#include "device/primitives.h"
#include "tests/runtime/kernels/arguments.h"

TC_TABLE uint32_t primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};

TC_DEVICE uint32_t slot(uint32_t thread, uint32_t word) {
    return 4 * (thread * WORDS + word);
}

TC_DEVICE size_t place(uint32_t block, uint32_t thread) {
    return (size_t)block * BLOCK_WORDS + (size_t)thread * WORDS;
}

TC_DEVICE void load(uint32_t *words, const uint32_t *from) {
    for (uint32_t i = 0; i < WORDS; i += 4)
        tc_cp_async(slot(tc_thread(), i), from + i, 4);
    tc_cp_async_wait();
    for (uint32_t i = 0; i < WORDS; i += 4)
        tc_shared_load(words + i, slot(tc_thread(), i), 4);
}

TC_DEVICE void store(uint32_t *to, const uint32_t *words) {
    for (uint32_t i = 0; i < WORDS; i += 4)
        tc_global_store(to + i, words + i, 4);
}

// Through shared memory to the next lane, and then to the mirror thread, in every width.
TC_DEVICE void pass_around(uint32_t *words) {
    uint32_t thread = tc_thread();
    uint32_t next_lane = (thread & ~31U) | ((thread + 1) & 31U);
    tc_warp_sync();
    for (uint32_t i = 0; i < WORDS; i++)
        tc_shared_store(slot(next_lane, i), words + i, 1);
    tc_warp_sync();
    for (uint32_t i = 0; i < WORDS; i += 2)
        tc_shared_load(words + i, slot(thread, i), 2);
    tc_block_sync();
    for (uint32_t i = 0; i < WORDS; i += 8) {
        tc_shared_store(slot(THREADS - 1 - thread, i), words + i, 4);
        tc_shared_store(slot(THREADS - 1 - thread, i + 4), words + i + 4, 2);
        tc_shared_store(slot(THREADS - 1 - thread, i + 6), words + i + 6, 2);
    }
    tc_block_sync();
    for (uint32_t i = 0; i < WORDS; i++)
        tc_shared_load(words + i, slot(thread, i), 1);
}

// The input's words 0-3 are a, 4-7 are b, and 8-15 are d, which becomes the output's.
TC_DEVICE void multiply(uint32_t *words, trial_kind kind) {
    float d[8];
    memcpy(d, words + 8, sizeof d);
    // NOLINTBEGIN(bugprone-branch-clone): most are one on the emulator
    if (kind == TRIAL_MMA_BY_SYNC)
        tc_mma_by_sync(d, words, words + 4);
    else if (kind == TRIAL_MMA_BY_WMMA)
        tc_mma_by_wmma(d, words, words + 4);
    else if (kind == TRIAL_MMA_BF16)
        tc_mma_bf16(d, words, words + 4);
    else if (kind == TRIAL_MMA_NARROW)
        tc_mma_narrow(d, words, words + 4);
    else
        tc_mma(d, words, words + 4);
    // NOLINTEND(bugprone-branch-clone)
    memcpy(words + 8, d, sizeof d);
}

TC_DEVICE void convert(uint32_t *words, trial_kind kind) {
    for (uint32_t i = 0; i < WORDS; i += 2) {
        float pair[2];
        memcpy(pair, words + i, sizeof pair);
        if (kind == TRIAL_PACK) {
            words[i] = tc_pack(pair[0], pair[1]);
            continue;
        }
        if (kind == TRIAL_UNPACK)
            tc_unpack(words[i], &pair[0], &pair[1]);
        else
            tc_sincos(pair[0], &pair[0], &pair[1]);
        memcpy(words + i, pair, sizeof pair);
    }
}

// Each piece of the output is its input plus the piece before it, mirrored. Blocks draw their
// pieces, so the one that a block waits for is sure to be running.
TC_DEVICE void extend_chain(const trial_arguments *arguments) {
    uint32_t thread = tc_thread();
    uint32_t piece = 0;
    if (thread == 0) {
        piece = tc_counter_draw(arguments->counters, 1);
        tc_shared_store(0, &piece, 1);
    }
    tc_block_sync();
    tc_shared_load(&piece, 0, 1);
    while (thread == 0 && !tc_counter_await(arguments->counters + 1, piece))
        ;
    tc_block_sync();
    uint32_t words[WORDS];
    load(words, arguments->in + place(piece, thread));
    if (piece > 0) {
        uint32_t before[WORDS];
        load(before, arguments->out + place(piece - 1, THREADS - 1 - thread));
        for (uint32_t i = 0; i < WORDS; i++)
            words[i] += before[i];
    }
    store(arguments->out + place(piece, thread), words);
    tc_block_sync();
    if (thread == 0)
        tc_counter_signal(arguments->counters + 1);
}

// Reverses the words, with the narrow accesses.
TC_DEVICE void copy_narrow(uint32_t *out, const uint32_t *in) {
    uint32_t words[WORDS];
    for (uint32_t i = 0; i < WORDS; i++)
        tc_cp_async(slot(tc_thread(), WORDS - 1 - i), in + i, 1);
    tc_cp_async_wait();
    for (uint32_t i = 0; i < WORDS; i += 4) {
        tc_shared_load(words + i, slot(tc_thread(), i), 4);
        tc_global_store(out + i, words + i, 2);
        tc_global_store(out + i + 2, words + i + 2, 1);
        tc_global_store_streaming(out + i + 3, words + i + 3, 1);
    }
}

TC_DEVICE void copy_streaming(uint32_t *out, const uint32_t *in) {
    uint32_t words[WORDS];
    tc_prefetch_l2_bulk(in + 1, 4 * (WORDS - 4));
    for (uint32_t i = 0; i < WORDS; i += 4)
        tc_cp_async(slot(tc_thread(), i), in + i, 4);
    tc_cp_async_wait();
    for (uint32_t i = 0; i < WORDS; i += 4)
        tc_shared_load(words + i, slot(tc_thread(), i), 4);
    for (uint32_t i = 0; i < WORDS; i += 8) {
        tc_global_store_streaming(out + i, words + i, 4);
        tc_global_store_streaming(out + i + 4, words + i + 4, 2);
        tc_global_store_streaming(out + i + 6, words + i + 6, 2);
    }
}

// Reverses the pairs of words, with each load that takes one.
TC_DEVICE void copy_pairs(uint32_t *out, const uint32_t *in) {
    uint32_t words[WORDS];
    tc_prefetch_l2_streaming(in + 1, 4 * (WORDS - 4));
    for (uint32_t i = 0; i < WORDS; i += 8) {
        const uint32_t *from = in + WORDS - 8 - i;
        tc_table_load_pair(words + i, from + 6);
        tc_l2_load(words + i + 2, from + 4, 2);
        tc_l2_load(words + i + 4, from + 2, 2);
        tc_l2_load(words + i + 7, from + 1, 1);
        tc_l2_load(words + i + 6, from, 1);
    }
    store(out, words);
}

// Swaps the halves of each odd word, and copies the even ones.
TC_DEVICE void copy_halves(uint32_t *out, const uint32_t *in) {
    for (uint32_t i = 0; i < WORDS; i += 2) {
        uint32_t halves[2];
        tc_read_once(halves, in + i, 4);
        tc_read_once(&halves[1], (const uint16_t *)(in + i) + 1, 2);
        const uint32_t word = tc_join_halves(halves[0], tc_join_halves(halves[0], halves[1], 1), 0);
        tc_global_store(out + i, &word, 1);
        for (int half = 0; half < 2; half++)
            tc_global_store_half((uint16_t *)(out + i + 1) + half,
                                 tc_global_load_half((const uint16_t *)(in + i + 1) + 1 - half));
    }
}

// Each four words, a b c d, become a * b, the larger of |c| and |d|, and 1.5 times a.
TC_DEVICE void compute_in_bf16(uint32_t *words) {
    for (uint32_t i = 0; i < WORDS; i += 4) {
        float pair[2];
        tc_unpack_bf16(words[i], &pair[0], &pair[1]);
        words[i] = tc_multiply_bf16(words[i], words[i + 1]);
        words[i + 1] = tc_absmax_bf16x2(words[i + 2], words[i + 3]) & 0x7fff7fffU;
        words[i + 2] = tc_pack_bf16(1.5F * pair[0], 1.5F * pair[1]);
    }
}

// The primitives for formats and tables, on halves that stay finite.
TC_DEVICE void use_formats(uint32_t *out, const uint32_t *in) {
    const bool wanted = tc_thread() % 3 != 0;
    const uint32_t own = slot(tc_thread(), 0);
    uint32_t words[WORDS];
    tc_prefetch_l2(in);
    tc_global_read(words, in, 16);
    tc_global_read(words + 4, in + 4, 8);
    tc_global_read(words + 6, (const uint8_t *)in + 25, 1);
    tc_global_stream_if(wanted, words + 12, in + 12);
    words[7] = tc_bits_of(tc_float_of_part(words[0], 8, 8, true));
    words[8] = tc_bits_of(tc_float_of_part(words[0], 16, 8, false));
    words[9] = tc_bits_of(tc_float_of_part(words[0], 16, 16, true));
    for (int i = 0; i < 3; i++)
        words[i] &= 0xbfffbfffU;
    words[10] = tc_multiply_add_halves(words[0], words[1], words[2]);
    words[11] = tc_absmax_f16x2(words[0] & 0x7fff7fffU, tc_pick_halves(words[1], 1, 0));
    tc_shared_store(own, words + 3, 1);
    tc_shared_store_if(wanted, own, words[4]);
    tc_shared_atomic_max(own, words[5]);
    tc_shared_load_if(tc_warp() % 2 == 0, words + 3, own);
    store(out, words);

    uint32_t copied[4];
    tc_cp_async(own, in + 2, 2);
    tc_cp_async_or_zero(own + 8, in + 4, 2, wanted);
    tc_cp_async_wait();
    tc_shared_load(copied, own, 4);
    copied[0] = tc_pick_bytes(copied[0], copied[1], 0x6143);
    tc_global_store_if(tc_thread() % 5 == 0, out + 12, copied, 4);
    tc_global_store_if(tc_thread() % 5 == 1, out + 12, copied + 2, 2);
}

// The operands have five bits, so that only the rounding of a sum to a half is not exact. The last
// words are subnormals.
TC_DEVICE void compute_in_halves(uint32_t *words) {
    for (uint32_t i = 0; i < 14; i++)
        words[i] = (words[i] & 0x87c087c0U) | 0x38003800U;
    tc_mma_halves(words + 8, words, words + 4);
    words[12] = tc_clamp_halves(tc_negate_halves(words[12]), 0xbc00bd00U, 0x3c003a00U);
    words[14] = tc_multiply_halves(words[14] & 0x00ff00ffU, words[13]);
    words[15] = tc_multiply_add_halves(words[15] & 0x00ff00ffU, 0x78007500U, 0xb400b0faU);
}

TC_DEVICE void change_words(uint32_t *words, trial_kind kind) {
    switch (kind) {
    case TRIAL_POSITION:
        words[0] = tc_pin_word(tc_thread());
        words[1] = tc_block();
        words[2] = tc_block_count();
        break;
    case TRIAL_SHARED:
        pass_around(words);
        break;
    case TRIAL_SHUFFLE:
        for (uint32_t i = 0; i < WORDS; i++)
            words[i] = tc_shuffle(words[i], 2 * i + 1);
        break;
    case TRIAL_BF16:
        compute_in_bf16(words);
        break;
    case TRIAL_HALF_SUMS:
        compute_in_halves(words);
        break;
    case TRIAL_TABLE:
        tc_table_load(words, primes + (size_t)(tc_thread() % 2) * 4);
        break;
    case TRIAL_PACK:
    case TRIAL_UNPACK:
    case TRIAL_SINCOS:
        convert(words, kind);
        break;
    default:
        multiply(words, kind);
    }
}

TC_DEVICE void body(const trial_arguments *arguments) {
    const uint32_t *in = arguments->in + place(tc_block(), tc_thread());
    uint32_t *out = arguments->out + place(tc_block(), tc_thread());
    if (arguments->kind == TRIAL_CHAIN) {
        extend_chain(arguments);
    } else if (arguments->kind == TRIAL_NARROW) {
        copy_narrow(out, in);
    } else if (arguments->kind == TRIAL_PAIRS) {
        copy_pairs(out, in);
    } else if (arguments->kind == TRIAL_HALVES) {
        copy_halves(out, in);
    } else if (arguments->kind == TRIAL_FORMATS) {
        use_formats(out, in);
    } else if (arguments->kind == TRIAL_STREAMING) {
        copy_streaming(out, in);
    } else {
        uint32_t words[WORDS];
        load(words, in);
        change_words(words, arguments->kind);
        store(out, words);
    }
}

TC_KERNEL(exercise, body, trial_arguments, THREADS, 1)
