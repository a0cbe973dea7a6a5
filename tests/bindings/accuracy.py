"""The library's error bounds, as doc/reduction.md states them."""

import ml_dtypes
import numpy as np


def error_bound(name, x, exact, axis=None, keepdims=False):
    """How far the reduction `name` of `x` may be from `exact`, before it is stored."""
    is_double = x.dtype.name not in ("float32", "float16", "bfloat16")
    unit = 2.0**-44 if is_double else 2.0**-16
    count = x.size / max(np.size(exact), 1)
    if name in ("sum", "mean"):
        total = np.abs(x.astype(np.float64)).sum(axis, keepdims=keepdims)
        return unit * total / (max(count, 1) if name == "mean" else 1)
    if name == "prod":
        return count * (2.0**-52 if is_double else 2.0**-23) * np.abs(exact)
    if name == "logsumexp":
        return unit * np.maximum(1, np.abs(exact))
    return {"var": 4, "std": 4, "vector_norm": 1, "min": 0, "max": 0}[name] * unit * np.abs(exact)


def assert_within(actual, exact, bound):
    """Allows for `bound`, and for the one rounding of the store."""
    actual, exact = np.asarray(actual), np.asarray(exact, np.longdouble)
    assert actual.shape == exact.shape
    limits = ml_dtypes.finfo(actual.dtype)
    with np.errstate(all="ignore"):
        rounding = (np.abs(exact) + bound) * float(limits.eps) / 2 + float(
            limits.smallest_subnormal
        )
        wide = actual.astype(np.float64)
        is_close = np.abs(wide - exact) <= bound + rounding
        is_rounded = wide == exact.astype(np.float64).astype(actual.dtype).astype(np.float64)
    is_right = (is_close & np.isfinite(exact)) | is_rounded | (np.isnan(wide) & np.isnan(exact))
    assert is_right.all(), f"{wide[~is_right][:4]} should be {exact[~is_right][:4]}"
