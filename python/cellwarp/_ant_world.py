"""Ants on one unbounded board."""

from __future__ import annotations

import os
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from ctypes import POINTER, c_uint8, c_uint64
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _capi as c
from ._library import Handle, call, integer, make, text
from ._options import device_fields
from ._pictures import Look, record_options
from ._rules import FilePath
from ._world import _states

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Lattice = Literal["square", "hex", "triangular"]
_Map = Literal["colours", "visits", "last_visits"]
_HEADINGS = (
    ("N", "E", "S", "W"),
    ("NE", "E", "SE", "SW", "W", "NW"),
    ("N", "NE", "SE", "S", "SW", "NW"),
)


class Ant(NamedTuple):
    """The heading is a point of the compass, such as "N" or "SE". Only a turmite has states."""

    x: int
    y: int
    heading: str
    state: int = 0


def _place(name: str, value: str, words: Sequence[str]) -> int:
    if value not in words:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, words))}, not {value!r}")
    return words.index(value)


def lattice_number(name: str) -> int:
    return _place("lattice", name, get_args(_Lattice))


def _c_ants(ants: Iterable[Sequence[Any]], lattice: int | None) -> Any:
    """Without a lattice, each gets a heading that every lattice allows on its cell."""
    made = []
    for given in ants:
        x, y, heading, state = Ant(*given)
        ant = make(c.cw_ant, x=x, y=y, state=state)
        if lattice is None:
            ant.heading = (ant.x + ant.y) % 2
        else:
            ant.heading = _place("heading", heading, _HEADINGS[lattice])
        made.append(ant)
    if not made:
        raise ValueError("a world needs at least one ant")
    return (c.cw_ant * len(made))(*made)


def _options(
    ants: list[Sequence[Any]] | None, visits: bool, walk: bool, max_memory: int | None
) -> c.cw_ant_world_options:
    return make(
        c.cw_ant_world_options,
        ants=None if ants is None else _c_ants(ants, None),
        ant_count=len(ants or ()),
        visits=visits,
        walk=walk,
        max_memory=max_memory,
        progress=device_fields("cpu", 0)["progress"],
    )


def _box(numbers: Sequence[int]) -> c.cw_box:
    if len(numbers) != 4 or min(numbers[2:]) < 0:
        raise ValueError(f"a box is (x, y, width, height), not {numbers!r}")
    return make(c.cw_box, depth=1, **dict(zip(("x", "y", "width", "height"), numbers)))


def _empty(box: c.cw_box, dtype: Any) -> NDArray[Any]:
    if box.width * box.height >= 2**60:
        raise MemoryError(f"{box.width} by {box.height} cells do not fit in an array")
    return np.empty((box.height, box.width), dtype)


