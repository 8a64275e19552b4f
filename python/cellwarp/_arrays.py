"""What differs between array libraries. None is imported here: whoever has an array has done so."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

from . import _dlpack
from ._dlpack import Result, View, export, read_capsule


class Arrays:
    """Any library with DLPack and the array API. Its GPU work goes on the legacy default stream."""

    # Whether a GPU array may be dropped while work queued on `stream` still reads it.
    frees_in_stream_order = False

    def module(self, array: Any) -> Any:
        return array.__array_namespace__()

    def view(self, array: Any) -> View:
        if array.__dlpack_device__()[0] in (_dlpack.CUDA, _dlpack.CUDA_MANAGED):
            return read_capsule(export(array, stream=_dlpack.LEGACY_STREAM))
        return read_capsule(export(array))

    def stream(self, gpu: int) -> int:
        return 0

    def is_capturing(self, gpu: int) -> bool:
        """Whether `stream` is being recorded in a CUDA graph."""
        return False

    def is_writable(self, array: Any) -> bool:
        return False

    def mark_written(self, array: Any) -> None:
        pass

    def new_seed(self, like: Any) -> Any:
        return int(np.random.randint(2**63, dtype=np.int64))

    def seed_on_gpu(self, seed: Any) -> Any:
        """As 64 bits that a kernel can read; None if it must come by way of the host."""
        return None

    def reshape(self, array: Any, shape: tuple[int, ...]) -> Any:
        return self.module(array).reshape(array, shape)

    def allocate(self, like: Any, view: View, shape: tuple[int, ...]) -> tuple[Any, int]:
        """A packed result, and its address."""
        result = Result(view, shape)
        return result, result.address

    def finish(self, like: Any, view: View, result: Any) -> Any:
        return self.module(like).from_dlpack(result)

    def upload(self, like: Any, numbers: Any) -> Any:
        return self.module(like).asarray(numbers, device=like.device)

    def packed_int32(self, array: Any) -> Any:
        module = self.module(array)
        return module.astype(array, module.int32)


class NumPy(Arrays):
    """Read directly, since NumPy before 2.1 exports no read-only array."""

    def module(self, array: Any) -> Any:
        return np

    def is_writable(self, array: Any) -> bool:
        return bool(array.flags.writeable)

    def view(self, array: Any) -> View:
        dtype = array.dtype
        size = dtype.itemsize
        code = _NUMPY_CODES.get(dtype.kind)
        if code is None:
            if dtype.name != "bfloat16":
                raise TypeError(f"cells must be bools, integers or floats, not {dtype}")
            code = _dlpack.BFLOAT
        if not (dtype.isnative and array.flags.aligned):
            array = array.astype(dtype.newbyteorder("="))
        strides = None if array.flags.c_contiguous else [step // size for step in array.strides]
        return View(array.ctypes.data, array.shape, strides, (code, 8 * size), None, array)

    def allocate(self, like: Any, view: View, shape: tuple[int, ...]) -> tuple[Any, int]:
        result = np.empty(shape, like.dtype)
        return result, result.ctypes.data

    def finish(self, like: Any, view: View, result: Any) -> Any:
        return result if result.dtype.isnative else result.byteswap(inplace=True)


class PyTorch(Arrays):
    frees_in_stream_order = True

    def __init__(self) -> None:
        self._torch = sys.modules["torch"]

    def module(self, array: Any) -> Any:
        return self._torch

    def view(self, array: Any) -> View:
        if array.requires_grad:
            array = array.detach()
        if array.is_neg():
            array = array.resolve_neg()
        # This export orders nothing, which is right for work on the current stream.
        return read_capsule(self._torch.utils.dlpack.to_dlpack(array))

    def stream(self, gpu: int) -> int:
        return int(self._torch.cuda.current_stream(gpu).cuda_stream)

    def is_capturing(self, gpu: int) -> bool:
        return bool(self._torch.cuda.is_current_stream_capturing())

    def is_writable(self, array: Any) -> bool:
        return not array.requires_grad

    def mark_written(self, array: Any) -> None:
        if not array.is_inference():
            self._torch.autograd.graph.increment_version(array)

    def new_seed(self, like: Any) -> Any:
        return self._torch.randint(2**63 - 1, (), device=like.device)

    def seed_on_gpu(self, seed: Any) -> Any:
        return seed.long()

    def allocate(self, like: Any, view: View, shape: tuple[int, ...]) -> tuple[Any, int]:
        result = like.new_empty(shape)
        return result, result.data_ptr()

    def finish(self, like: Any, view: View, result: Any) -> Any:
        return result

    def packed_int32(self, array: Any) -> Any:
        return array.int().contiguous()


class CuPy(Arrays):
    frees_in_stream_order = True

    def __init__(self) -> None:
        self._cupy = sys.modules["cupy"]

    def module(self, array: Any) -> Any:
        return self._cupy

    def view(self, array: Any) -> View:
        view = read_capsule(array.__dlpack__(stream=_dlpack.NO_ORDERING))
        # CuPy's own strides can be relied on when they are negative, too.
        strides = [step // array.itemsize for step in array.strides]
        # DLPack puts all managed memory on device 0.
        return view._replace(strides=strides, gpu=array.device.id)

    def stream(self, gpu: int) -> int:
        with self._cupy.cuda.Device(gpu):
            return int(self._cupy.cuda.get_current_stream().ptr)

    def is_capturing(self, gpu: int) -> bool:
        with self._cupy.cuda.Device(gpu):
            return bool(self._cupy.cuda.get_current_stream().is_capturing())

    def is_writable(self, array: Any) -> bool:
        return True

    def seed_on_gpu(self, seed: Any) -> Any:
        with seed.device:
            return seed.astype(np.int64, copy=False)

    def reshape(self, array: Any, shape: tuple[int, ...]) -> Any:
        with array.device:
            return array.reshape(shape)

    def allocate(self, like: Any, view: View, shape: tuple[int, ...]) -> tuple[Any, int]:
        with like.device:
            result = self._cupy.empty(shape, like.dtype)
        return result, result.data.ptr

    def finish(self, like: Any, view: View, result: Any) -> Any:
        return result

    def upload(self, like: Any, numbers: Any) -> Any:
        with like.device:
            return self._cupy.asarray(numbers)

    def packed_int32(self, array: Any) -> Any:
        with array.device:
            return self._cupy.ascontiguousarray(array, np.int32)


class Jax(Arrays):
    def __init__(self) -> None:
        self._jax = sys.modules["jax"]

    def module(self, array: Any) -> Any:
        return self._jax.numpy

    def view(self, array: Any) -> View:
        if len(array.devices()) != 1:
            raise ValueError("the array is spread over several devices: step each shard by itself")
        return super().view(array)

    def reshape(self, array: Any, shape: tuple[int, ...]) -> Any:
        with self._jax.ensure_compile_time_eval():
            return array.reshape(shape)

    def finish(self, like: Any, view: View, result: Any) -> Any:
        with self._jax.ensure_compile_time_eval():
            taken = self._jax.numpy.from_dlpack(result)
            if view.gpu is None:
                return taken if taken.devices() == like.devices() else self.upload(like, taken)
            # JAX may call a deleter once the kernels that read the memory are queued, on a stream
            # that it does not tell. So it gets a copy of its own, which it can also donate.
            return self._jax.numpy.array(taken, copy=True).block_until_ready()

    def upload(self, like: Any, numbers: Any) -> Any:
        with self._jax.ensure_compile_time_eval():
            return self._jax.device_put(numbers, next(iter(like.devices())))

    def packed_int32(self, array: Any) -> Any:
        return array.astype(np.int32)


_NUMPY_CODES = {"b": _dlpack.BOOL, "i": _dlpack.INT, "u": _dlpack.UINT, "f": _dlpack.FLOAT}

_LIBRARIES: list[tuple[str, str, type[Arrays]]] = [
    ("numpy", "ndarray", NumPy),
    ("torch", "Tensor", PyTorch),
    ("cupy", "ndarray", CuPy),
    ("jax", "Array", Jax),
]

_by_type: dict[type, Arrays] = {}


def arrays_like(array: Any) -> Arrays | None:
    """None for what is no array, such as a list."""
    known = _by_type.get(type(array))
    if known is not None:
        return known
    for module, name, kind in _LIBRARIES:
        if isinstance(array, getattr(sys.modules.get(module), name, ())):
            return _by_type.setdefault(type(array), kind())
    if hasattr(array, "__dlpack__") and hasattr(array, "__array_namespace__"):
        return _by_type.setdefault(type(array), Arrays())
    return None
