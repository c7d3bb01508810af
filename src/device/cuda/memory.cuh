// Accesses to shared and global memory. A word is 32 bits, and an access to n words must be aligned
// to 4n bytes. Shared memory is addressed by byte offset, and is undefined when a block starts.
#ifndef TC_DEVICE_CUDA_MEMORY_CUH
#define TC_DEVICE_CUDA_MEMORY_CUH

#include "device/cuda/kernel.cuh"

// ---- Shared memory

TC_DEVICE uint32_t tc_shared_address(uint32_t offset) {
    extern __shared__ __align__(128) unsigned char tc_shared_memory[];
    return (uint32_t)__cvta_generic_to_shared(tc_shared_memory) + offset;
}

// `count` is a constant: 1, 2 or 4.
TC_DEVICE void tc_shared_load(uint32_t *words, uint32_t offset, int count) {
    uint32_t at = tc_shared_address(offset);
    if (count == 4)
        asm volatile("ld.shared.v4.b32 {%0,%1,%2,%3}, [%4];"
                     : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                     : "r"(at)
                     : "memory");
    else if (count == 2)
        asm volatile("ld.shared.v2.b32 {%0,%1}, [%2];"
                     : "=r"(words[0]), "=r"(words[1])
                     : "r"(at)
                     : "memory");
    else
        asm volatile("ld.shared.b32 %0, [%1];" : "=r"(words[0]) : "r"(at) : "memory");
}

// Stores are explicit vectors, because nvcc may split a plain uint4 store into four.
#define TC_STORE_WORDS(instruction, constraint, at, words, count)                                \
    do {                                                                                         \
        if ((count) == 4)                                                                        \
            asm volatile(instruction ".v4.b32 [%0], {%1,%2,%3,%4};" ::constraint(at),            \
                         "r"((words)[0]), "r"((words)[1]), "r"((words)[2]), "r"((words)[3])      \
                         : "memory");                                                            \
        else if ((count) == 2)                                                                   \
            asm volatile(instruction ".v2.b32 [%0], {%1,%2};" ::constraint(at), "r"((words)[0]), \
                         "r"((words)[1])                                                         \
                         : "memory");                                                            \
        else                                                                                     \
            asm volatile(instruction ".b32 [%0], %1;" ::constraint(at), "r"((words)[0])          \
                         : "memory");                                                            \
    } while (0)

TC_DEVICE void tc_shared_store(uint32_t offset, const uint32_t *words, int count) {
    TC_STORE_WORDS("st.shared", "r", tc_shared_address(offset), words, count);
}

// Raises a word of shared memory to `value`, atomically.
TC_DEVICE void tc_shared_atomic_max(uint32_t offset, uint32_t value) {
    asm volatile("red.shared.max.u32 [%0], %1;" ::"r"(tc_shared_address(offset)), "r"(value)
                 : "memory");
}

// ---- Global memory

