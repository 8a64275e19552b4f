"""The samples of `cellwarp dataset`, made as they are needed and without end."""

from __future__ import annotations

import functools
import itertools
import math
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from ctypes import c_size_t, string_at
from typing import Any

import numpy as np

from . import _capi as c
from ._batch_cache import describe
from ._library import Handle, call, integer, make, text, texts
from ._options import Edges, device_fields, edges_number, size_fields
from ._rules import FilePath, RulePath, join_folders, without_file

Sample = dict[str, Any]

# Single samples are made in blocks of about this many bytes, and at most this many at once.
_BLOCK_BYTES, _BLOCK_SAMPLES = 1 << 22, 512


@functools.cache
def _with_base(own: type, base: type) -> type:
    return own if issubclass(own, base) else type(own.__name__, (own, base), {})


def _blank(kind: type) -> object:
    return object.__new__(kind)


def _items(column: Any) -> Iterable[Any]:
    if isinstance(column, list):
        return column
    # Copies, so that a sample that is kept does not keep its batch.
    items: Iterable[Any] = column.tolist() if column.ndim == 1 else map(np.copy, column)
    return items


def _read_rules(path: FilePath) -> list[str]:
    rules, count = Handle(c.cw_rule_list_free), c_size_t()
    call(c.cw_rule_list_read, text("rules_from", os.fsencode(path)), rules)
    found = c.cw_rule_list_texts(rules, count)
    return [os.fsdecode(rule) for rule in found[: count.value]]


def each_sample(batch: Sample) -> Iterator[Sample]:
    return (dict(zip(batch, row)) for row in zip(*map(_items, batch.values())))


