// A table of the objects behind a library's integer handles. No id is ever issued twice, so a stale
// one stays invalid.
#ifndef TC_RUNTIME_HANDLES_H
#define TC_RUNTIME_HANDLES_H

#include <pthread.h>
#include <stddef.h>

#include "runtime/status.h"

enum { TC_MOST_HANDLES = 1 << 18, TC_HANDLES_PER_CHUNK = 64 };

// The first member of a library's object. Its address is good for the life of the process.
typedef struct tc_handle {
    int id; // positive, or 0 unless published
    int index;
    int generation;
    pthread_rwlock_t lock;
    struct tc_handle *next_free;
} tc_handle;

typedef struct {
    size_t object_bytes;
    const char *object_name; // for messages
    pthread_mutex_t free_list_lock;
    tc_handle *free_list;
    int chunk_count;
    // Chunks never move, so finding an object takes no lock.
    _Atomic(char *) chunks[TC_MOST_HANDLES / TC_HANDLES_PER_CHUNK];
} tc_handle_table;

#define TC_HANDLE_TABLE(type, name)                          \
    {                                                        \
        .object_bytes = sizeof(type), .object_name = (name), \
        .free_list_lock = PTHREAD_MUTEX_INITIALIZER          \
    }

typedef enum { TC_HANDLE_READ, TC_HANDLE_WRITE } tc_handle_access;

// An object is reserved, published, revoked and recycled, or else recycled unpublished. Unless it
// is published no other thread can reach it, so the caller fills and empties it without a lock.

// All of the object but its tc_handle is zeros.
tc_status tc_handle_reserve(tc_handle_table *table, tc_handle **handle);
// Returns the new id.
int tc_handle_publish(tc_handle *handle);
// Takes a handle that is locked for writing, and unlocks it.
void tc_handle_revoke(tc_handle *handle);
void tc_handle_recycle(tc_handle_table *table, tc_handle *handle);

// Waits for the lock. NULL, with no message set, unless `id` is published.
tc_handle *tc_handle_lock(tc_handle_table *table, int id, tc_handle_access access);
void tc_handle_unlock(tc_handle *handle);

#endif