// Four words of a TC_TABLE.
TC_DEVICE void tc_table_load(uint32_t words[4], const uint32_t *from) {
    asm volatile("ld.global.nc.v4.b32 {%0,%1,%2,%3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "l"(from));
}

// Two words of any table that no launch writes meanwhile.
TC_DEVICE void tc_table_load_pair(uint32_t words[2], const void *from) {
    asm volatile("ld.global.nc.v2.b32 {%0,%1}, [%2];" : "=r"(words[0]), "=r"(words[1]) : "l"(from));
}

// Four words, aligned to 16 bytes.
TC_DEVICE void tc_global_load_vector(uint32_t words[4], const void *from) {
    asm volatile("ld.global.v4.b32 {%0,%1,%2,%3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "l"(from));
}

TC_DEVICE uint32_t tc_global_load(const void *from) {
    uint32_t word;
    asm volatile("ld.global.b32 %0, [%1];" : "=r"(word) : "l"(from) : "memory");
    return word;
}

TC_DEVICE uint64_t tc_global_load_long(const uint64_t *from) {
    uint64_t value;
    asm volatile("ld.global.b64 %0, [%1];" : "=l"(value) : "l"(from) : "memory");
    return value;
}

// These two move 16 bits, the low ones of a word.
TC_DEVICE uint32_t tc_global_load_half(const void *from) {
    uint32_t half;
    asm volatile("ld.global.u16 %0, [%1];" : "=r"(half) : "l"(from) : "memory");
    return half;
}

TC_DEVICE void tc_global_store_half(void *to, uint32_t half) {
    asm volatile("st.global.cg.u16 [%0], %1;" ::"l"(to), "r"(half) : "memory");
}

TC_DEVICE void tc_global_store(void *to, const uint32_t *words, int count) {
    TC_STORE_WORDS("st.global.cg", "l", to, words, count);
}

// The same for data that is not needed again soon: L2 evicts it first.
TC_DEVICE void tc_global_store_streaming(void *to, const uint32_t *words, int count) {
    TC_STORE_WORDS("st.global.cs", "l", to, words, count);
}

#define TC_READ_BYTES(instruction, words, from, bytes)                                            \
    do {                                                                                          \
        if ((bytes) == 16)                                                                        \
            asm volatile(instruction ".v4.b32 {%0,%1,%2,%3}, [%4];"                               \
                         : "=r"((words)[0]), "=r"((words)[1]), "=r"((words)[2]), "=r"((words)[3]) \
                         : "l"(from)                                                              \
                         : "memory");                                                             \
        else if ((bytes) == 8)                                                                    \
            asm volatile(instruction ".v2.b32 {%0,%1}, [%2];"                                     \
                         : "=r"((words)[0]), "=r"((words)[1])                                     \
                         : "l"(from)                                                              \
                         : "memory");                                                             \
        else if ((bytes) == 4)                                                                    \
            asm volatile(instruction ".b32 %0, [%1];" : "=r"((words)[0]) : "l"(from) : "memory"); \
        else if ((bytes) == 2)                                                                    \
            asm volatile(instruction ".u16 %0, [%1];" : "=r"((words)[0]) : "l"(from) : "memory"); \
        else                                                                                      \
            asm volatile(instruction ".u8 %0, [%1];" : "=r"((words)[0]) : "l"(from) : "memory");  \
    } while (0)

// `bytes` is a constant: 1, 2, 4, 8 or 16. Less than a word is zero-extended.
TC_DEVICE void tc_global_read(uint32_t *words, const void *from, int bytes) {
    TC_READ_BYTES("ld.global", words, from, bytes);
}

// The same for data that L1 need not keep.
TC_DEVICE void tc_read_once(uint32_t *words, const void *from, int bytes) {
    TC_READ_BYTES("ld.global.L1::no_allocate", words, from, bytes);
}

// The same from the kernel's arguments. Their constant cache would serve one lane at a time.
TC_DEVICE void tc_argument_read(uint32_t *words, const void *from, int bytes) {
    TC_READ_BYTES("ld", words, from, bytes);
}

// A load that passes L1 by, and leaves it to the tables. `count` is a constant: 1 or 2.
TC_DEVICE void tc_l2_load(uint32_t *words, const void *from, int count) {
    if (count == 2)
        asm volatile("ld.global.cg.v2.b32 {%0,%1}, [%2];"
                     : "=r"(words[0]), "=r"(words[1])
                     : "l"(from)
                     : "memory");
    else
        asm volatile("ld.global.cg.b32 %0, [%1];" : "=r"(words[0]) : "l"(from) : "memory");
}

// These two are atomic, and order no other access.
TC_DEVICE void tc_global_atomic_max(uint32_t *most, uint32_t value) {
    atomicMax(most, value);
}

TC_DEVICE void tc_global_atomic_add(uint64_t *total, uint64_t value) {
    atomicAdd((unsigned long long *)total, (unsigned long long)value);
}

// ---- Asynchronous copies and prefetches

// Starts a copy of 1, 2 or 4 words to shared memory. It may land at any time up to this thread's
// next tc_cp_async_wait; other threads need a barrier after that.
TC_DEVICE void tc_cp_async(uint32_t offset, const void *from, int count) {
    uint32_t at = tc_shared_address(offset);
    if (count == 4)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(at), "l"(from) : "memory");
    else if (count == 2)
        asm volatile("cp.async.ca.shared.global [%0], [%1], 8;" ::"r"(at), "l"(from) : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(at), "l"(from) : "memory");
}

TC_DEVICE void tc_cp_async_wait(void) {
    asm volatile("cp.async.wait_all;" ::: "memory");
}

// As tc_cp_async, but unless `present` the words are zeros and `from` is not read.
TC_DEVICE void tc_cp_async_or_zero(uint32_t offset, const void *from, int count, bool present) {
    uint32_t at = tc_shared_address(offset);
    int bytes = present ? 4 * count : 0;
    if (count == 4)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(at), "l"(from),
                     "r"(bytes)
                     : "memory");
    else if (count == 2)
        asm volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"r"(at), "l"(from), "r"(bytes)
                     : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(at), "l"(from), "r"(bytes)
                     : "memory");
}

