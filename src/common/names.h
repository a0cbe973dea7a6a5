/* Names for messages. Those of the public enumerations are in tfold.h. */
#ifndef TF_COMMON_NAMES_H
#define TF_COMMON_NAMES_H

/* "src", "index_plan" and so on, for a valid TFOLD_ARG_ value. */
const char *tf_arg_name(int arg);

#endif
