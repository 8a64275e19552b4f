"""One world, bounded or on the unbounded plane."""

from __future__ import annotations

import json
import os
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ctypes import POINTER, c_uint8, create_string_buffer
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _capi as c
from ._library import Handle, call, make, text, whole
from ._options import Edges, choice, device_fields, edges_number, size_fields
from ._pictures import Colours, Look, record_options
from ._rules import FilePath, RulePath, join_folders, spelling

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Engine = Literal["auto", "dense", "reference", "sparse", "hashlife", "streamlife"]
_States = POINTER(c_uint8)
_LONGEST_APGCODE = 1 << 16
_NOTEBOOK_GENERATIONS = 100
# What is given counts against a file, also if it is 0 or empty.
_OVERRIDES = {
    "size": c.CW_OVERRIDE_SIZE,
    "noise": c.CW_OVERRIDE_NOISE,
    "noise_seed": c.CW_OVERRIDE_NOISE_SEED,
    "regions": c.CW_OVERRIDE_REGIONS,
}


class Region(NamedTuple):
    """A rectangle of a bounded world with settings of its own."""

    box: tuple[int, int, int, int]
    rule: FilePath | None = None
    noise: float | None = None
    density: float | None = None


class _Repeat(NamedTuple):
    generations: int
    period: int | None
    since: int
    dx: int
    dy: int
    dz: int
    apgcode: str | None


class Stability(_Repeat):
    """How a search for a repeat ended. `period` is None if the whole pattern did not repeat.

    Two attributes are not items of the tuple, and are None unless they were found: `lifespan`,
    and `emitter`, the period, dx and dy of a gun or a puffer.
    """

    lifespan: int | None = None
    emitter: tuple[int, int, int] | None = None


class Options(TypedDict, total=False):
    """What every way of making a world takes."""

    size: int | Sequence[int] | Literal["none"] | None
    edges: Edges | None
    noise: float
    noise_seed: int
    regions: Sequence[Region]
    rule_path: RulePath
    engine: _Engine
    device: str
    threads: int
    max_memory: int


def _box(numbers: Sequence[int]) -> c.cw_box:
    if len(numbers) not in (4, 6):
        raise ValueError(f"a box is (x, y, width, height), or 6 numbers in 3D, not {numbers!r}")
    names = "x y width height" if len(numbers) == 4 else "x y z width height depth"
    return make(c.cw_box, **{"depth": 1, **dict(zip(names.split(), numbers))})


def _line_box(numbers: Sequence[int]) -> c.cw_box:
    """In 1D a box may also be (x, width)."""
    return _box((numbers[0], 0, numbers[1], 1) if len(numbers) == 2 else numbers)


def _path(path: FilePath) -> bytes:
    return text("the path", os.fsencode(path))


def _states(cells: ArrayLike) -> NDArray[np.uint8]:
    given = np.asarray(cells)
    if given.ndim not in (1, 2, 3):
        raise ValueError(f"cells must be shaped (W,), (H, W) or (D, H, W), not {given.shape}")
    if given.dtype.kind not in "biuf":
        raise TypeError(f"cells must be bools, integers or floats, not {given.dtype}")
    with np.errstate(invalid="ignore"):
        states = np.ascontiguousarray(given, np.uint8)
    if given.dtype != np.uint8 and (states != given).any():
        raise ValueError(f"{given[states != given][0]} is no state")
    return states


def _size_fields(size: Any) -> dict[str, Any]:
    if isinstance(size, str) and size == "none":
        return {}
    if isinstance(size, tuple) and len(size) == 1:
        return size_fields((*size, 1))
    if isinstance(size, Integral):
        return {"side": size_fields([int(size)] * 2)["width"]}
    return size_fields(size)


def _world_options(rule: FilePath | None, options: Options) -> c.cw_world_options:
    for unknown in options.keys() - Options.__annotations__.keys():
        raise TypeError(f"a world has no option {unknown!r}")
    regions = [
        make(
            c.cw_region,
            **{
                **region._asdict(),
                "box": _box(region.box),
                "rule": region.rule and spelling(region.rule),
            },
        )
        for region in options.get("regions", ())
    ]
    return make(
        c.cw_world_options,
        rule=None if rule is None else spelling(rule),
        rule_path=join_folders(options.get("rule_path")),
        edges=edges_number(options.get("edges")),
        engine=choice("engine", options.get("engine", "auto"), get_args(_Engine)),
        noise=options.get("noise"),
        noise_seed=options.get("noise_seed"),
        max_memory=options.get("max_memory"),
        regions=(c.cw_region * len(regions))(*regions),
        region_count=len(regions),
        overrides=sum(flag for name, flag in _OVERRIDES.items() if options.get(name) is not None),
        **_size_fields(options.get("size")),
        **device_fields(options.get("device", "auto"), options.get("threads", 0)),
    )


