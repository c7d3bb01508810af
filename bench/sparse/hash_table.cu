// Keys and values lie apart, since most lookups miss and never need a value. Each thread keeps
// several probes in flight, writes are coalesced, and launches start early as the library's do.
#include "bench/sparse/hash_table.h"
#include "device/primitives.h"

enum { THREADS = 256, OFFSETS = 27, CENTRE = 13, PROBES_AT_ONCE = 3 };

static constexpr uint64_t EMPTY = UINT64_MAX;

static __device__ uint32_t first_slot(const hash_job &job, uint64_t key) {
    key *= 0x9e3779b97f4a7c15U;
    return (uint32_t)((key ^ key >> 32) * 0xd6e8feb86659fd93U >> (64 - job.slot_bits));
}

static __device__ uint32_t next_slot(const hash_job &job, uint32_t slot) {
    return (slot + 1) & ((1U << job.slot_bits) - 1);
}

static __global__ void clear(const hash_job job) {
    tc_order_launches(true, true);
    size_t pair = (size_t)blockIdx.x * THREADS + threadIdx.x;
    if (2 * pair < 1U << job.slot_bits)
        reinterpret_cast<ulonglong2 *>(job.slot_keys)[pair] = {EMPTY, EMPTY};
}

static __global__ void insert(const hash_job job) {
    tc_order_launches(true, true);
    uint32_t site = blockIdx.x * THREADS + threadIdx.x;
    if (site >= job.count)
        return;
    uint64_t key = job.keys[site];
    uint32_t slot = first_slot(job, key);
    while (atomicCAS(reinterpret_cast<unsigned long long *>(job.slot_keys + slot), EMPTY, key) !=
           EMPTY)
        slot = next_slot(job, slot);
    job.slot_values[slot] = site;
    job.table[(size_t)CENTRE * job.pitch + site] = site;
    for (size_t offset = CENTRE + 1; job.mirrored && offset < OFFSETS; offset++)
        job.table[offset * job.pitch + site] = UINT32_MAX;
}

// The grid's y is the offsets' x and y.
static __global__ void look_up(const hash_job job) {
    tc_order_launches(true, false);
    uint32_t site = blockIdx.x * THREADS + threadIdx.x;
    if (site >= job.count)
        return;
    uint64_t x = (uint64_t)(blockIdx.y / 3) - 1;
    uint64_t y = (uint64_t)(blockIdx.y % 3) - 1;
    uint64_t first = job.keys[site] + (x << 2 * HASH_FIELD_BITS) + (y << HASH_FIELD_BITS) - 1;
    uint32_t slots[PROBES_AT_ONCE];
    uint64_t seen[PROBES_AT_ONCE];
    bool wanted[PROBES_AT_ONCE];
#pragma unroll
    for (uint32_t z = 0; z < PROBES_AT_ONCE; z++) {
        uint32_t offset = 3 * blockIdx.y + z;
        wanted[z] = job.mirrored ? offset < CENTRE : offset != CENTRE;
        slots[z] = first_slot(job, first + z);
        seen[z] = wanted[z] ? job.slot_keys[slots[z]] : EMPTY;
    }
    for (bool probing = true; probing;) {
        probing = false;
#pragma unroll
        for (uint32_t z = 0; z < PROBES_AT_ONCE; z++) {
            if (seen[z] != EMPTY && seen[z] != first + z) {
                slots[z] = next_slot(job, slots[z]);
                seen[z] = job.slot_keys[slots[z]];
                probing = true;
            }
        }
    }
    uint32_t found[PROBES_AT_ONCE];
#pragma unroll
    for (uint32_t z = 0; z < PROBES_AT_ONCE; z++)
        found[z] = seen[z] == EMPTY ? UINT32_MAX : job.slot_values[slots[z]];
#pragma unroll
    for (uint32_t z = 0; z < PROBES_AT_ONCE; z++) {
        size_t offset = 3 * blockIdx.y + z;
        if (wanted[z])
            job.table[offset * job.pitch + site] = found[z];
        if (job.mirrored && found[z] != UINT32_MAX)
            job.table[(OFFSETS - 1 - offset) * job.pitch + found[z]] = site;
    }
}

static cudaError_t launch(void (*kernel)(hash_job), uint32_t items, uint32_t columns,
                          const hash_job &job, cudaStream_t stream) {
    cudaFuncAttributes facts = {};
    cudaError_t error = cudaFuncGetAttributes(&facts, kernel);
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = facts.ptxVersion >= 90;
    cudaLaunchConfig_t config = {
        dim3((items + THREADS - 1) / THREADS, columns), dim3(THREADS), 0, stream, &early, 1};
    return error == cudaSuccess ? cudaLaunchKernelEx(&config, kernel, job) : error;
}

cudaError_t hash_build_map(const hash_job *job, cudaStream_t stream) {
    cudaError_t error = launch(clear, 1U << (job->slot_bits - 1), 1, *job, stream);
    if (error == cudaSuccess)
        error = launch(insert, job->count, 1, *job, stream);
    if (error == cudaSuccess)
        error = launch(look_up, job->count, job->mirrored ? 5 : 9, *job, stream);
    return error;
}
