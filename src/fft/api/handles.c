#include "fft/api/handles.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>

// An id is a generation, counted from 1, above an index. Entries come in chunks that never move,
// so that finding one takes no lock.
enum {
    INDEX_BITS = 18,
    MAX_ENTRIES = 1 << INDEX_BITS,
    LAST_GENERATION = INT_MAX >> INDEX_BITS,
    CHUNK_ENTRIES = 64
};

static _Atomic(fft_handle *) chunks[MAX_ENTRIES / CHUNK_ENTRIES];

static pthread_mutex_t free_list_lock = PTHREAD_MUTEX_INITIALIZER;
static fft_handle *free_list;
static int chunk_count;

static void initialise_locks(fft_handle *entry) {
    pthread_rwlockattr_t attributes;
    pthread_rwlockattr_init(&attributes);
#ifdef __GLIBC__
    // Otherwise threads that keep executing would starve a setter or a destroyer.
    pthread_rwlockattr_setkind_np(&attributes, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
#endif
    pthread_rwlock_init(&entry->lock, &attributes);
    pthread_rwlockattr_destroy(&attributes);
    pthread_mutex_init(&entry->work_area_turn, NULL);
}

static tc_status grow_free_list(void) {
    if (chunk_count == MAX_ENTRIES / CHUNK_ENTRIES)
        return TC_FAIL(TC_ALLOC_FAILED, "all %d plan handles are taken; destroy some plans first",
                       MAX_ENTRIES);
    fft_handle *chunk = calloc(CHUNK_ENTRIES, sizeof *chunk);
    if (!chunk)
        return TC_FAIL(TC_ALLOC_FAILED, "there is no host memory left for a plan handle");
    for (int i = 0; i < CHUNK_ENTRIES; i++) {
        initialise_locks(&chunk[i]);
        chunk[i].index = chunk_count * CHUNK_ENTRIES + i;
        chunk[i].next_free = i + 1 < CHUNK_ENTRIES ? &chunk[i + 1] : NULL;
    }
    atomic_store_explicit(&chunks[chunk_count++], chunk, memory_order_release);
    free_list = chunk;
    return TC_OK;
}

static tc_status take_entry(fft_handle **entry) {
    pthread_mutex_lock(&free_list_lock);
    tc_status status = free_list ? TC_OK : grow_free_list();
    if (status == TC_OK) {
        *entry = free_list;
        free_list = free_list->next_free;
    }
    pthread_mutex_unlock(&free_list_lock);
    return status;
}

static void recycle_entry(fft_handle *entry) {
    if (entry->generation == LAST_GENERATION)
        return; // retired: another round would repeat an id
    pthread_mutex_lock(&free_list_lock);
    entry->next_free = free_list;
    free_list = entry;
    pthread_mutex_unlock(&free_list_lock);
}

static fft_handle *find_entry(tcfftHandle id) {
    if (id <= 0)
        return NULL;
    int index = id % MAX_ENTRIES;
    fft_handle *chunk = atomic_load_explicit(&chunks[index / CHUNK_ENTRIES], memory_order_acquire);
    return chunk ? &chunk[index % CHUNK_ENTRIES] : NULL;
}

size_t fft_handle_workspace_bytes(const fft_handle_state *state) {
    if (state->streamed)
        return fft_streamed_workspace_bytes(state->streamed);
    return state->transform ? fft_transform_workspace_bytes(state->transform) : 0;
}

void fft_handle_drop_plan(fft_handle_state *state) {
    if (state->transform)
        fft_transform_destroy(state->transform);
    if (state->streamed)
        fft_streamed_destroy(state->streamed);
    state->transform = NULL;
    state->streamed = NULL;
}

tc_status fft_handle_create(tcfftHandle *id) {
    fft_handle *entry = NULL;
    TC_TRY(take_entry(&entry));
    pthread_rwlock_wrlock(&entry->lock);
    entry->state = (fft_handle_state){.forward_scale = 1,
                                      .inverse_scale = 1,
                                      .auto_allocate = true,
                                      .work_area_calls.in_turn = true};
    entry->generation++;
    entry->id = entry->generation * MAX_ENTRIES + entry->index;
    *id = entry->id;
    fft_handle_unlock(entry);
    return TC_OK;
}

static void release(fft_handle_state *state) {
    const tc_device *device = &state->device;
    const bool is_idle = state->tracks_calls && tc_trail_finish(device, &state->tracked_calls);
    if (is_idle)
        fft_transform_free_idle_tables(state->transform);
    if (state->owns_work_area)
        (is_idle ? tc_device_free_idle : tc_device_free)(device, state->work_area);
    tc_trail_clear(device, &state->tracked_calls);
    tc_trail_clear(device, &state->work_area_calls);
    fft_handle_drop_plan(state);
    *state = (fft_handle_state){0};
}

tc_status fft_handle_destroy(tcfftHandle id) {
    fft_handle *entry = NULL;
    TC_TRY(fft_handle_lock(id, FFT_WRITE, &entry));
    entry->id = 0;
    fft_handle_unlock(entry);

    // Nobody else can reach the state now, and freeing may wait for the device.
    release(&entry->state);
    recycle_entry(entry);
    return TC_OK;
}

tc_status fft_handle_lock(tcfftHandle id, fft_access access, fft_handle **handle) {
    fft_handle *entry = find_entry(id);
    if (entry) {
        if (access == FFT_WRITE)
            pthread_rwlock_wrlock(&entry->lock);
        else
            pthread_rwlock_rdlock(&entry->lock);
        if (entry->id == id) {
            *handle = entry;
            return TC_OK;
        }
        fft_handle_unlock(entry);
    }
    return TC_FAIL(TC_INVALID_PLAN,
                   "plan is %d, which was destroyed or never created; pass a live handle from "
                   "tcfftCreate or a tcfftPlan call",
                   id);
}

tc_status fft_handle_lock_planned(tcfftHandle id, fft_handle **handle) {
    TC_TRY(fft_handle_lock(id, FFT_READ, handle));
    if (fft_handle_is_planned(&(*handle)->state))
        return TC_OK;
    fft_handle_unlock(*handle);
    return TC_FAIL(TC_INVALID_PLAN,
                   "plan is %d, which has not been planned yet; call a tcfftMakePlan function on "
                   "it first",
                   id);
}

void fft_handle_unlock(fft_handle *handle) {
    pthread_rwlock_unlock(&handle->lock);
}
