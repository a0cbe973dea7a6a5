/* benchdnn's spelling of post-ops, such as sum+linear:2:1+add:f32:per_oc. */
#ifndef BD_SYNTAX_POST_OPS_H
#define BD_SYNTAX_POST_OPS_H

#include "base/text.h"

bd_names_t bd_type_names;

bool bd_parse_post_ops(const char *word, bd_post_ops_t *chain, bd_text_t *error);
void bd_append_post_ops(bd_text_t *text, const bd_post_ops_t *chain);

#endif
