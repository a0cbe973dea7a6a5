#include "algebra/target.h"

const tf_f32 tf_exp_bounds_f32[2] = {-88, 0};
const tf_f64 tf_exp_bounds_f64[2] = {-709, 0};