// Commits this thread's copies since the last commit as a group, which may be empty. A thread that
// has committed any must call tc_cp_async_wait before it ends.
TC_DEVICE void tc_cp_async_commit(void) {
    asm volatile("cp.async.commit_group;" ::: "memory");
}

// Waits for all of this thread's groups but the latest `pending`, a constant.
#define tc_cp_async_wait_group(pending) \
    asm volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory")

// Prefetches the cache line into L2. It is only a hint, so any address will do.
TC_DEVICE void tc_prefetch_l2(const void *from) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(from));
}

// A hint to bring `bytes`, a multiple of 16, into L2. Only sm_90 and later take it.
TC_DEVICE void tc_prefetch_l2_bulk(const void *from, uint32_t bytes) {
#if __CUDA_ARCH__ >= 900
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"((uint64_t)from & ~15ULL),
                 "r"(bytes));
#endif
}

// The same for data that is read once: L2 evicts it first.
TC_DEVICE void tc_prefetch_l2_streaming(const void *from, uint32_t bytes) {
#if __CUDA_ARCH__ >= 900
    uint64_t policy;
    asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy));
    asm volatile("cp.async.bulk.prefetch.L2.global.L2::cache_hint [%0], %1, %2;" ::"l"(
                     (uint64_t)from & ~15ULL),
                 "r"(bytes), "l"(policy));
#endif
}

// ---- Accesses that do nothing unless `wanted`. Under an `if`, the compiler would recompute
// each address.

#define TC_PREDICATED(operand, instruction) \
    "{ .reg .pred p; setp.ne.b32 p, " operand ", 0; @p " instruction "; }"

TC_DEVICE void tc_shared_load_if(bool wanted, uint32_t *word, uint32_t offset) {
    asm volatile(TC_PREDICATED("%2", "ld.shared.b32 %0, [%1]")
                 : "+r"(*word)
                 : "r"(tc_shared_address(offset)), "r"((int)wanted)
                 : "memory");
}

TC_DEVICE void tc_shared_store_if(bool wanted, uint32_t offset, uint32_t word) {
    asm volatile(TC_PREDICATED("%2", "st.shared.b32 [%0], %1")::"r"(tc_shared_address(offset)),
                 "r"(word), "r"((int)wanted)
                 : "memory");
}

// As tc_global_store_streaming, for 2 or 4 words.
TC_DEVICE void tc_global_store_if(bool wanted, void *to, const uint32_t *words, int count) {
    if (count == 4)
        asm volatile(TC_PREDICATED("%5", "st.global.cs.v4.b32 [%0], {%1,%2,%3,%4}")::"l"(to),
                     "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]), "r"((int)wanted)
                     : "memory");
    else
        asm volatile(TC_PREDICATED("%3", "st.global.cs.v2.b32 [%0], {%1,%2}")::"l"(to),
                     "r"(words[0]), "r"(words[1]), "r"((int)wanted)
                     : "memory");
}

