"""The engines of this process, by name."""

import re
import threading

from . import _core


class _ThreadQueue(threading.local):
    """Threads that shared a queue would take turns, and could get each other's index errors."""

    def __init__(self, engine: "_core.EngineHandle") -> None:
        self.queue = _core.create_queue(engine)


class Engine:
    def __init__(self, name: str, kind: str, index: int) -> None:
        handle, self.device = _core.create_engine(kind, index)
        self.name = name
        self.thread = _ThreadQueue(handle)


CPU = Engine("cpu", "cpu", 0)
_opened = {CPU.name: CPU}


def open_engine(name: str) -> Engine:
    match = re.fullmatch(r"cpu|(gpu|ocl)(?::(\d+))?", name)
    if not match:
        raise ValueError(f"engine must be cpu, gpu, gpu:N, ocl or ocl:N, not {name!r}")
    if not match[1]:
        return CPU
    kind, index = match[1], int(match[2] or 0)
    name = f"{kind}:{index}"
    # Of threads that race here, all get the first one's engine.
    return _opened.get(name) or _opened.setdefault(name, Engine(name, kind, index))


def engines() -> dict[str, str]:
    """Each engine's name, with its device's.

    `gpu:N` counts the OpenCL devices of type GPU, and `ocl:N` all OpenCL devices.
    """
    names = [f"{kind}:{i}" for kind in ("gpu", "ocl") for i in range(_core.count_devices(kind))]
    return {name: open_engine(name).device for name in (CPU.name, *names)}
