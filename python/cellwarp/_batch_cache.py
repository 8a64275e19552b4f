"""Batches wait here between calls, since making one reads its rules and may compile a kernel."""

from __future__ import annotations

import functools
import os
from typing import Optional

from . import _capi as c
from ._library import Handle, call, make, text, texts
from ._options import device_fields, edges_number

_MAX_KINDS = 32

# Rules, a world's shape, edges, device and threads.
Kind = tuple[tuple[str, ...], tuple[int, ...], Optional[str], str, int]

# A batch in use is in no list. Each change is a single operation on a dict or a list, so there is
# no lock for a fork or an interrupt to leave held.
_idle: dict[Kind, list[Handle]] = {}
os.register_at_fork(after_in_child=_idle.clear)
# A CUDA graph holds a batch's kernel and rules, and nothing tells when it is gone.
_in_graphs: dict[int, Handle] = {}


@functools.lru_cache(maxsize=1024)
def describe(rule: str) -> c.cw_rule_info:
    info = make(c.cw_rule_info)
    call(c.cw_rule_describe, text("rule", rule), info)
    return info


def _create(kind: Kind) -> Handle:
    rules, shape, edges, device, threads = kind
    if 0 in shape:
        raise ValueError(f"a world needs at least one cell, but its shape is {shape}")
    options = make(
        c.cw_batch_options,
        rules=texts("rule", rules),
        rule_count=len(rules),
        edges=edges_number(edges),
        **{"height": 1, **dict(zip(("width", "height", "depth"), reversed(shape)))},
        **device_fields(device, threads),
    )
    batch = Handle(c.cw_batch_free)
    call(c.cw_batch_create, options, batch)
    return batch


def take(kind: Kind, for_graph: bool = False) -> Handle:
    try:
        batch = _idle[kind].pop()
    except (KeyError, IndexError):
        # Freeing a batch waits for the GPU, which a capture does not allow.
        for stale in [] if for_graph else list(_idle)[:-_MAX_KINDS]:
            _idle.pop(stale, None)
        batch = _create(kind)
    if for_graph:
        _in_graphs[id(batch)] = batch
    return batch


def put_back(kind: Kind, batch: Handle) -> None:
    batches = _idle.pop(kind, [])
    batches.append(batch)
    _idle[kind] = batches  # at the end, as the most recently used
