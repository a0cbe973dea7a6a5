#include "common/cache.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define DEFAULT_CAPACITY 1024

typedef struct {
    const void *owner;
    const void *bytes;
    size_t size;
} cache_key_t;

static unsigned hash_key(const cache_key_t *key) {
    return (unsigned)(XXH3_64bits(key->bytes, key->size) ^ (uintptr_t)key->owner >> 4);
}

static bool keys_differ(const cache_key_t *a, const cache_key_t *b) {
    return a->owner != b->owner || a->size != b->size || memcmp(a->bytes, b->bytes, a->size) != 0;
}

#define HASH_FUNCTION(key, length, hash) ((hash) = hash_key((const cache_key_t *)(key)))
#define HASH_KEYCMP(a, b, length) keys_differ((const cache_key_t *)(a), (const cache_key_t *)(b))
#define HASH_NONFATAL_OOM 1
#define uthash_nonfatal_oom(entry) ((entry)->listed = false)
#include <uthash.h>
#include <utlist.h>

struct tf_cache_entry {
    UT_hash_handle hh;
    /* Most recently used last. */
    tf_cache_entry_t *prev, *next;
    atomic_long references;
    bool listed, unfinished;
    /* NULL while it is being made, and if that failed. */
    void *value;
    void (*destroy)(void *value);
    cache_key_t key;
    char key_bytes[];
};

typedef struct {
    tf_cache_entry_t *table, *by_use;
    tfold_cache_stats_t stats;
    size_t unfinished;
} cache_t;

static cache_t caches[2];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t made = PTHREAD_COND_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;

void *tf_cache_value(const tf_cache_entry_t *entry) { return entry->value; }

void tf_cache_retain(tf_cache_entry_t *entry) { entry->references++; }

void tf_cache_release(tf_cache_entry_t *entry) {
    if (!entry || --entry->references > 0) return;
    if (entry->value) entry->destroy(entry->value);
    free(entry);
}

/* Takes an entry out and chains it to `*dropped`, to be released once the lock is. */
static void unlist(cache_t *cache, tf_cache_entry_t *entry, tf_cache_entry_t **dropped) {
    // NOLINTBEGIN(clang-analyzer-core.NullDereference): both hold the entry, so neither is empty
    HASH_DELETE(hh, cache->table, entry);
    DL_DELETE(cache->by_use, entry);
    // NOLINTEND(clang-analyzer-core.NullDereference)
    entry->listed = false;
    cache->stats.size--;
    LL_PREPEND(*dropped, entry);
}

/* An unfinished entry stays, so that later threads find it and do not make the value again. */
static void trim(cache_t *cache, tf_cache_entry_t **dropped) {
    tf_cache_entry_t *entry, *next;
    DL_FOREACH_SAFE(cache->by_use, entry, next) {
        if (cache->stats.size - cache->unfinished <= cache->stats.capacity) return;
        if (entry->unfinished) continue;
        unlist(cache, entry, dropped);
        cache->stats.evictions++;
    }
}

static void before_fork(void) { pthread_mutex_lock(&lock); }
static void after_fork_in_parent(void) { pthread_mutex_unlock(&lock); }

/* The threads that were making or awaiting values do not exist in the child. */
static void after_fork_in_child(void) {
    tf_cache_entry_t *entry, *next, *abandoned = NULL;
    for (cache_t *cache = caches; cache < caches + 2; cache++) {
        DL_FOREACH_SAFE(cache->by_use, entry, next) {
            if (entry->unfinished) unlist(cache, entry, &abandoned);
        }
        cache->unfinished = 0;
    }
    pthread_cond_init(&made, NULL);
    pthread_mutex_unlock(&lock);
}

