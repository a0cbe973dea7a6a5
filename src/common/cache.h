/* A thread-safe cache of reference-counted values, least recently used out first. Keys are compared
 * whole. Threads that miss on one key make its value once, and eviction only drops a reference. */
#ifndef TF_COMMON_CACHE_H
#define TF_COMMON_CACHE_H

#include "common/status.h"

typedef struct tf_cache_entry tf_cache_entry_t;

typedef struct {
    tfold_cache_kind_t cache;
    /* The engine that the value belongs to; part of the key. */
    const void *owner;
    const void *key;
    size_t key_size;
    /* Called on a miss, with no lock held. A failure is not kept. */
    tfold_status_t (*make)(const void *argument, void **value);
    const void *argument;
    void (*destroy)(void *value);
} tf_cache_request_t;

/* Gives a reference to the entry for the key. */
tfold_status_t tf_cache_get(const tf_cache_request_t *request, tf_cache_entry_t **entry);
void *tf_cache_value(const tf_cache_entry_t *entry);
void tf_cache_retain(tf_cache_entry_t *entry);
/* Accepts NULL. */
void tf_cache_release(tf_cache_entry_t *entry);
/* Notes that a miss of the kernel cache needed no build. */
void tf_cache_count_load(void);
/* Drops all of an engine's entries from both caches. */
void tf_cache_forget(const void *owner);

#endif
