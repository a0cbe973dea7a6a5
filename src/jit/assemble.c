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

/* NULL for any other line, and for an #include that only the C side reaches. */
static const tf_embedded_t *included_by(const char *line) {
    static const char quoted[] = "#include \"";
    if (strncmp(line, quoted, strlen(quoted)) != 0) return NULL;
    return find_file(line + strlen(quoted), strcspn(line + strlen(quoted), "\""));
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as our own files include each other */
static void expand(const assembly_t *assembly, const char *path, const char *text, size_t size) {
    static const char parts[] = "#include OPERATOR_PARTS";
    const tf_kernel_t *kernel = assembly->kernel;
    tf_text_printf(assembly->source, "#line 1 \"%s\"\n", path);
    int number = 1;
    for (const char *line = text; line < text + size; number++) {
        const size_t length = strcspn(line, "\n") + 1;
        const tf_embedded_t *included = included_by(line);
        const bool takes_parts = strncmp(line, parts, strlen(parts)) == 0;
        if (included) expand(assembly, included->path, included->text, strlen(included->text));
        if (takes_parts)
            expand(assembly, "parts", kernel->constants.data + kernel->parts.begin,
                   kernel->parts.end - kernel->parts.begin);
        if (included || takes_parts)
            tf_text_printf(assembly->source, "#line %d \"%s\"\n", number + 1, path);
        else
            tf_text_append(assembly->source, line, length);
        line += length;
    }
}

static void expand_kernel_file(const assembly_t *assembly, const char *name) {
    char path[80];
    const tf_embedded_t *file =
        find_file(path, (size_t)snprintf(path, sizeof path, "gpu/kernels/%s.cl", name));
    expand(assembly, file->path, file->text, strlen(file->text));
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
                   "#define TF_HAS_F64 %d\n#define TF_HAS_ATOMICS64 %d\n#define TF_PTX %d\n",
                   caps->f64, caps->atomics64, caps->ptx);
    const assembly_t assembly = {source, kernel};
    const char *text = kernel->constants.data;
    if (tf_kernel_has_own_source(kernel)) expand_kernel_file(&assembly, "own_prelude");
    tf_text_append(source, text + kernel->sources.begin,
                   kernel->sources.end - kernel->sources.begin);
    tf_text_append(source, text, kernel->sources.begin);
    tf_text_printf(source, "%s\n", text + kernel->parts.end);
    expand_kernel_file(&assembly, kernel->name);
}