class World:
    """A rule, cells and a generation count. Without a size it is the unbounded plane.

    Coordinates are Golly's: y grows downwards, and a bounded world is centred on the origin.
    Threads that share a world take turns.
    """

    def __init__(self, rule: FilePath | None = None, **options: Unpack[Options]) -> None:
        """An empty world, of B3/S23 by default."""
        self._open(c.cw_world_create, _world_options(rule, options))

    @classmethod
    def load(
        cls, path: FilePath, rule: FilePath | None = None, **options: Unpack[Options]
    ) -> World:
        """Reads a pattern file of any format, or a checkpoint. What is given overrides the file.

        If no file has that name, it may be a well-known pattern's name, an apgcode, or RLE itself.
        """
        return cls.__new__(cls)._open(c.cw_world_load, _path(path), _world_options(rule, options))

    @classmethod
    def parse(
        cls, pattern: str | bytes, rule: FilePath | None = None, **options: Unpack[Options]
    ) -> World:
        """As `load`, from the content of a file."""
        data = pattern.encode() if isinstance(pattern, str) else memoryview(pattern).tobytes()
        settings = _world_options(rule, options)
        return cls.__new__(cls)._open(c.cw_world_parse, data, len(data), settings)

    @classmethod
    def from_numpy(
        cls, cells: ArrayLike, rule: FilePath | None = None, **options: Unpack[Options]
    ) -> World:
        """A bounded world of the array's size, or centres the array in `size` (None: the plane)."""
        states = _states(cells)
        options.setdefault("size", states.shape[::-1])
        world = cls(rule, **options)
        world.write(states)
        return world

    @classmethod
    def soup(
        cls,
        density: float = 0.5,
        seed: int = 0,
        rule: FilePath | None = None,
        *,
        patch: Sequence[int] | None = None,
        **options: Unpack[Options],
    ) -> World:
        """Random cells all over a bounded world, or in a centred `patch` of (width, height)."""
        shape = c.CW_SHAPE_ALL if patch is None else c.CW_SHAPE_RECT
        soup = make(
            c.cw_soup_options, density=density, seed=seed, shape=shape, **size_fields(patch)
        )
        world = cls(rule, **options)
        world._call(c.cw_world_fill_soup, soup)
        return world

    def _open(self, function: Any, *arguments: object) -> World:
        self._handle = Handle(c.cw_world_free)
        self._locks = {os.getpid(): threading.RLock()}
        self._busy = False
        self._device = "cpu"
        call(function, *arguments, self._handle)
        with self._turn():
            return self

    @contextmanager
    def _turn(self) -> Iterator[c.cw_world_info]:
        """Gives the world to one thread. The texts of the info last until the next call."""
        # A lock that another thread held at a fork is never released in the child.
        with self._locks.setdefault(os.getpid(), threading.RLock()):
            if self._busy:
                raise RuntimeError("a signal handler or a fork caught the world during a call")
            if self._device != "cpu" and self._handle.is_inherited():
                raise RuntimeError("a world on a GPU cannot be used in a forked process")
            yield self._describe()

    def _describe(self) -> c.cw_world_info:
        info = make(c.cw_world_info)
        c.cw_world_describe(self._handle, info)
        self._device = info.device.decode()
        return info

    def _call(self, function: Any, *arguments: object) -> None:
        with self._turn():
            try:
                self._busy = True
                call(function, self._handle, *arguments)
            finally:
                self._busy = False
                self._describe()

    def _info(self, field: str) -> Any:
        with self._turn() as info:
            return getattr(info, field)

    def _census(self, field: str) -> Any:
        with self._turn():
            census = make(c.cw_census)
            self._call(c.cw_world_take_census, census)
            return getattr(census, field)

    def step(self, generations: int = 1) -> None:
        """After an interrupt the world stands, whole, at an earlier generation."""
        count = whole("generations", generations)
        if not 0 <= count < 10**1000:
            raise ValueError("generations must be 0 or more, in at most 1,000 digits")
        self._call(c.cw_world_step_text, b"%d" % count)

    def step_until_stable(self, max_generations: int = 1_000_000) -> Stability:
        """Stops once the pattern repeats, has settled, or is known to be a gun or a puffer."""
        code = create_string_buffer(_LONGEST_APGCODE)
        options = make(
            c.cw_stable_options,
            max_generations=max_generations,
            apgcode=code,
            apgcode_size=len(code),
        )
        found = make(c.cw_stability)
        self._call(c.cw_world_step_until_stable, options, found)
        motion, apgcode = (found.dx, found.dy, found.dz), code.value.decode() or None
        result = Stability(found.generations, found.period or None, found.since, *motion, apgcode)
        result.lifespan = found.lifespan if found.has_lifespan else None
        if found.emitter_period:
            result.emitter = (found.emitter_period, found.emitter_dx, found.emitter_dy)
        return result

    def info(self, max_generations: int | None = None) -> dict[str, Any]:
        """What the pattern is, as `cellwarp info --json` gives it. The world stays as it is."""
        options = make(c.cw_examine_options, max_generations=max_generations)
        findings = POINTER(c.cw_findings)()
        try:
            self._call(c.cw_world_examine, options, findings)
            return dict(json.loads(findings.contents.json))
        finally:
            c.cw_findings_free(findings)

    def save(self, path: FilePath) -> None:
        """Writes the format that the extension names, whole or not at all."""
        self._call(c.cw_world_save, _path(path))

    def animate(
        self,
        path: FilePath,
        generations: int | None = None,
        *,
        every: int = 1,
        fps: float | None = None,
        **look: Unpack[Look],
    ) -> None:
        """Writes the next generations as a .gif or .mp4, or without a count one seamless loop.

        The world stays as it is.
        """
        loop = generations is None
        options = record_options(
            "frames", path, look, generations, every, loop=loop, frames_per_second=fps
        )
        self._call(c.cw_world_record, options)

    def draw(self, path: FilePath, generations: int = 0, **look: Unpack[Look]) -> None:
        """Writes a .png of the world as it is, or as it will be after so many generations.

        In 1D it is the space-time diagram of those generations.
        """
        is_diagram = self.dimensions == 1 and os.fsdecode(path).lower().endswith(".png")
        options = record_options("frames" if is_diagram else "picture", path, look, generations)
        self._call(c.cw_world_record, options)

    def plot(
        self, path: FilePath, generations: int, *, every: int = 1, colours: Colours | None = None
    ) -> None:
        """Plots the population of the next generations in a .png. The world stays as it is."""
        if not os.fsdecode(path).lower().endswith(".png"):
            raise ValueError(f"a plot's name must end in .png, not {os.fsdecode(path)!r}")
        options = record_options("stats", path, {"colours": colours}, generations, every)
        self._call(c.cw_world_record, options)

    def to_numpy(self, box: Sequence[int] | None = None) -> NDArray[np.uint8]:
        """The true states in `box`; by default all of each bounded side, and else `bbox`."""
        with self._turn() as info:
            if box is not None:
                area = _line_box(box) if info.dimensions == 1 else _box(box)
            else:
                area = info.extent if info.bounded else _box(self.bbox or (0, 0, 0, 0))
                if info.extent.width:
                    area.x, area.width = info.extent.x, info.extent.width
                if info.extent.height:
                    area.y, area.height = info.extent.y, info.extent.height
            if area.width * area.height * area.depth >= 2**63:
                raise MemoryError(f"{area.width} by {area.height} cells do not fit in an array")
            flat = info.dimensions < 3 and area.depth == 1
            line = flat and info.dimensions == 1 and area.height == 1
            states = np.empty((area.depth, area.height, area.width)[flat + line :], np.uint8)
            if states.size:
                self._call(c.cw_world_read_cells, area, states.ctypes.data_as(_States))
            return states

    def write(self, cells: ArrayLike, corner: Sequence[int] | None = None) -> None:
        """Replaces a box of cells, from its least corner (x, y[, z]), or else centred."""
        states = _states(cells)
        size = states.shape[::-1]
        if states.ndim != self.dimensions:
            raise ValueError(f"cells shaped {states.shape} do not fit a {self.dimensions}D rule")
        if corner is None:
            corner = [-(side // 2) for side in size]
        elif len(corner) != len(size):
            raise ValueError(f"corner needs {len(size)} numbers, not {corner!r}")
        if states.size:
            area = _line_box((*corner, *size))
            self._call(c.cw_world_write_cells, area, states.ctypes.data_as(_States))

    @property
    def rule(self) -> str:
        """As Golly spells it, with the topology."""
        return str(self._info("rule").decode())

    @property
    def states(self) -> int:
        return int(self._info("states"))

    @property
    def dimensions(self) -> int:
        return int(self._info("dimensions"))

    @property
    def size(self) -> tuple[int, ...] | None:
        """(width[, height[, depth]]), or None if unbounded. A tube's unbounded side is 0."""
        with self._turn() as info:
            box = info.extent
            if info.dimensions == 1:
                return (box.width,) if info.bounded else None
            return (box.width, box.height, box.depth)[: info.dimensions] if box.depth else None

    @property
    def engine(self) -> str:
        return str(self._info("engine").decode())

    @property
    def device(self) -> str:
        return str(self._info("device").decode())

    @property
    def generation(self) -> int:
        return int(self._info("generation_text"))

    @property
    def population(self) -> int:
        return int(self._census("population_text"))

    @property
    def bbox(self) -> tuple[int, ...] | None:
        """(x, y, width, height) or (x, y, z, width, height, depth); None when nothing lives."""
        bounds = self._census("bounds_text")
        return None if bounds is None else tuple(map(int, bounds.split(b",")))

    @property
    def hash(self) -> int:
        """The same on every engine and device. The command line prints it in hex."""
        return int(self._census("hash"))

    def __repr__(self) -> str:
        rule = self.rule if len(self.rule) < 224 else f"{self.rule[:60]}...{self.rule[-24:]}"
        return f"<World {rule}, generation {self.generation}, population {self.population}>"

    def __reduce__(self) -> Any:
        raise TypeError("a World cannot be pickled or copied: use save() or to_numpy()")

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            picture = Path(folder, "world.png")
            if self.dimensions == 1:
                self.draw(picture, _NOTEBOOK_GENERATIONS)
            else:
                self.save(picture)
            return picture.read_bytes()
