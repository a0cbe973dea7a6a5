#ifndef TF_API_REPLAY_H
#define TF_API_REPLAY_H

#include "common/descriptor.h"

/* Appends a checked descriptor as the words that make benchdnn-lite run it. They hold no comma. */
void tf_print_replay(tf_text_t *text, const tf_descriptor_t *desc, bool in_place);

#endif
