// The kernel primitives in PTX. A word is 32 bits, and an access to n words must be aligned to 4n
// bytes. Shared memory is addressed by byte offset, and is undefined when a block starts.
#ifndef TC_DEVICE_CUDA_PRIMITIVES_CUH
#define TC_DEVICE_CUDA_PRIMITIVES_CUH

#include <stdint.h>

#define TC_DEVICE static __device__ __forceinline__
#define TC_TABLE static __device__ const __align__(16)
#define TC_UNROLL _Pragma("unroll")
#define TC_ROLLED _Pragma("unroll 1")

// From sm_90 on a launch may start before the one ahead of it has ended, which hides the cost of
// launching. It waits here for that one's results. It lets the next start in its turn only if that
// is ours too: a stranger's kernel, such as CUB's, may start early and not wait.
TC_DEVICE void tc_await_earlier_launches(bool is_followed) {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
    if (is_followed)
        asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

// The threads that a multiprocessor holds.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ / 100 == 9 || __CUDA_ARCH__ / 100 == 10
#define TC_RESIDENT_THREADS 2048
#else
#define TC_RESIDENT_THREADS 1536
#endif
#define TC_FITTING_BLOCKS(threads, blocks) \
    ((threads) * (blocks) <= TC_RESIDENT_THREADS ? (blocks) : TC_RESIDENT_THREADS / (threads))

// Defines the kernel `name`, which runs `body(const arguments_type *)` in every thread, with few
// enough registers for `blocks` blocks to share a multiprocessor.
#define TC_KERNEL(name, body, arguments_type, threads, blocks)                                \
    extern "C" __global__ void __launch_bounds__(threads, TC_FITTING_BLOCKS(threads, blocks)) \
        name(const __grid_constant__ arguments_type arguments, uint32_t is_followed) {        \
        tc_await_earlier_launches(is_followed);                                               \
        body(&arguments);                                                                     \
    }

// Ends the launch with an error, which the context does not survive.
TC_DEVICE void tc_trap(void) {
    __trap();
}

// ---- Where am I

TC_DEVICE uint32_t tc_thread(void) {
    return threadIdx.x;
}

// A cluster is a run of consecutive blocks, so a block's rank is its number modulo their count.
TC_DEVICE uint32_t tc_block(void) {
    return blockIdx.x;
}

TC_DEVICE uint32_t tc_block_count(void) {
    return gridDim.x;
}

// ---- Arithmetic

// Two floats rounded to nearest-even halves, `low` in the low 16 bits.
TC_DEVICE uint32_t tc_pack(float low, float high) {
    uint32_t word;
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(high), "f"(low));
    return word;
}

TC_DEVICE void tc_unpack(uint32_t word, float *low, float *high) {
    asm("{ .reg .f16 l, h; mov.b32 {l, h}, %2; cvt.f32.f16 %0, l; cvt.f32.f16 %1, h; }"
        : "=f"(*low), "=f"(*high)
        : "r"(word));
}

// The same for bfloat16, whose bits are the upper half of a float's.
TC_DEVICE uint32_t tc_pack_bf16(float low, float high) {
    uint32_t word;
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(high), "f"(low));
    return word;
}

TC_DEVICE void tc_unpack_bf16(uint32_t word, float *low, float *high) {
    *low = __uint_as_float(word << 16);
    *high = __uint_as_float(word & 0xffff0000U);
}

// These two work on each half of a word. Subnormals count.
TC_DEVICE uint32_t tc_multiply_bf16(uint32_t a, uint32_t b) {
    uint32_t product;
    asm("fma.rn.bf16x2 %0, %1, %2, %3;" : "=r"(product) : "r"(a), "r"(b), "r"(0x80008000U));
    return product;
}

// The larger magnitude, with either sign. A NaN loses to a number.
TC_DEVICE uint32_t tc_absmax_bf16x2(uint32_t a, uint32_t b) {
    uint32_t larger;
#if __CUDA_ARCH__ >= 860
    asm("max.xorsign.abs.bf16x2 %0, %1, %2;" : "=r"(larger) : "r"(a), "r"(b));
#else
    asm("max.bf16x2 %0, %1, %2;" : "=r"(larger) : "r"(a & 0x7fff7fffU), "r"(b & 0x7fff7fffU));
#endif
    return larger;
}