// Four words that are read once, so that L1 need not keep them; or zeros.
TC_DEVICE void tc_global_stream_if(bool wanted, uint32_t words[4], const void *from) {
    words[0] = words[1] = words[2] = words[3] = 0;
    asm volatile(TC_PREDICATED("%5", "ld.global.L1::no_allocate.v4.b32 {%0,%1,%2,%3}, [%4]")
                 : "+r"(words[0]), "+r"(words[1]), "+r"(words[2]), "+r"(words[3])
                 : "l"(from), "r"((int)wanted)
                 : "memory");
}

// ---- The shared memory of a cluster's other blocks

#if __CUDA_ARCH__ >= 900

// An "inbox" is 8 bytes of shared memory that count what the cluster sends to the block, round by
// round. One thread opens it, before a cluster barrier that precedes all sends.
TC_DEVICE void tc_inbox_open(uint32_t inbox) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;\n"
                 "fence.mbarrier_init.release.cluster;" ::"r"(tc_shared_address(inbox))
                 : "memory");
}

// One thread says how many bytes this round has, before or after they come.
TC_DEVICE void tc_inbox_expect(uint32_t inbox, uint32_t bytes) {
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(tc_shared_address(inbox)),
        "r"(bytes)
        : "memory");
}

// Until the words of that round are there. No block may send more before all threads have waited.
TC_DEVICE void tc_inbox_wait(uint32_t inbox, uint32_t round) {
    asm volatile(
        "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1; "
        "@!done bra again; }" ::"r"(tc_shared_address(inbox)),
        "r"(round % 2)
        : "memory");
}

// Stores to the shared memory of the block `rank`, and tells its inbox. That needs no fence, which
// would wait for this thread's global stores too.
TC_DEVICE void tc_cluster_send(uint32_t rank, uint32_t offset, const uint32_t *words, int count,
                               uint32_t inbox) {
#define TC_SEND "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes"
    uint32_t base;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(base) : "r"(tc_shared_address(0)), "r"(rank));
    if (count == 4)
        asm volatile(TC_SEND ".v4.b32 [%0], {%2,%3,%4,%5}, [%1];" ::"r"(base + offset),
                     "r"(base + inbox), "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3])
                     : "memory");
    else if (count == 2)
        asm volatile(TC_SEND ".v2.b32 [%0], {%2,%3}, [%1];" ::"r"(base + offset), "r"(base + inbox),
                     "r"(words[0]), "r"(words[1])
                     : "memory");
    else
        asm volatile(TC_SEND ".b32 [%0], %2, [%1];" ::"r"(base + offset), "r"(base + inbox),
                     "r"(words[0])
                     : "memory");
}

// Loads from the block `rank`, which must have stored the word before the last cluster barrier.
TC_DEVICE uint32_t tc_cluster_load(uint32_t rank, uint32_t offset) {
    uint32_t at;
    uint32_t word;
    asm("mapa.shared::cluster.u32 %0, %1, %2;"
        : "=r"(at)
        : "r"(tc_shared_address(offset)), "r"(rank));
    asm volatile("ld.shared::cluster.b32 %0, [%1];" : "=r"(word) : "r"(at) : "memory");
    return word;
}

// The same for two words.
TC_DEVICE void tc_cluster_load_pair(uint32_t words[2], uint32_t rank, uint32_t offset) {
    uint32_t at;
    asm("mapa.shared::cluster.u32 %0, %1, %2;"
        : "=r"(at)
        : "r"(tc_shared_address(offset)), "r"(rank));
    asm volatile("ld.shared::cluster.v2.b32 {%0,%1}, [%2];"
                 : "=r"(words[0]), "=r"(words[1])
                 : "r"(at)
                 : "memory");
}

#endif

#endif
