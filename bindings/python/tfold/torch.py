"""`torch_scatter.scatter` on tfold, as the custom operator `tfold::scatter`."""

from typing import Any

import torch
from torch import Tensor

from . import _scatter

__all__ = ["scatter"]

_SELECTING = ("min", "max")


def _result_shape(src: Tensor, dim: int, extent: int) -> list[int]:
    return [*src.shape[:dim], extent, *src.shape[dim + 1 :]]


def _empty_outputs(src: Tensor, shape: list[int], finds_winners: bool) -> tuple[Tensor, Tensor]:
    return src.new_empty(shape), src.new_empty(shape if finds_winners else 0, dtype=torch.int64)


@torch.library.custom_op("tfold::scatter", mutates_args=())
def _operator(
    src: Tensor,
    index: Tensor,
    dim: int,
    base: Tensor | None,
    dim_size: int | None,
    reduce: str,
    finds_winners: bool,
) -> tuple[Tensor, Tensor]:
    """Folds `src` into a copy of `base`, or alone. `index` has the rank of `src`."""
    if base is not None:
        shape = list(base.shape)
    else:
        if dim_size is None:
            dim_size = max(int(index.max()) + 1, 0) if index.numel() else 0
        shape = _result_shape(src, dim, dim_size)
    result, winners = _empty_outputs(src, shape, finds_winners)
    with torch.no_grad():
        _scatter.scatter(
            "elements",
            result if base is None else base,
            index,
            src,
            dim,
            reduce,
            init="none" if base is None else "include",
            bounds="error",
            deterministic=True,
            out=result,
            winners=winners if finds_winners else None,
        )
    return result, winners


@_operator.register_fake
def _(
    src: Tensor,
    index: Tensor,
    dim: int,
    base: Tensor | None,
    dim_size: int | None,
    reduce: str,
    finds_winners: bool,
) -> tuple[Tensor, Tensor]:
    if base is not None:
        return _empty_outputs(src, list(base.shape), finds_winners)
    extent: Any = torch.library.get_ctx().new_dynamic_size() if dim_size is None else dim_size
    return _empty_outputs(src, _result_shape(src, dim, extent), finds_winners)


def _save(ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, Tensor]) -> None:
    src, index, ctx.dim, base, _, ctx.reduce, _ = inputs
    ctx.src_shape = src.shape
    factors = (src, base) if ctx.reduce == "mul" else (None, None)
    ctx.save_for_backward(index, output[1], *factors)


class _Routes:
    """Where each element of `src` went, in a result like `grad`."""

    def __init__(self, index: Tensor, dim: int, src_shape: torch.Size, grad: Tensor) -> None:
        index = index.long()
        self.index = torch.where(index < 0, index + grad.shape[dim], index)
        self.dim = dim
        self.src_shape = src_shape
        self.result_shape = grad.shape

    def gather(self, result: Tensor) -> Tensor:
        return result.gather(self.dim, self.index.expand(self.src_shape))

    def fold(self, values: Tensor, reduce: str) -> Tensor:
        identity = values.new_full(self.result_shape, int(reduce == "mul"))
        folded: Tensor = _operator(values, self.index, self.dim, identity, None, reduce, False)[0]
        return folded

    def counts(self) -> Tensor:
        """Updates for each element of the result, with extent 1 where the index broadcasts."""
        shape = _result_shape(self.index, self.dim, self.src_shape[self.dim])
        ones, extent = self.index.new_ones(()).expand(shape), self.result_shape[self.dim]
        counts: Tensor = _operator(ones, self.index, self.dim, None, extent, "sum", False)[0]
        return counts

    def positions(self) -> Tensor:
        """Each element's coordinate along `dim`."""
        trailing = [1] * (len(self.src_shape) - self.dim - 1)
        length = self.src_shape[self.dim]
        return torch.arange(length, device="cpu").reshape(length, *trailing)


def _product_of_others(routes: _Routes, src: Tensor) -> Tensor:
    """Zeros are counted apart, since a product cannot be divided by them."""
    is_zero = src == 0
    factors = src.masked_fill(is_zero, 1)
    other_zeros = routes.gather(routes.fold(is_zero.long(), "sum")) - is_zero.long()
    return (routes.gather(routes.fold(factors, "mul")) / factors).masked_fill(other_zeros > 0, 0)


def _backward(ctx: Any, grad: Tensor, _: Tensor) -> tuple[Tensor | None, ...]:
    index, winners, src, base = ctx.saved_tensors
    routes = _Routes(index, ctx.dim, ctx.src_shape, grad)
    needs_base = ctx.needs_input_grad[3]
    base_grad = grad if needs_base else None
    if ctx.reduce == "mean":
        src_grad = routes.gather(grad / routes.counts().clamp(min=1))
    elif ctx.reduce == "mul":
        scaled = grad if base is None else grad * base
        src_grad = routes.gather(scaled) * _product_of_others(routes, src)
        base_grad = grad * routes.fold(src, "mul") if needs_base else None
    elif ctx.reduce in _SELECTING:
        src_grad = routes.gather(grad).masked_fill(routes.gather(winners) != routes.positions(), 0)
        base_grad = grad.masked_fill(winners >= 0, 0) if needs_base else None
    else:
        src_grad = routes.gather(grad)
    return src_grad, None, None, base_grad, None, None, None


_operator.register_autograd(_backward, setup_context=_save)


def scatter(
    src: Tensor,
    index: Tensor,
    dim: int = -1,
    out: Tensor | None = None,
    dim_size: int | None = None,
    reduce: str = "sum",
) -> Tensor:
    """Folds each element of `src` into the position along `dim` that `index` names.

    `reduce` is `sum` (or `add`), `mul`, `mean`, `min` or `max`. A one-dimensional `index` lies
    along `dim`; any other gets trailing axes, and broadcasts. Without `out`, the result has extent
    `dim_size`, by default `index.max() + 1`, and holds 0 (1 for `mul`) where nothing lands.
    With `out`, the elements are folded into its values, in place.
    """
    if reduce not in ("sum", "add", "mul", "mean", *_SELECTING):
        raise ValueError(f"reduce must be one of sum, add, mul, mean, min, max, not {reduce!r}")
    if reduce == "mean" and out is not None:
        raise ValueError(
            "mean takes no out=: torch_scatter adds the old value but does not count it"
        )
    if not -src.dim() <= dim < src.dim():
        raise IndexError(f"dim {dim} is outside a tensor of rank {src.dim()}")
    dim %= src.dim()
    leading = dim if index.dim() == 1 else 0
    index = index.reshape(
        [*[1] * leading, *index.shape, *[1] * (src.dim() - leading - index.dim())]
    )
    records = torch.is_grad_enabled() and any(t is not None and t.requires_grad for t in (src, out))
    # A product's gradient needs the old values, which are about to be overwritten.
    base = out.clone() if out is not None and records and reduce == "mul" else out
    finds_winners = records and reduce in _SELECTING
    reduce = "sum" if reduce == "add" else reduce
    result: Tensor = _operator(src, index, dim, base, dim_size, reduce, finds_winners)[0]
    return result if out is None else out.copy_(result)