static void start(void) {
    const char *text = getenv("TFOLD_CACHE_CAPACITY");
    char *end = NULL;
    const long long asked = text ? strtoll(text, &end, 10) : -1;
    const size_t capacity = asked >= 0 && end != text && !*end ? (size_t)asked : DEFAULT_CAPACITY;
    caches[0].stats.capacity = caches[1].stats.capacity = capacity;
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

static void enter(void) {
    pthread_once(&once, start);
    pthread_mutex_lock(&lock);
}

static void leave(tf_cache_entry_t *dropped) {
    pthread_mutex_unlock(&lock);
    tf_cache_entry_t *entry, *next;
    LL_FOREACH_SAFE(dropped, entry, next) { tf_cache_release(entry); }
}

/* Gives a reference, or NULL on a miss. While another thread makes the value this waits, holding
 * the entry, which may be evicted before this thread wakes. */
static tf_cache_entry_t *find(cache_t *cache, const cache_key_t *key) {
    for (;;) {
        tf_cache_entry_t *entry;
        HASH_FIND(hh, cache->table, key, sizeof *key, entry);
        if (!entry) return NULL;
        tf_cache_retain(entry);
        while (entry->unfinished) pthread_cond_wait(&made, &lock);
        if (entry->value) return entry;
        tf_cache_release(entry);
    }
}

static tf_cache_entry_t *insert(cache_t *cache, const tf_cache_request_t *request) {
    tf_cache_entry_t *entry = malloc(sizeof *entry + request->key_size);
    if (!entry) return NULL;
    *entry = (tf_cache_entry_t){
        .references = 2, .listed = true, .unfinished = true, .destroy = request->destroy};
    memcpy(entry->key_bytes, request->key, request->key_size);
    entry->key = (cache_key_t){request->owner, entry->key_bytes, request->key_size};
    HASH_ADD(hh, cache->table, key, sizeof entry->key, entry);
    if (!entry->listed) {
        free(entry);
        return NULL;
    }
    DL_APPEND(cache->by_use, entry);
    cache->stats.size++;
    cache->unfinished++;
    return entry;
}

tfold_status_t tf_cache_get(const tf_cache_request_t *request, tf_cache_entry_t **entry) {
    cache_t *cache = &caches[request->cache];
    const cache_key_t key = {request->owner, request->key, request->key_size};
    enter();
    *entry = find(cache, &key);
    if (*entry) {
        cache->stats.hits++;
        if ((*entry)->listed) {
            DL_DELETE(cache->by_use, *entry);
            DL_APPEND(cache->by_use, *entry);
        }
        leave(NULL);
        return TFOLD_SUCCESS;
    }
    cache->stats.misses++;
    tf_cache_entry_t *fresh = insert(cache, request), *dropped = NULL;
    leave(NULL);
    if (!fresh) return tf_no_memory("a cache entry");

    void *value = NULL;
    const tfold_status_t status = request->make(request->argument, &value);
    enter();
    fresh->unfinished = false;
    cache->unfinished--;
    if (status == TFOLD_SUCCESS)
        fresh->value = value;
    else
        unlist(cache, fresh, &dropped);
    trim(cache, &dropped);
    pthread_cond_broadcast(&made);
    leave(dropped);
    if (status == TFOLD_SUCCESS)
        *entry = fresh;
    else
        tf_cache_release(fresh);
    return status;
}

void tf_cache_count_load(void) {
    enter();
    caches[TFOLD_CACHE_KERNELS].stats.loads++;
    leave(NULL);
}

void tf_cache_forget(const void *owner) {
    tf_cache_entry_t *entry, *next, *dropped = NULL;
    enter();
    for (cache_t *cache = caches; cache < caches + 2; cache++) {
        DL_FOREACH_SAFE(cache->by_use, entry, next) {
            if (entry->key.owner == owner) unlist(cache, entry, &dropped);
        }
    }
    leave(dropped);
}

void tfold_set_cache_capacity(size_t capacity) {
    tf_cache_entry_t *dropped = NULL;
    enter();
    for (cache_t *cache = caches; cache < caches + 2; cache++) {
        cache->stats.capacity = capacity;
        trim(cache, &dropped);
    }
    leave(dropped);
}

tfold_status_t tfold_get_cache_stats(tfold_cache_kind_t kind, tfold_cache_stats_t *stats) {
    TF_REQUIRE(stats);
    if (kind != TFOLD_CACHE_PRIMITIVES && kind != TFOLD_CACHE_KERNELS)
        return tf_invalid("unknown cache %d", (int)kind);
    enter();
    *stats = caches[kind].stats;
    stats->size -= caches[kind].unfinished;
    leave(NULL);
    return TFOLD_SUCCESS;
}