class Samples:
    """An endless iterable of dicts, which a PyTorch DataLoader takes as an IterableDataset.

    Sample i is that of `cellwarp dataset` with the same options. Every iteration begins at sample
    `start`. DataLoader workers, and the processes of `shard=(rank, count)`, share none, and
    each process gets all the listed rules in turn.
    """

    def __init__(
        self,
        size: int | Sequence[int],
        frames: int = 2,
        rule: FilePath | Sequence[FilePath] | None = None,
        *,
        rules_from: FilePath | None = None,
        rule_path: RulePath = None,
        random_rules: bool | str = False,
        filter: bool = False,
        split: str | None = None,
        part: str | None = None,
        density: float | tuple[float, float] = 0.5,
        every: int = 1,
        burn_in: int = 0,
        measures: bool = False,
        edges: Edges = "dead",
        seed: int = 0,
        batch_size: int | None = None,
        start: int = 0,
        shard: tuple[int, int] = (0, 1),
        device: str = "cpu",
        threads: int = 0,
    ) -> None:
        low, high = np.broadcast_to(np.asarray(density, float), 2).tolist()
        # Read once, so that workers and later epochs need no files.
        listed = [rule] if isinstance(rule, (str, os.PathLike)) else rule
        if rules_from is not None:
            if rule is not None:
                raise ValueError("give either rule or rules_from, not both")
            listed = _read_rules(rules_from)
        folders = join_folders(rule_path)
        self._rules = None if listed is None else [without_file(each, folders) for each in listed]
        family = random_rules if random_rules and isinstance(random_rules, str) else None
        if isinstance(size, (int, np.integer)):
            drawn = 1 if family and family.strip().lower().startswith("1d") else 2
            size = (size,) * (describe(self._rules[0]).dimensions if self._rules else drawn)
        self._fields = {
            **({"width": size[0]} if len(size) == 1 else size_fields(size)),
            "frames": frames,
            "random_rules": bool(random_rules),
            "random_family": family,
            "filter": filter,
            "split": split,
            "part": part,
            "density_low": low,
            "density_high": high,
            "every": every,
            "burn_in": burn_in,
            "measures": measures,
            "edges": edges_number(edges),
            "seed": seed,
        }
        self._shape = tuple(integer("a size", side) for side in (frames, *reversed(size)))
        self._batch_size = None if batch_size is None else integer("batch_size", batch_size)
        self._start, self._shard = integer("start", start), shard
        self._device, self._threads = device, threads
        if self._batch_size == 0:
            raise ValueError("batch_size must be at least 1")
        if self._rules == []:
            raise ValueError("the list of rules is empty")
        if not 0 <= shard[0] < shard[1]:
            raise ValueError(f"shard must be (rank, count), with rank below count, not {shard!r}")
        # Bad options fail here and not in a worker, and CUDA stays unstarted for one that forks.
        self._sampler("cpu", 1)
        self._cycle = len(self._rules or [None])  # of the rules, in samples
        if self._rules and part and shard[1] > 1:
            tiny = Samples((2,) * len(size), 1, self._rules, split=split, threads=1)
            self._cycle = tiny.take(self._cycle)["split"].count(part)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """isinstance asks this, so PyTorch may be imported at any time, or never."""
        base = getattr(sys.modules.get("torch.utils.data"), "IterableDataset", object)
        own: type = type(self)
        return _with_base(own, base)

    def __reduce__(self) -> Any:
        return _blank, (type(self),), self.__dict__

    def _sampler(self, device: str, threads: int) -> Handle:
        options = make(c.cw_dataset_options, **self._fields, **device_fields(device, threads))
        if self._rules:
            options.rules, options.rule_count = texts("rule", self._rules), len(self._rules)
        sampler = Handle(c.cw_sampler_free)
        call(c.cw_sampler_create, options, sampler)
        return sampler

    def _fill(self, sampler: Handle, ranges: Sequence[range]) -> Sample:
        if any(numbers.stop >= 2**63 for numbers in ranges):
            raise ValueError("samples are numbered below 2**63")
        count, done = sum(map(len, ranges)), 0
        arrays = {
            "cells": np.empty((count, *self._shape), np.uint8),
            "rules": np.empty(count, f"S{c.CW_SAMPLE_RULE_SIZE}"),
            "long_rules": np.empty(count, np.uintp),
            "parts": np.empty(count, f"S{c.CW_SAMPLE_PART_SIZE}"),
            "densities": np.empty(count),
            "populations": np.empty((count, self._shape[0]), np.int64),
            **{name: np.empty(count, np.int64) for name in ("died", "cycle_starts", "periods")},
        }
        if self._fields["measures"]:
            arrays |= {"entropies": np.empty(count), "compressions": np.empty(count)}
        for numbers in ranges:
            rest = {name: array[done:] for name, array in arrays.items()}
            wanted = make(c.cw_samples, first=numbers.start, count=len(numbers), **rest)
            call(c.cw_sampler_fill, sampler, wanted)
            done += len(numbers)
        names, places = arrays["rules"].tolist(), arrays["long_rules"].tolist()
        long_names = {place: string_at(place).decode() for place in set(places) if place}
        batch: Sample = {
            "index": np.concatenate([np.arange(r.start, r.stop, dtype=np.int64) for r in ranges]),
            "frames": arrays["cells"],
            "rule": [long_names.get(place) or name.decode() for name, place in zip(names, places)],
            "density": arrays["densities"],
            "population": arrays["populations"],
            "died": arrays["died"],
            "cycle_start": arrays["cycle_starts"],
            "period": arrays["periods"],
        }
        if self._fields["measures"]:
            batch |= {"entropy": arrays["entropies"], "compression": arrays["compressions"]}
        if self._fields["split"]:
            batch["split"] = [name.decode() for name in arrays["parts"].tolist()]
        return batch

    def take(self, count: int, first: int = 0) -> Sample:
        """Samples `first` to `first + count - 1`, as one batch."""
        sampler = self._sampler(self._device, self._threads)
        first = integer("first", first)
        return self._fill(sampler, [range(first, first + integer("count", count))])

    def _ranges(self, block: int, count: int) -> Iterator[range]:
        """The numbers of the samples in one of this rank's blocks.

        The ranks take turns at stretches that hold whole cycles of the rules, so each gets every
        rule equally often. They begin at different places in them, to differ within a step too.
        """
        rank, ranks = self._shard
        stretch = -(-count // self._cycle) * self._cycle
        offset = stretch * rank // ranks // count * count
        at, end = block * count, (block + 1) * count
        while at < end:
            turn, place = divmod(at, stretch)
            shifted = (place + offset) % stretch
            first = self._start + (turn * ranks + rank) * stretch + shifted
            length = min(end - at, stretch - max(place, shifted))
            yield range(first, first + length)
            at += length

    def __iter__(self) -> Iterator[Sample]:
        loaders = sys.modules.get("torch.utils.data")
        worker = loaders.get_worker_info() if loaders else None
        number, workers = (worker.id, worker.num_workers) if worker else (0, 1)
        # Workers have the cores between them already.
        sampler = self._sampler(self._device, self._threads or (1 if worker else 0))
        fitting = min(max(_BLOCK_BYTES // math.prod(self._shape), 1), _BLOCK_SAMPLES)
        count = self._batch_size or fitting
        for block in itertools.count(number, workers):
            batch = self._fill(sampler, list(self._ranges(block, count)))
            if self._batch_size:
                yield batch
            else:
                yield from each_sample(batch)
