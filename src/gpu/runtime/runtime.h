/* All that the engine asks of OpenCL: devices, buffers, builds and queues. Every `cl*` call is in
 * this folder. */
#ifndef TF_GPU_RUNTIME_H
#define TF_GPU_RUNTIME_H

/* For the declarations of shared virtual memory. A driver of OpenCL 1.2 is enough. */
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include "common/engine.h"
#include "tfold/tfold_ocl.h"

typedef struct {
    cl_device_id id;
    cl_context context;
    size_t max_buffer_bytes;
    bool has_svm, is_hopper;
    /* Its name and versions, and its driver's. */
    tf_text_t identity;
} tf_device_t;

/* Gives the number of devices of a kind, and in `*id`, unless that is NULL, the one at `index`. */
tfold_status_t tf_device_find(tfold_engine_kind_t kind, size_t index, cl_device_id *id,
                              size_t *count);
/* Retains `context`, or makes one if it is NULL, and describes the device in `engine`. */
tfold_status_t tf_device_open(tf_device_t *device, cl_device_id id, cl_context context,
                              tfold_engine_t *engine);
void tf_device_close(tf_device_t *device);

/* A buffer begins with a tf_window_t. */
tfold_status_t tf_buffer_create(const tf_device_t *device, size_t size, const void *contents,
                                void **buffer);
/* Retains a cl_mem of the host's, and gives its size. A sub-buffer becomes its parent, and moves
 * the place's offset: OpenCL leaves undefined a kernel that takes both and writes one. */
tfold_status_t tf_buffer_adopt(const tf_device_t *device, cl_mem mem, tf_place_t *place,
                               size_t *size);
/* The host's shared virtual memory, from `pointer` on. */
tfold_status_t tf_buffer_share(const tf_device_t *device, void *pointer, void **buffer);
/* Each is NULL for a buffer of the other kind. */
cl_mem tf_buffer_mem(const void *buffer);
char *tf_buffer_shared(const void *buffer);
void tf_buffer_release(void *buffer);

/* What a program is built from. */
typedef struct {
    /* The kernel's. */
    const char *name;
    char options[128];
    tf_text_t text;
} tf_source_t;

/* Chooses the options, and starts the text with a comment that names them and the device. Only
 * NVIDIA's compiler takes a limit on `registers`; 0 is none. */
void tf_source_begin(tf_source_t *source, const tf_device_t *device, const tf_caps_t *caps,
                     const char *name, int registers);

/* A built kernel. Threads may launch it at once. */
typedef struct tf_program tf_program_t;

tfold_status_t tf_program_build(const tf_device_t *device, const tf_source_t *source,
                                tf_program_t **program);
/* Takes what tf_program_save() gave for the same source. False, and no message, if it cannot. */
bool tf_program_load(const tf_device_t *device, const tf_source_t *source, tf_bytes_t binary,
                     tf_program_t **program);
tfold_status_t tf_program_save(const tf_device_t *device, const tf_program_t *program,
                               tf_text_t *binary);
void tf_program_destroy(tf_program_t *program);

/* A queue that keeps its commands in order, by events if it must. One thread uses it at a time. */
typedef struct {
    cl_command_queue queue;
    bool out_of_order;
    /* What the next command waits for. */
    cl_event last;
} tf_queue_t;

/* Retains `host_queue`, or makes one if it is NULL. */
tfold_status_t tf_queue_open(tf_queue_t *queue, const tf_device_t *device,
                             cl_command_queue host_queue);
void tf_queue_close(tf_queue_t *queue);

typedef struct {
    tf_program_t *program;
    size_t groups, group_size;
    /* The kernel's first argument, then its buffers. */
    const void *values;
    size_t values_bytes;
    void *const *buffers;
    int buffer_count;
} tf_dispatch_t;

tfold_status_t tf_queue_launch(tf_queue_t *queue, const tf_dispatch_t *dispatch);
tfold_status_t tf_queue_fill(tf_queue_t *queue, tf_place_t to, size_t size, unsigned char byte);
/* These two return when done. */
tfold_status_t tf_queue_write(tf_queue_t *queue, tf_place_t to, size_t size, const void *data);
tfold_status_t tf_queue_read(tf_queue_t *queue, tf_place_t from, size_t size, void *data);
/* Makes later commands wait for the host's events. */
tfold_status_t tf_queue_await(tf_queue_t *queue, int count, const cl_event *events);
/* An event, for the caller to release, that follows all commands so far. */
tfold_status_t tf_queue_mark(tf_queue_t *queue, cl_event *event);
/* Waits for the commands so far; on an out-of-order queue, not for the host's. */
tfold_status_t tf_queue_finish(tf_queue_t *queue);
/* The same for a tenth of a second at most. Gives whether they are done. */
bool tf_queue_finishes_soon(tf_queue_t *queue);

#endif