class World:
    """A rule, a board, its ants and a step count, as in `cellwarp ants run`.

    y grows downwards, and arrays are indexed [y, x]. Threads that share a world take turns.
    """

    def __init__(
        self,
        rule: str,
        *,
        board: ArrayLike | None = None,
        ants: Iterable[Sequence[Any]] | None = None,
        lattice: _Lattice = "square",
        bg_seed: int | None = None,
        patch: int | None = None,
        turn_noise: float = 0.0,
        noise_seed: int = 0,
        visits: bool = False,
        walk: bool = False,
        max_memory: int | None = None,
    ) -> None:
        """`board` is centred on the origin. By default one ant starts there, on a blank board.

        With `visits` the world keeps a map of them. With that or `walk` it never leaps.
        """
        if patch is not None and (bg_seed is None or patch < 0):
            raise ValueError("patch must be 0 or more, and needs bg_seed")
        job = make(
            c.cw_ant_job,
            rule=text("rule", rule),
            lattice=lattice_number(lattice),
            seeded=bg_seed is not None,
            seed=bg_seed,
            patch=patch,
            turn_noise=turn_noise,
            noise_seed=noise_seed,
        )
        listed = None if ants is None else list(ants)
        self._open(listed, c.cw_ant_world_create, job, _options(listed, visits, walk, max_memory))
        if board is not None:
            self.write(board)

    @classmethod
    def load(
        cls,
        path: FilePath,
        rule: str | None = None,
        *,
        ants: Iterable[Sequence[Any]] | None = None,
        lattice: _Lattice | None = None,
        turn_noise: float | None = None,
        noise_seed: int | None = None,
        visits: bool = False,
        walk: bool = False,
        max_memory: int | None = None,
    ) -> World:
        """Reads a saved board or, given a rule, any pattern. What is given overrides the file."""
        if turn_noise is not None and turn_noise < 0:
            raise ValueError(f"turn_noise must be from 0 to 1, not {turn_noise}")
        overrides = make(
            c.cw_ant_overrides,
            rule=rule,
            lattice=None if lattice is None else lattice_number(lattice),
            turn_noise=turn_noise,
            has_noise_seed=noise_seed is not None,
            noise_seed=noise_seed,
        )
        listed = None if ants is None else list(ants)
        options = _options(listed, visits, walk, max_memory)
        world = cls.__new__(cls)
        name = text("the path", os.fsencode(path))
        world._open(listed, c.cw_ant_world_load, name, overrides, options)
        return world

    def _open(self, ants: list[Sequence[Any]] | None, function: Any, *arguments: object) -> None:
        self._handle = Handle(c.cw_ant_world_free)
        self._locks = {os.getpid(): threading.RLock()}
        self._busy = False
        call(function, *arguments, self._handle)
        # Headings depend on the lattice, which a file may have given.
        self._lattice = int(self._count(census=False).lattice)
        if ants is not None:
            self.ants = ants

    @contextmanager
    def _turn(self) -> Iterator[c.cw_ant_world_info]:
        # A lock that another thread held at a fork is never released in the child.
        with self._locks.setdefault(os.getpid(), threading.RLock()):
            if self._busy:
                raise RuntimeError("a signal handler or a fork caught the world during a call")
            info = make(c.cw_ant_world_info)
            c.cw_ant_world_describe(self._handle, info)
            yield info

    def _call(self, function: Any, *arguments: object) -> None:
        with self._turn():
            try:
                self._busy = True
                call(function, self._handle, *arguments)
            finally:
                self._busy = False

    def _count(self, census: bool = True) -> Any:
        """A frame of no cells, which lasts until the next call."""
        frame = POINTER(c.cw_frame)()
        self._call(c.cw_ant_world_step_to_frame, 0, make(c.cw_view, census=census), frame)
        return frame.contents

    def step(self, steps: int = 1) -> None:
        """After an interrupt the world stands, whole, at an earlier step."""
        self._call(c.cw_ant_world_step, integer("steps", steps))

    def to_numpy(self, box: Sequence[int] | None = None) -> NDArray[np.uint8]:
        """A copy of the colours in `box`, which is (x, y, width, height); by default in `bbox`."""
        with self._turn() as info:
            area = info.box if box is None else _box(box)
            colours = _empty(area, np.uint8)
            if colours.size:
                self._call(c.cw_ant_world_read, area, colours.ctypes.data_as(POINTER(c_uint8)))
            return colours

    def write(self, cells: ArrayLike, corner: Sequence[int] | None = None) -> None:
        """Replaces a box of cells, from its top left corner (x, y), or else centred."""
        if np.ndim(cells) != 2:
            raise ValueError(f"a board must be shaped (H, W), not {np.shape(cells)}")
        colours = _states(cells)
        height, width = colours.shape
        x, y = (-(width // 2), -(height // 2)) if corner is None else corner
        if colours.size:
            pointer = colours.ctypes.data_as(POINTER(c_uint8))
            self._call(c.cw_ant_world_write, _box((x, y, width, height)), pointer)

    def __getitem__(self, cell: tuple[int, int]) -> int:
        """world[x, y] is the colour of one cell."""
        x, y = cell
        return int(self.to_numpy((x, y, 1, 1))[0, 0])

    def __setitem__(self, cell: tuple[int, int], colour: int) -> None:
        self.write([[colour]], cell)

    def _read_visits(self, box: Sequence[int] | None, last: bool) -> NDArray[np.uint64]:
        with self._turn() as info:
            area = info.box if box is None else _box(box)
            numbers = _empty(area, np.uint64)
            pointer = numbers.ctypes.data_as(POINTER(c_uint64))
            targets = (None, pointer) if last else (pointer, None)
            self._call(c.cw_ant_world_read_visits, make(c.cw_view, box=area), *targets)
            return numbers

    def visits(self, box: Sequence[int] | None = None) -> NDArray[np.uint64]:
        """How many moves were made from each cell since the world was made with `visits=True`."""
        return self._read_visits(box, last=False)

    def last_visits(self, box: Sequence[int] | None = None) -> NDArray[np.uint64]:
        """The step count after the last of those moves, or 0."""
        return self._read_visits(box, last=True)

    def save(self, path: FilePath) -> None:
        """A .rle, .mc, .cells or .lif goes on exactly. A .npy or .png has only the colours."""
        self._call(c.cw_ant_world_save, text("the path", os.fsencode(path)))

    def draw(self, path: FilePath, show: _Map = "colours", **look: Unpack[Look]) -> None:
        """Writes a .png of the board, or of a map of visits."""
        shown = _place("show", show, get_args(_Map))
        self._call(c.cw_ant_world_draw, shown, record_options("picture", path, look))

    @property
    def ants(self) -> tuple[Ant, ...]:
        """In the order in which they move. Assign to it to move, turn, add or remove ants."""
        names = _HEADINGS[self._lattice]
        with self._turn() as info:
            return tuple(
                Ant(ant.x, ant.y, names[ant.heading], ant.state)
                for ant in info.ants[: info.ant_count]
            )

    @ants.setter
    def ants(self, ants: Iterable[Sequence[Any]]) -> None:
        made = _c_ants(ants, self._lattice)
        self._call(c.cw_ant_world_set_ants, made, len(made))

    @property
    def steps(self) -> int:
        """It may be set; turn noise depends on it."""
        with self._turn() as info:
            return int(info.steps)

    @steps.setter
    def steps(self, steps: int) -> None:
        self._call(c.cw_ant_world_set_steps, integer("steps", steps))

    @property
    def rule(self) -> str:
        with self._turn() as info:
            return str(info.rule.decode())

    @property
    def lattice(self) -> str:
        return str(get_args(_Lattice)[self._lattice])

    @property
    def colours(self) -> int:
        with self._turn() as info:
            return int(info.colours)

    @property
    def bbox(self) -> tuple[int, int, int, int]:
        """(x, y, width, height) of the patch, the changed cells, and all that an ant stood on."""
        with self._turn() as info:
            return info.box.x, info.box.y, info.box.width, info.box.height

    @property
    def highway(self) -> tuple[int, int, int] | None:
        """The period, dx and dy of what the ant leaps along, once that is proved."""
        with self._turn() as info:
            return (info.period, info.dx, info.dy) if info.period else None

    @property
    def population(self) -> int:
        with self._turn():
            return int(self._count().census.contents.population_text)

    @property
    def hash(self) -> int:
        with self._turn():
            return int(self._count().census.contents.hash)

    def __repr__(self) -> str:
        rule = self.rule if len(self.rule) < 224 else f"{self.rule[:60]}...{self.rule[-24:]}"
        return f"<ants.World {rule}, step {self.steps}, population {self.population}>"

    def __reduce__(self) -> Any:
        raise TypeError("a World cannot be pickled or copied: use save() and load()")

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            picture = Path(folder, "world.png")
            self.save(picture)
            return picture.read_bytes()
