#include "runtime/handles.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// id = generation * TC_MOST_HANDLES + index, with generations counted from 1.
enum { LAST_GENERATION = INT_MAX / TC_MOST_HANDLES };

static tc_handle *handle_in(const tc_handle_table *table, char *chunk, int place) {
    return (tc_handle *)(chunk + (size_t)place * table->object_bytes);
}

static void initialise_lock(pthread_rwlock_t *lock) {
    pthread_rwlockattr_t attributes;
    pthread_rwlockattr_init(&attributes);
#ifdef __GLIBC__
    // Otherwise threads that keep executing would starve a setter or a destroyer.
    pthread_rwlockattr_setkind_np(&attributes, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
#endif
    pthread_rwlock_init(lock, &attributes);
    pthread_rwlockattr_destroy(&attributes);
}

static tc_status grow_free_list(tc_handle_table *table) {
    if (table->chunk_count == TC_MOST_HANDLES / TC_HANDLES_PER_CHUNK)
        return TC_FAIL(TC_ALLOC_FAILED, "all %d plan handles are taken; destroy some plans first",
                       TC_MOST_HANDLES);
    char *chunk = calloc(TC_HANDLES_PER_CHUNK, table->object_bytes);
    if (!chunk)
        return TC_FAIL(TC_ALLOC_FAILED, "there is no host memory left for %s", table->object_name);
    for (int place = TC_HANDLES_PER_CHUNK - 1; place >= 0; place--) {
        tc_handle *handle = handle_in(table, chunk, place);
        initialise_lock(&handle->lock);
        handle->index = table->chunk_count * TC_HANDLES_PER_CHUNK + place;
        handle->next_free = table->free_list;
        table->free_list = handle;
    }
    atomic_store_explicit(&table->chunks[table->chunk_count++], chunk, memory_order_release);
    return TC_OK;
}

tc_status tc_handle_reserve(tc_handle_table *table, tc_handle **handle) {
    pthread_mutex_lock(&table->free_list_lock);
    tc_status status = table->free_list ? TC_OK : grow_free_list(table);
    if (status == TC_OK) {
        *handle = table->free_list;
        table->free_list = table->free_list->next_free;
    }
    pthread_mutex_unlock(&table->free_list_lock);
    return status;
}

int tc_handle_publish(tc_handle *handle) {
    pthread_rwlock_wrlock(&handle->lock); // a thread with a stale id may be comparing it
    const int id = ++handle->generation * TC_MOST_HANDLES + handle->index;
    handle->id = id;
    tc_handle_unlock(handle);
    return id;
}

void tc_handle_revoke(tc_handle *handle) {
    handle->id = 0;
    tc_handle_unlock(handle);
}

void tc_handle_recycle(tc_handle_table *table, tc_handle *handle) {
    memset(handle + 1, 0, table->object_bytes - sizeof *handle);
    if (handle->generation == LAST_GENERATION)
        return; // retired: another round would repeat an id
    pthread_mutex_lock(&table->free_list_lock);
    handle->next_free = table->free_list;
    table->free_list = handle;
    pthread_mutex_unlock(&table->free_list_lock);
}

tc_handle *tc_handle_lock(tc_handle_table *table, int id, tc_handle_access access) {
    if (id <= 0)
        return NULL;
    const int index = id % TC_MOST_HANDLES;
    char *chunk =
        atomic_load_explicit(&table->chunks[index / TC_HANDLES_PER_CHUNK], memory_order_acquire);
    if (!chunk)
        return NULL;
    tc_handle *handle = handle_in(table, chunk, index % TC_HANDLES_PER_CHUNK);
    if (access == TC_HANDLE_WRITE)
        pthread_rwlock_wrlock(&handle->lock);
    else
        pthread_rwlock_rdlock(&handle->lock);
    if (handle->id == id)
        return handle;
    tc_handle_unlock(handle);
    return NULL;
}

void tc_handle_unlock(tc_handle *handle) {
    pthread_rwlock_unlock(&handle->lock);
}
