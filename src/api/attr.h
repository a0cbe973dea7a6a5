#ifndef TF_API_ATTR_H
#define TF_API_ATTR_H

#include "api/handles.h"

/* Puts the attributes, or the defaults for NULL, into a request. */
void tf_attr_apply(const tfold_primitive_attr_t *attr, tf_descriptor_t *request);

#endif
