"""Stepping arrays of worlds."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from ctypes import c_int64, c_uint32, pointer
from typing import Any, TypeVar, Union, cast

import numpy as np
from numpy.typing import NDArray

from . import _batch_cache
from . import _capi as c
from ._arrays import Arrays, NumPy, arrays_like
from ._dlpack import BFLOAT, BOOL, FLOAT, INT, UINT, View
from ._library import call, integer, make
from ._options import Edges
from ._rules import FilePath, RulePath, join_folders, without_file

Array = TypeVar("Array")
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


def step(
    cells: Array,
    rule: Rules = "B3/S23",
    generations: int = 1,
    edges: Edges = "dead",
    *,
    rule_index: Any = None,
    rule_path: RulePath = None,
    check: bool = True,
    device: str | None = None,
    threads: int = 0,
) -> Array:
    """Steps worlds shaped (..., H, W) into a new array: (..., W) in 1D, (..., D, H, W) in 3D.

    The result has the type, shape, dtype and device of `cells`. `rule` is one rule, or one for
    each world, or the list that `rule_index` picks from. A number that is no state raises
    ValueError; `check=False` spares a GPU array the wait for that answer. `device` lets a GPU
    step an array that lies on the host. `rule_path` has folders of .rule files.
    """
    times = (integer("generations", generations), None, 1)
    return cast(
        Array, _run(cells, rule, times, edges, rule_index, rule_path, check, device, threads)
    )


def trajectory(
    cells: Array,
    rule: Rules = "B3/S23",
    frames: int = 2,
    edges: Edges = "dead",
    *,
    every: int = 1,
    start: int = 0,
    rule_index: Any = None,
    rule_path: RulePath = None,
    check: bool = True,
    device: str | None = None,
    threads: int = 0,
) -> Array:
    """As `step`, but gives (..., frames, H, W), where frame i is generation `start + i * every`."""
    times = (integer("start", start), integer("frames", frames), integer("every", every))
    if 0 in times[1:]:
        raise ValueError("frames and every must be at least 1")
    return cast(
        Array, _run(cells, rule, times, edges, rule_index, rule_path, check, device, threads)
    )


def _run(
    cells: Any,
    rule: Rules,
    times: tuple[int, int | None, int],
    edges: str,
    rule_index: Any,
    rule_path: RulePath,
    check: bool,
    device: str | None,
    threads: int,
) -> Any:
    arrays = arrays_like(cells)
    if arrays is None:
        arrays, cells = _HOST, np.asarray(cells)
    view = arrays.view(cells)
    cell_type = _CELL_TYPES.get(view.number)
    if cell_type is None:
        raise TypeError(f"cells must be bools, integers or floats, not {cells.dtype}")

    given: tuple[FilePath, ...]
    if isinstance(rule, (str, os.PathLike)):
        given = (rule,)
    elif rule_index is None:
        given, rule_index = _number_rules(rule)
    else:
        given = tuple(rule)
    folders = join_folders(rule_path)
    rules = tuple([without_file(each, folders) for each in given])
    first = _batch_cache.describe(rules[0] if rules else "B3/S23")
    if view.number[0] == BOOL and first.states > 2:
        raise ValueError(f"the rule has {first.states} states, but bool can hold only 2; use uint8")
    rank = first.dimensions
    if len(view.shape) < rank:
        wanted = ("(..., W) for a 1D rule", "(..., H, W)", "(..., D, H, W) for a 3D rule")[rank - 1]
        raise ValueError(f"cells must be shaped {wanted}, not {view.shape}")
    leading, world = view.shape[:-rank], view.shape[-rank:]
    count = math.prod(leading)

    strides = None
    if view.strides is not None and count:
        strides = _strides_of(view, rank)
        if strides is None:
            view = arrays.view(arrays.reshape(cells, (count, *world)))
            strides = _strides_of(view, rank)
    picks = None
    if rule_index is not None:
        picks = _view_picks(rule_index, len(rules), leading, arrays, cells, view.gpu)

    stream = None
    if view.gpu is not None:
        own = f"cuda:{view.gpu}"
        if device is not None and str(device) not in ("auto", "cuda", own):
            raise ValueError(f"the cells are on {own}, so they cannot be stepped on {device!r}")
        device, stream = own, arrays.stream(view.gpu)
        check = check or not arrays.frees_in_stream_order

    start, frames, every = times
    shape = (*leading, *world) if frames is None else (*leading, frames, *world)
    kind = (rules or ("B3/S23",), world, edges, device or "cpu", threads)
    batch = _batch_cache.take(kind)
    try:
        result, address = arrays.allocate(cells, view, shape)
        if count:
            # `make` would take longer than stepping a small world.
            job = c.cw_batch_job.from_buffer_copy(_DEFAULT_JOB)
            job.count, job.cells, job.result, job.type = count, view.address, address, cell_type
            job.strides, job.generations, job.frames, job.every = strides, start, frames or 1, every
            if picks:
                job.rule_of_world = pointer(c_uint32.from_address(picks.address))
            if view.gpu is not None:
                job.on_device, job.stream, job.unchecked = True, stream, not check
            call(c.cw_batch_step, batch, job)
    finally:
        _batch_cache.put_back(kind, batch)
    return arrays.finish(cells, view, result)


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
    if view.shape not in (leading, (count,)):
        raise ValueError(f"worlds shaped {leading} need a rule each, but got {view.shape}")
    if count and view.number[0] not in (INT, UINT):
        raise TypeError(f"rule_index must hold integers, not {picks.dtype}")
    if count and not rule_count:
        raise ValueError("the list of rules is empty")

    if view.gpu is None:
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
