"""tfold's plugin execution provider for ONNX Runtime 1.24 or later."""

import functools
import pathlib
from typing import TYPE_CHECKING

from . import _core

if TYPE_CHECKING:
    from onnxruntime import OrtEpDevice, SessionOptions

PROVIDER_NAME = "TfoldExecutionProvider"


def library_path() -> str:
    """The plugin, for `onnxruntime.register_execution_provider_library`."""
    path = pathlib.Path(_core.__file__).with_name("libtfold_onnxruntime.so")
    if not path.exists():
        raise FileNotFoundError(
            "this tfold was built without ONNX Runtime's C headers, and so without its provider; "
            "doc/onnxruntime.md says how to build with them"
        )
    return str(path)


@functools.cache
def _devices() -> "list[OrtEpDevice]":
    import onnxruntime

    if all(device.ep_name != PROVIDER_NAME for device in onnxruntime.get_ep_devices()):
        onnxruntime.register_execution_provider_library(PROVIDER_NAME, library_path())
    return [device for device in onnxruntime.get_ep_devices() if device.ep_name == PROVIDER_NAME]


def add_provider(options: "SessionOptions") -> None:
    """Makes sessions with these options use tfold. It registers the plugin if need be."""
    options.add_provider_for_devices(_devices(), {})
