/* Puts a program together: the public codes, a kernel's constants, then its file with each #include
 * replaced by the embedded text. */
#include <stdio.h>
#include <string.h>

#include "jit/embedded.h"
#include "jit/kernel.h"

typedef struct {
    tf_text_t *source;
    const tf_kernel_t *kernel;
} assembly_t;

static const tf_embedded_t *find_file(const char *path, size_t length) {
    for (const tf_embedded_t *file = tf_embedded; file->path; file++)
        if (strlen(file->path) == length && memcmp(file->path, path, length) == 0) return file;
    return NULL;
}

static const tf_embedded_t *find_named(const char *format, const char *name) {
    char path[80];
    return find_file(path, (size_t)snprintf(path, sizeof path, format, name));
}

/* NULL for any other line, and for an #include that only the C side reaches. */
static const tf_embedded_t *included_by(const assembly_t *assembly, const char *line) {
    static const char quoted[] = "#include \"", fold[] = "#include FOLD_FILE";
    if (strncmp(line, fold, strlen(fold)) == 0 && assembly->kernel->fold)
        return find_named("algebra/fold_%s.inc", assembly->kernel->fold);
    if (strncmp(line, quoted, strlen(quoted)) != 0) return NULL;
    return find_file(line + strlen(quoted), strcspn(line + strlen(quoted), "\""));
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as our own files include each other */
static void expand(const assembly_t *assembly, const tf_embedded_t *file) {
    tf_text_printf(assembly->source, "#line 1 \"%s\"\n", file->path);
    int number = 1;
    for (const char *line = file->text; *line; number++) {
        const size_t length = strcspn(line, "\n") + 1;
        const tf_embedded_t *included = included_by(assembly, line);
        if (included) {
            expand(assembly, included);
            tf_text_printf(assembly->source, "#line %d \"%s\"\n", number + 1, file->path);
        } else {
            tf_text_append(assembly->source, line, length);
        }
        line += length;
    }
}

static void define_code(tf_text_t *source, const char *prefix, const char *name, int code) {
    tf_text_printf(source, "#define TFOLD_%s", prefix);
    for (; *name; name++) tf_text_printf(source, "%c", *name >= 'a' ? *name - 'a' + 'A' : *name);
    tf_text_printf(source, " %d\n", code);
}

void tf_jit_assemble(tf_text_t *source, const tf_kernel_t *kernel, const tf_caps_t *caps) {
    for (int code = 0; code < TFOLD_DATA_TYPE_COUNT; code++)
        define_code(source, "", tfold_data_type_name(code), code);
    for (int code = 0; code < TFOLD_ELTWISE_COUNT; code++)
        define_code(source, "ELTWISE_", tfold_eltwise_name(code), code);
    for (int code = 0; code < TFOLD_BINARY_COUNT; code++)
        define_code(source, "BINARY_", tfold_binary_name(code), code);
    tf_text_printf(source,
                   "#define TF_HAS_F64 %d\n#define TF_HAS_ATOMICS64 %d\n#define TF_PTX %d\n%s\n",
                   caps->f64, caps->atomics64, caps->ptx, tf_text_str(&kernel->constants));
    const assembly_t assembly = {source, kernel};
    expand(&assembly, find_named("gpu/kernels/%s.cl", kernel->name));
}
