"""Reads what `cellwarp dataset` wrote."""

from __future__ import annotations

import csv
import json
import math
import operator
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import UnsupportedError
from ._rules import FilePath
from ._samples import Sample, each_sample

_VERSIONS = (1, 2, 3, 4)


def _read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / "manifest.json"
    if folder.is_dir() and not path.exists():
        raise FileNotFoundError(f"{folder} has no manifest.json, so it holds no whole dataset")
    try:
        manifest: dict[str, Any] = json.loads(path.read_bytes())
        version, kind = manifest["format_version"], manifest["parameters"]["format"]
        sizes = {entry["name"]: entry["bytes"] for entry in manifest["files"]}
    except (ValueError, KeyError, TypeError) as cause:
        raise ValueError(f"{path} is not the manifest of a dataset") from cause
    if version not in _VERSIONS:
        raise UnsupportedError(
            f"{path} has version {version}, and this release reads up to {_VERSIONS[-1]}"
        )
    if kind == "tar":
        raise UnsupportedError(f"{folder} holds tar shards; open it with datasets.load_dataset")
    if kind != "npy":
        raise UnsupportedError(f"{folder} holds {kind} tasks, which are plain JSON files")
    for name, size in sizes.items():
        found = (folder / name).stat().st_size
        if found != size:
            raise ValueError(f"{folder / name} has {found} bytes, but the manifest says {size}")
    return manifest


class Dataset:
    """A written dataset as a sequence of the dicts that `Samples` gives. Bits are unpacked.

    It reads only what is asked for and keeps no file open, so a DataLoader's workers can share it.
    """

    def __init__(self, folder: FilePath) -> None:
        self._folder = Path(folder).absolute()
        self.manifest = _read_manifest(self._folder)
        parameters, files = self.manifest["parameters"], self.manifest["files"]
        self._frames = [entry for entry in files if entry["name"].endswith(".npy")]
        self._labels = [entry for entry in files if entry["name"].endswith(".csv")]
        # A part of a job array has only some of the shards.
        self._count: int = sum(entry["samples"] for entry in self._frames)
        self._shard_size = int(parameters["shard_size"])
        self._width, self._packed = parameters["width"], parameters["packed"]
        sides = (parameters[name] for name in ("frames", "depth", "height"))
        row = (self._width + 7) // 8 if self._packed else self._width
        self._stored_shape = (*filter(None, sides), row)
        self._line_ends: dict[int, NDArray[np.intp]] = {}

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> Sample:
        if not -self._count <= operator.index(index) < self._count:
            raise IndexError(f"there is no sample {index} among {self._count}")
        shard, place = divmod(int(index) % self._count, self._shard_size)
        return next(each_sample(self._read(shard, place, 1)))

    def __iter__(self) -> Iterator[Sample]:
        for batch in self.shards():
            yield from each_sample(batch)

    def shards(self) -> Iterator[Sample]:
        """Each shard as one batch, which is much faster than a sample at a time."""
        for shard, entry in enumerate(self._frames):
            yield self._read(shard, 0, entry["samples"])

    def _read_frames(self, shard: int, first: int, count: int) -> NDArray[np.uint8]:
        entry, size = self._frames[shard], math.prod(self._stored_shape)
        offset = entry["bytes"] - (entry["samples"] - first) * size
        stored = np.fromfile(self._folder / entry["name"], np.uint8, count * size, offset=offset)
        frames = stored.reshape(count, *self._stored_shape)
        if self._packed:
            return np.unpackbits(frames, axis=-1, count=self._width, bitorder="little")
        return frames

    def _read_labels(self, shard: int, first: int, count: int) -> dict[str, list[str]]:
        with open(self._folder / self._labels[shard]["name"], "rb") as file:
            if shard not in self._line_ends:
                newlines = np.frombuffer(file.read(), np.uint8) == ord("\n")
                self._line_ends[shard] = np.flatnonzero(newlines) + 1
                file.seek(0)
            header, ends = file.readline(), self._line_ends[shard]
            file.seek(int(ends[first]))
            rows = file.read(int(ends[first + count] - ends[first]))
        columns = zip(*csv.reader((header + rows).decode().splitlines()))
        return {name: values for name, *values in columns}

    def _read(self, shard: int, first: int, count: int) -> Sample:
        labels = self._read_labels(shard, first, count)
        counts = [labels[f"population_{frame}"] for frame in range(self._stored_shape[0])]
        return {
            "index": np.array(labels["index"], np.int64),
            "frames": self._read_frames(shard, first, count),
            "rule": labels["rule"],
            "density": np.array(labels["density"], float),
            "population": np.array(counts, np.int64).T.copy(),
            **{key: np.array(labels[key], np.int64) for key in ("died", "cycle_start", "period")},
            **{k: np.array(labels[k], float) for k in ("entropy", "compression") if k in labels},
            **({"split": labels["split"]} if "split" in labels else {}),
        }
