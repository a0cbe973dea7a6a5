"""What tfold needs of each family of arrays: NumPy's, PyTorch's and its own on a device."""

import abc
import functools
from collections.abc import Callable
from typing import Any

from ._engines import CPU, Engine


class Family(abc.ABC):
    """Its arrays have a `shape` and a `dtype`."""

    engine: Engine = CPU

    @abc.abstractmethod
    def readable(self, x: Any) -> Any:
        """`x` itself if the library can read it where it lies, or else a copy."""

    @abc.abstractmethod
    def handle(self, array: Any) -> object:
        """The array in a form that the extension takes."""

    @abc.abstractmethod
    def empty(self, shape: tuple[int, ...], element: str) -> Any: ...

    @abc.abstractmethod
    def cast(self, array: Any, element: str) -> Any: ...

    @abc.abstractmethod
    def to_numpy(self, array: Any) -> Any: ...

    def maker(self, shape: tuple[int, ...], element: str) -> Callable[[], Any]:
        """Calls `empty`, for a caller that needs many such arrays."""
        return functools.partial(self.empty, shape, element)

    def result(self, array: Any) -> Any:
        """What the user gets for a new array."""
        return array

    def will_write(self, array: Any) -> None:  # noqa: B027
        """Called before the library writes to an array of the user's."""
