"""oneDNN's CPU reduction, through the C API of its version 3."""

import ctypes
import sys
from contextlib import ExitStack
from pathlib import Path

from .inputs import Array
from .problem import NoForm, Problem
from .timing import clock

# From dnnl_types.h.
TYPES = {"f16": 1, "bf16": 2, "f32": 3, "s32": 4, "s8": 5, "u8": 6}
ALGS = {
    "max": 0x2FFF2,
    "min": 0x2FFF3,
    "sum": 0x2FFF4,
    "mul": 0x2FFF5,
    "mean": 0x2FFF6,
    "norm_lp_sum": 0x2FFF8,
}
CPU, IN_ORDER, ARG_SRC, ARG_DST, MAX_NDIMS = 1, 1, 1, 17, 12
ALLOCATE = ctypes.c_void_p(-1)


class Argument(ctypes.Structure):
    _fields_ = (("id", ctypes.c_int), ("memory", ctypes.c_void_p))


class OneDnn:
    def __init__(self, on_gpu: bool) -> None:
        if on_gpu:
            raise ImportError("it is compared on the CPU only")
        beside_python = Path(sys.prefix, "lib", "libdnnl.so.3")
        self.library = ctypes.CDLL(str(beside_python) if beside_python.exists() else "libdnnl.so.3")
        self.library.dnnl_version.restype = ctypes.POINTER(ctypes.c_int)
        self.version = ".".join(map(str, self.library.dnnl_version()[:3]))

    def call(self, name: str, *arguments: object) -> None:
        if status := self.library[f"dnnl_{name}"](*arguments):
            raise RuntimeError(f"dnnl_{name} gave status {status}")

    def time(self, problem: Problem, arrays: list[Array]) -> float:
        if problem.is_scatter or problem.alg not in ALGS:
            raise NoForm(problem.alg)
        types = [problem.options["sdt"], problem.options["ddt"]]
        if not set(types) <= TYPES.keys():
            raise NoForm(" to ".join(types))
        shape, axes = problem.dense()
        shapes = [shape, tuple(1 if k in axes else n for k, n in enumerate(shape))]

        with ExitStack() as handles:

            def make(kind: str, creator: str, *arguments: object) -> ctypes.c_void_p:
                handle = ctypes.c_void_p()
                self.call(creator, ctypes.byref(handle), *arguments)
                handles.callback(self.call, f"{kind}_destroy", handle)
                return handle

            engine = make("engine", "engine_create", CPU, ctypes.c_size_t(0))
            stream = make("stream", "stream_create", engine, IN_ORDER)
            dims = ctypes.c_int64 * MAX_NDIMS
            src, dst = (
                make(
                    "memory_desc",
                    "memory_desc_create_with_strides",
                    len(s),
                    dims(*s),
                    TYPES[t],
                    None,
                )
                for s, t in zip(shapes, types, strict=True)
            )
            p, eps = ctypes.c_float(2), ctypes.c_float(0)
            request = (engine, ALGS[problem.alg], src, dst, p, eps, None)
            pd = make("primitive_desc", "reduction_primitive_desc_create", *request)
            primitive = make("primitive", "primitive_create", pd)
            data = ctypes.c_void_p(arrays[0].ctypes.data)
            memories = (Argument * 2)(
                Argument(ARG_SRC, make("memory", "memory_create", src, engine, data)),
                Argument(ARG_DST, make("memory", "memory_create", dst, engine, ALLOCATE)),
            )
            self.call("primitive_execute", primitive, stream, 2, memories)
            execute = self.library.dnnl_primitive_execute
            return clock(
                lambda: execute(primitive, stream, 2, memories),
                lambda _: self.library.dnnl_stream_wait(stream),
            )
