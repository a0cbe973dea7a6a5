/* The kernel and algebra files, which the build turns into arrays. */
#ifndef TF_JIT_EMBEDDED_H
#define TF_JIT_EMBEDDED_H

typedef struct {
    /* As in an #include. */
    const char *path;
    const char *text;
} tf_embedded_t;

/* Ends with a NULL path. */
extern const tf_embedded_t tf_embedded[];

#endif
