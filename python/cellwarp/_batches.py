"""Stepping arrays of worlds whose values are at hand."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from ctypes import c_int64, c_uint32, c_uint64, pointer
from typing import Any, NamedTuple, Union

import numpy as np
from numpy.typing import NDArray

from . import _batch_cache
from . import _capi as c
from ._arrays import Arrays, NumPy, arrays_like
from ._dlpack import BFLOAT, BOOL, FLOAT, INT, UINT, View
from ._library import call, make, whole
from ._rules import FilePath, RulePath, join_folders, without_file

Rules = Union[FilePath, Sequence[FilePath], NDArray[Any]]

# By DLPack's type code and bits.
_CELL_TYPES = {
    (BOOL, 8): c.CW_CELL_UINT8,
    (UINT, 8): c.CW_CELL_UINT8,
    (INT, 8): c.CW_CELL_INT8,
    **{(code, n): getattr(c, f"CW_CELL_INT{n}") for code in (INT, UINT) for n in (16, 32, 64)},
    (FLOAT, 16): c.CW_CELL_FLOAT16,
    (BFLOAT, 16): c.CW_CELL_BFLOAT16,
    (FLOAT, 32): c.CW_CELL_FLOAT32,
    (FLOAT, 64): c.CW_CELL_FLOAT64,
}
_DEFAULT_JOB = make(c.cw_batch_job)
_Strides = c_int64 * 4
_HOST = NumPy()


class Options(NamedTuple):
    """What stays fixed in a compiled program, besides the rules."""

    times: tuple[int, int | None, int]  # start, frames and every; `step` has no frames
    edges: str
    rule_path: RulePath
    noise: float
    device: str | None
    threads: int


def cell_type(number: tuple[int, int], cells: Any) -> int:
    if number not in _CELL_TYPES:
        raise TypeError(f"cells must be bools, integers or floats, not {cells.dtype}")
    return int(_CELL_TYPES[number])


def read_rules(rule: Rules, rule_index: Any, rule_path: RulePath) -> tuple[tuple[str, ...], Any]:
    """The rules in spellings that need no file, and each world's place among them, if any."""
    given: tuple[FilePath, ...]
    if isinstance(rule, (str, os.PathLike)):
        given = (rule,)
    elif rule_index is None:
        given, rule_index = _number_rules(rule)
    else:
        given = tuple(rule)
    folders = join_folders(rule_path)
    return tuple([without_file(each, folders) for each in given]), rule_index