// Absolute error under 1e-6 for angles in [-pi, pi].
TC_DEVICE void tc_sincos(float angle, float *sine, float *cosine) {
    asm("sin.approx.ftz.f32 %0, %1;" : "=f"(*sine) : "f"(angle));
    asm("cos.approx.ftz.f32 %0, %1;" : "=f"(*cosine) : "f"(angle));
}

// Returns its argument. The compiler cannot tell, so it does not hoist what depends on the
// result out of a loop, where it would take more registers than there are.
TC_DEVICE uint32_t tc_pin_word(uint32_t value) {
    asm volatile("" : "+r"(value));
    return value;
}

// The `value` of the lane whose number differs by the bits `lanes`. All 32 call it together.
TC_DEVICE uint32_t tc_shuffle(uint32_t value, uint32_t lanes) {
    return __shfl_xor_sync(0xffffffffU, value, (int)lanes);
}

// d += a * b for 16x16 matrices, halves summed in floats, by all 32 lanes of a warp together.
// With g = lane / 4 and t = lane % 4, and two halves to a word:
//   a[i] is row g + 8 * (i % 2), columns 2t + 8 * (i / 2) and the next;
//   b[i] is column g + 8 * (i / 2), rows 2t + 8 * (i % 2) and the next;
//   d[i] is row g + 8 * (i / 2 % 2), column 2t + i % 2 + 8 * (i / 4).
TC_DEVICE void tc_mma_by_sync(float d[8], const uint32_t a[4], const uint32_t b[4]) {
    TC_UNROLL
    for (int n = 0; n < 2; n++)
        asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                     "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                     : "+f"(d[4 * n]), "+f"(d[4 * n + 1]), "+f"(d[4 * n + 2]), "+f"(d[4 * n + 3])
                     : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[2 * n]),
                       "r"(b[2 * n + 1]));
}

TC_DEVICE void tc_mma_by_wmma(float d[8], const uint32_t a[4], const uint32_t b[4]) {
    asm volatile("wmma.mma.sync.aligned.row.col.m16n16k16.f32.f32 {%0,%1,%2,%3,%4,%5,%6,%7}, "
                 "{%8,%9,%10,%11,%8,%9,%10,%11}, {%12,%13,%14,%15,%12,%13,%14,%15}, "
                 "{%0,%1,%2,%3,%4,%5,%6,%7};"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+f"(d[4]), "+f"(d[5]),
                   "+f"(d[6]), "+f"(d[7])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]), "r"(b[2]),
                   "r"(b[3]));
}

// WMMA's fragment layout is undocumented, so it serves only where the GPU tests have confirmed it.
// A build with PTX for later GPUs defines TC_PORTABLE_PTX, and compiles for 9.0 itself as 90a.
TC_DEVICE void tc_mma(float d[8], const uint32_t a[4], const uint32_t b[4]) {
#if __CUDA_ARCH__ == 900 && (defined(__CUDA_ARCH_FEAT_SM90_ALL) || !defined(TC_PORTABLE_PTX))
    tc_mma_by_wmma(d, a, b);
#else
    tc_mma_by_sync(d, a, b);
#endif
}

// The same for bfloat16 operands, always by mma.sync.
TC_DEVICE void tc_mma_bf16(float d[8], const uint32_t a[4], const uint32_t b[4]) {
    TC_UNROLL
    for (int n = 0; n < 2; n++)
        asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
                     "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                     : "+f"(d[4 * n]), "+f"(d[4 * n + 1]), "+f"(d[4 * n + 2]), "+f"(d[4 * n + 3])
                     : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[2 * n]),
                       "r"(b[2 * n + 1]));
}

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

// ---- Global memory

