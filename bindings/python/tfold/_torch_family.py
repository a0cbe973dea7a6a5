"""PyTorch's CPU tensors. This module is imported only once a tensor has been seen."""

from typing import Any

import torch

from ._elements import element_of, numpy_dtype
from ._family import Family


class TorchFamily(Family):
    def readable(self, x: torch.Tensor) -> torch.Tensor:
        if not x.is_cpu:
            raise TypeError(
                f"this tensor is on {x.device}, whose memory tfold cannot read; "
                "copy it with .cpu() first"
            )
        if x.layout != torch.strided or x.is_nested:
            raise TypeError("tfold takes dense tensors, not sparse or nested ones")
        if x.requires_grad and torch.is_grad_enabled():
            raise RuntimeError(
                "this tensor requires a gradient, which only tfold.torch.scatter records; "
                "pass tensor.detach()"
            )
        # DLPack has no way to say that a view is negated.
        return x.clone() if x.is_neg() or x.data_ptr() % x.element_size() else x

    def handle(self, array: torch.Tensor) -> object:
        return torch.to_dlpack(array)  # type: ignore[attr-defined]  # Documented, but not exported.

    def empty(self, shape: tuple[int, ...], element: str) -> torch.Tensor:
        return torch.empty(shape, dtype=getattr(torch, element), device="cpu")

    def cast(self, array: torch.Tensor, element: str) -> torch.Tensor:
        return array.to(dtype=getattr(torch, element))

    def to_numpy(self, array: torch.Tensor) -> Any:
        element = element_of(array.dtype)
        bits = array.view(torch.int16) if element == "bfloat16" else array
        return bits.detach().numpy().view(numpy_dtype(element))

    def will_write(self, array: torch.Tensor) -> None:
        # Autograd can then tell that a tensor which it saved has changed.
        torch.autograd.graph.increment_version(array)


TORCH = TorchFamily()