def split_shape(
    shape: tuple[int, ...], rules: tuple[str, ...], is_bool: bool
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The leading axes, and those of a world."""
    first = _batch_cache.describe(rules[0] if rules else "B3/S23")
    if is_bool and first.states > 2:
        raise ValueError(f"the rule has {first.states} states, but bool can hold only 2; use uint8")
    rank = first.dimensions
    if len(shape) < rank:
        wanted = ("(..., W) for a 1D rule", "(..., H, W)", "(..., D, H, W) for a 3D rule")[rank - 1]
        name = first.name.decode()
        hint = f"; the 1D rule is Rule{name[1:]}" if name[0] == "W" and name[1:].isdigit() else ""
        raise ValueError(f"cells must be shaped {wanted}, not {shape}{hint}")
    return shape[:-rank], shape[-rank:]


def seed_bits(seed: Any) -> int:
    """A negative seed has the bits that it has in an array of int64."""
    number = whole("seed", seed)
    if not -(2**63) <= number < 2**64:
        raise ValueError(f"seed must fit in 64 bits, and {number} does not")
    return number % 2**64


def run(
    cells: Any, rule: Rules, rule_index: Any, seed: Any, out: Any, check: bool, options: Options
) -> Any:
    (start, frames, every), edges, rule_path, noise, device, threads = options
    arrays = arrays_like(cells)
    if arrays is None:
        arrays, cells = _HOST, np.asarray(cells)
    view = arrays.view(cells)
    item = cell_type(view.number, cells)
    rules, rule_index = read_rules(rule, rule_index, rule_path)
    leading, world = split_shape(view.shape, rules, view.number[0] == BOOL)
    count, rank = math.prod(leading), len(world)

    strides = None
    if view.strides is not None and count:
        strides = _strides_of(view, rank)
        if strides is None:
            view = arrays.view(arrays.reshape(cells, (count, *world)))
            strides = _strides_of(view, rank)
    picks = None
    if rule_index is not None:
        picks = _view_picks(rule_index, len(rules), leading, arrays, cells, view.gpu)

    stream, in_graph = None, False
    if view.gpu is not None:
        own = f"cuda:{view.gpu}"
        if device is not None and str(device) not in ("auto", "cuda", own):
            raise ValueError(f"the cells are on {own}, so they cannot be stepped on {device!r}")
        device, stream = own, arrays.stream(view.gpu)
        in_graph = bool(stream) and arrays.is_capturing(view.gpu)
        check = (check and not in_graph) or not arrays.frees_in_stream_order
    if noise:
        seed = _place_seed(arrays.new_seed(cells) if seed is None else seed, arrays, view.gpu)

    shape = (*leading, *world) if frames is None else (*leading, frames, *world)
    address = None if out is None else _address_of_out(out, arrays, cells, view, shape)
    kind = (rules or ("B3/S23",), world, edges, device or "cpu", threads)
    batch = _batch_cache.take(kind, in_graph)
    try:
        result = out
        if address is None:
            result, address = arrays.allocate(cells, view, shape)
        if count:
            # `make` would take longer than stepping a small world.
            job = c.cw_batch_job.from_buffer_copy(_DEFAULT_JOB)
            job.count, job.cells, job.result, job.type = count, view.address, address, item
            job.strides, job.generations, job.frames, job.every = strides, start, frames or 1, every
            if picks:
                job.rule_of_world = pointer(c_uint32.from_address(picks.address))
            if noise:
                job.noise = noise
                if isinstance(seed, View):
                    job.noise_seed_offset = pointer(c_uint64.from_address(seed.address))
                else:
                    job.noise_seed = seed
            if view.gpu is not None:
                job.on_device, job.stream, job.unchecked = True, stream, not check
            call(c.cw_batch_step, batch, job)
    finally:
        _batch_cache.put_back(kind, batch)
    if out is None:
        return arrays.finish(cells, view, result)
    if result is out:
        arrays.mark_written(out)
    else:
        out[...] = arrays.finish(cells, view, result)
    return out


def _place_seed(seed: Any, arrays: Arrays, gpu: int | None) -> int | View:
    """Its bits, unless it lies on the GPU of the cells."""
    if gpu is not None and type(arrays_like(seed)) is type(arrays):
        view = arrays.view(seed)
        if math.prod(view.shape) != 1 or view.number[0] not in (INT, UINT):
            raise TypeError(f"seed must be one integer, not {seed.dtype} shaped {view.shape}")
        if view.gpu == gpu and (wide := arrays.seed_on_gpu(seed)) is not None:
            return arrays.view(wide)
    return seed_bits(seed)


def check_out(out: Any, dtype: Any, shape: tuple[int, ...]) -> None:
    if out.dtype != dtype or tuple(out.shape) != shape:
        raise ValueError(
            f"out must be {dtype} shaped {shape}, not {out.dtype} shaped {tuple(out.shape)}"
        )


def _address_of_out(
    out: Any, arrays: Arrays, cells: Any, view: View, shape: tuple[int, ...]
) -> int | None:
    """None if the library cannot write there, so that the result must be copied."""
    if type(arrays_like(out)) is not type(arrays) or not arrays.is_writable(out):
        raise TypeError(
            "out must be a writable NumPy, PyTorch or CuPy array like the cells, with no gradient"
        )
    check_out(out, cells.dtype, shape)
    target = arrays.view(out)
    if target.gpu != view.gpu:
        raise ValueError("out must lie on the device of the cells")
    if isinstance(out, np.ndarray) and target.owner is not out:
        return None
    size = math.prod(shape)
    if not size or not _is_packed(target):
        return None
    if view.address == target.address and _is_packed(view) and math.prod(view.shape) == size:
        return target.address
    item = view.number[1] // 8
    spans = [(side - 1) * step * item for side, step in zip(view.shape, view.strides or ())]
    low = view.address + sum(min(span, 0) for span in spans)
    reach = sum(map(abs, spans)) + item if spans else math.prod(view.shape) * item
    overlaps = target.address < low + reach and low < target.address + size * item
    return None if overlaps else target.address


def _is_packed(view: View) -> bool:
    items = 1
    for side, step in zip(reversed(view.shape), reversed(view.strides or ())):
        if side != 1 and step != items:
            return False
        items *= side
    return True


def _strides_of(view: View, rank: int) -> Any:
    """A job's four strides; None if packed, or if no one stride leads through the worlds."""
    shape, strides = view.shape, view.strides
    if strides is None:
        return None
    between_worlds, passed = 0, 1
    for axis in range(len(shape) - rank - 1, -1, -1):
        if passed == 1:
            between_worlds = strides[axis]
        elif shape[axis] != 1 and strides[axis] != between_worlds * passed:
            return None
        passed *= shape[axis]
    if passed == 1:
        between_worlds = math.prod(shape)
    if rank == 1:
        return _Strides(between_worlds, shape[-1], shape[-1], strides[-1])
    between_layers = strides[-3] if rank == 3 else shape[-2] * shape[-1]
    return _Strides(between_worlds, between_layers, strides[-2], strides[-1])


def _number_rules(rule: Rules) -> tuple[tuple[str, ...], NDArray[np.int32]]:
    """The distinct rules, and the place of each world's among them."""
    each = np.asarray(rule, dtype=object)
    listed = each.ravel().tolist()
    places = {name: place for place, name in enumerate(dict.fromkeys(listed))}
    picks = np.fromiter(map(places.__getitem__, listed), np.int32, len(listed))
    return tuple(places), picks.reshape(each.shape)


def check_picks(picks: Any, are_integers: bool, rule_count: int, leading: tuple[int, ...]) -> None:
    count, shape = math.prod(leading), tuple(picks.shape)
    if shape not in (leading, (count,)):
        raise ValueError(f"worlds shaped {leading} need a rule each, but got {shape}")
    if count and not are_integers:
        raise TypeError(f"rule_index must hold integers, not {picks.dtype}")
    if count and not rule_count:
        raise ValueError("the list of rules is empty")


def _view_picks(
    picks: Any,
    rule_count: int,
    leading: tuple[int, ...],
    arrays: Arrays,
    cells: Any,
    gpu: int | None,
) -> View:
    """Each world's rule number, as packed 32-bit integers on the device of the cells."""
    theirs = arrays_like(picks)
    if theirs is None:
        theirs, picks = _HOST, np.asarray(picks)
    view = theirs.view(picks)
    count = math.prod(leading)
    check_picks(picks, view.number[0] in (INT, UINT), rule_count, leading)

    if view.gpu is None:
        if gpu is not None and arrays.is_capturing(gpu):
            raise ValueError("in a CUDA graph, give a list of rules and a rule_index on the GPU")
        numbers = np.asarray(picks).ravel()
        if count and not 0 <= numbers.min() <= numbers.max() < rule_count:
            raise ValueError(f"rule_index must be from 0 to {rule_count - 1}")
        numbers = np.ascontiguousarray(numbers, np.int32)
        return _HOST.view(numbers) if gpu is None else arrays.view(arrays.upload(cells, numbers))

    if view.gpu != gpu or type(theirs) is not type(arrays):
        raise ValueError("a rule_index on a GPU must be of the type and on the device of the cells")
    if view.number[1] > 32:
        # Cut to 32 bits, a number that is no rule might become one.
        picks = arrays.module(picks).where((picks >= 0) & (picks < rule_count), picks, rule_count)
    return arrays.view(arrays.packed_int32(arrays.reshape(picks, (count,))))