// Four words of a TC_TABLE.
TC_DEVICE void tc_table_load(uint32_t words[4], const uint32_t *from) {
    asm volatile("ld.global.nc.v4.b32 {%0,%1,%2,%3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "l"(from));
}

TC_DEVICE uint32_t tc_global_load(const void *from) {
    uint32_t word;
    asm volatile("ld.global.b32 %0, [%1];" : "=r"(word) : "l"(from) : "memory");
    return word;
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

// The same for data that is not needed again soon: L2 lets go of it first.
TC_DEVICE void tc_global_store_streaming(void *to, const uint32_t *words, int count) {
    TC_STORE_WORDS("st.global.cs", "l", to, words, count);
}

// Starts a copy of 1 or 4 words to shared memory. It may land at any time up to this thread's
// next tc_cp_async_wait; other threads need a barrier after that.
TC_DEVICE void tc_cp_async(uint32_t offset, const void *from, int count) {
    uint32_t at = tc_shared_address(offset);
    if (count == 4)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(at), "l"(from) : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(at), "l"(from) : "memory");
}

TC_DEVICE void tc_cp_async_wait(void) {
    asm volatile("cp.async.wait_all;" ::: "memory");
}

// A hint to bring `bytes`, a multiple of 16, into L2. Only sm_90 and later take it.
TC_DEVICE void tc_prefetch_l2_bulk(const void *from, uint32_t bytes) {
#if __CUDA_ARCH__ >= 900
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"((uint64_t)from & ~15ULL),
                 "r"(bytes));
#endif
}

// ---- Barriers

TC_DEVICE void tc_warp_sync(void) {
    __syncwarp();
}

TC_DEVICE void tc_block_sync(void) {
    __syncthreads();
}

// ---- Counters in global memory, by which the blocks of one launch wait for each other

// Adds `step` and returns the value before. It orders no other access.
TC_DEVICE uint32_t tc_counter_draw(uint32_t *counter, uint32_t step) {
    return atomicAdd(counter, step);
}

// Adds one, and publishes what this thread did, or saw done through a barrier, before.
TC_DEVICE void tc_counter_signal(uint32_t *counter) {
    asm volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(counter) : "memory");
}

// Whether the counter reaches `value` within some tens of microseconds. If so, this acquires what
// its signals published.
TC_DEVICE bool tc_counter_await(const uint32_t *counter, uint32_t value) {
    TC_ROLLED
    for (int poll = 0; poll < 64; poll++) {
        uint32_t seen;
        asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(counter) : "memory");
        if (seen >= value)
            return true;
    }
    return false;
}

// ---- Clusters. Every thread of a cluster alternates one arrival with one wait.

#if __CUDA_ARCH__ >= 900

// Stores to the shared memory of the block `rank`, which must have started and not ended.
TC_DEVICE void tc_cluster_store(uint32_t rank, uint32_t offset, const uint32_t *words, int count) {
    uint32_t base;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(base) : "r"(tc_shared_address(0)), "r"(rank));
    TC_STORE_WORDS("st.shared::cluster", "r", base + offset, words, count);
}

// A word of that block's, which an arrival there and a wait here must have published.
TC_DEVICE uint32_t tc_cluster_load(uint32_t rank, uint32_t offset) {
    uint32_t at;
    uint32_t word;
    asm("mapa.shared::cluster.u32 %0, %1, %2;"
        : "=r"(at)
        : "r"(tc_shared_address(offset)), "r"(rank));
    asm volatile("ld.shared::cluster.b32 %0, [%1];" : "=r"(word) : "r"(at) : "memory");
    return word;
}

// Publishes all this thread's accesses. It waits for its global stores, so keep it far from them.
TC_DEVICE void tc_cluster_arrive(void) {
    asm volatile("barrier.cluster.arrive.aligned;" ::: "memory");
}

// Publishes only this thread's accesses to its own block's shared memory, which is much cheaper.
TC_DEVICE void tc_cluster_arrive_local(void) {
    asm volatile("fence.release.sync_restrict::shared::cta.cluster;\n"
                 "barrier.cluster.arrive.relaxed.aligned;" ::
                     : "memory");
}

TC_DEVICE void tc_cluster_wait(void) {
    asm volatile("barrier.cluster.wait.aligned;" ::: "memory");
}

#endif

#endif
