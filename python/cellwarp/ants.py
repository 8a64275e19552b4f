"""Langton's ants and turmites, many at once, as NumPy record arrays.

The fields are the columns of `cellwarp ants sweep`, `prove`, `probe` and `tally`. Where the CSV
is empty, a field is 0, but `onset` is -1.

A job that does not fit in memory does not stop the others. The call then ends in a MemoryError,
whose `rows` has the records of all jobs, with one more field, `out_of_memory`. After Ctrl-C, the
KeyboardInterrupt's `rows` has those of the jobs that were finished.
"""

from __future__ import annotations

from collections.abc import Iterable
from ctypes import Structure, _Pointer, c_char_p
from typing import TYPE_CHECKING, Any, TypedDict, Union

import numpy as np
from numpy.typing import NDArray

from . import _capi as c
from ._ant_world import Ant, World
from ._library import Handle, call, integer, make, texts
from ._options import device_fields

if TYPE_CHECKING:
    from typing_extensions import Unpack

    _Records = np.recarray[Any, Any]

__all__ = ["Ant", "Options", "World", "probe", "prove", "rules", "sweep", "tally"]

_Rules = Union[str, Iterable[str]]
_POINTERS = (c_char_p, _Pointer)
_MOST_LISTED_RULES = 2**26
_LATTICES = ("square", "hex", "triangular")
_OUTCOMES = ("unresolved", "highway", "cycle")
_FIRST_WINDOW, _LAST_WINDOW = 9, 62


class Options(TypedDict, total=False):
    """As on the command line. Each rule runs once for each of `bg_seeds` and `noise_seeds`."""

    lattice: str
    bg_seeds: Iterable[int] | None
    patch: int | None
    turn_noise: float
    noise_seed: int
    noise_seeds: Iterable[int] | None
    device: str
    threads: int
    max_memory: int
    lanes: int
    slice: int
    pool_tiles: int


def _lattice(name: str) -> int:
    if name not in _LATTICES:
        raise ValueError(f"lattice must be 'square', 'hex' or 'triangular', not {name!r}")
    return _LATTICES.index(name)


def rules(
    shortest: int,
    longest: int,
    *,
    lattice: str = "square",
    turns: str | None = None,
    states: int = 0,
) -> list[str]:
    """The rules of `cellwarp ants sweep MIN MAX` with these options, in its order."""
    wanted = make(
        c.cw_ant_rule_set,
        lattice=_lattice(lattice),
        min_colours=shortest,
        max_colours=longest,
        states=states,
        turns=turns,
    )
    lister = Handle(c.cw_ant_lister_free)
    call(c.cw_ant_lister_create, wanted, lister)
    count = c.cw_ant_lister_count(lister)
    if count > _MOST_LISTED_RULES:
        raise ValueError(f"these lengths have {count:.3g} rules; a list takes at most 2**26")
    return [c.cw_ant_lister_next(lister).decode() for _ in range(int(count))]


def _dtype(struct: type[Structure]) -> np.dtype[Any]:
    """NumPy has no pointers, so those become numbers."""
    fields = [(n, np.uintp if issubclass(t, _POINTERS) else t) for n, t, *_ in struct._fields_]
    return np.dtype(fields, align=True)


def _array(struct: type[Structure], shape: Any) -> NDArray[Any]:
    return np.zeros(shape, _dtype(struct))


def _noise_seeds(options: Options) -> list[int]:
    seeds, single = options.get("noise_seeds"), options.get("noise_seed")
    if seeds is None:
        return [0 if single is None else integer("noise_seed", single)]
    if single or not options.get("turn_noise"):
        raise ValueError("noise_seeds needs turn_noise, and takes the place of noise_seed")
    return [integer("a noise seed", seed) for seed in seeds]


def _pointers(function: Any, *values: object) -> list[object]:
    return [
        value.ctypes.data_as(kind) if isinstance(value, np.ndarray) else value
        for value, kind in zip(values, function.argtypes)
    ]


class _Jobs:
    def __init__(
        self,
        given: _Rules,
        max_steps: int,
        grid: int | None,
        options: Options,
        heuristic: bool = False,
    ) -> None:
        for unknown in options.keys() - Options.__annotations__.keys():
            raise TypeError(f"ants have no option {unknown!r}")
        names = [given] if isinstance(given, str) else list(given)
        self._texts = texts("rule", names)
        seeds, patch = options.get("bg_seeds"), options.get("patch")
        if patch is not None and (seeds is None or patch < 0):
            raise ValueError("patch must be 0 or more, and needs bg_seeds")
        numbers = [0] if seeds is None else [integer("a seed", seed) for seed in seeds]
        noises = _noise_seeds(options)
        each = len(numbers) * len(noises)
        common = make(
            c.cw_ant_job,
            lattice=_lattice(options.get("lattice", "square")),
            max_steps=max_steps,
            seeded=seeds is not None,
            patch=patch,
            turn_noise=options.get("turn_noise"),
        )
        self.count = len(names) * each
        self._jobs = np.repeat(np.frombuffer(bytes(common), _dtype(c.cw_ant_job)), self.count)
        self._jobs["rule"] = np.repeat(np.frombuffer(bytes(self._texts), np.uintp), each)
        self._jobs["seed"] = np.tile(np.array(numbers, np.uint64).repeat(len(noises)), len(names))
        self._jobs["noise_seed"] = np.tile(np.array(noises, np.uint64), len(names) * len(numbers))

        spelled = np.array(["".join(name.split()).upper() for name in names], str)
        self.columns: dict[str, Any] = {"rule": np.repeat(spelled, each)}
        if common.lattice:
            self.columns["lattice"] = np.full(self.count, _LATTICES[common.lattice])
        if seeds is not None:
            self.columns["bg_seed"] = self._jobs["seed"]
        if patch is not None:
            self.columns["patch"] = self._jobs["patch"]
        if options.get("noise_seeds") is not None:
            self.columns["noise_seed"] = self._jobs["noise_seed"]
        self._failure: BaseException | None = None
        self._options = make(
            c.cw_ant_options,
            grid=grid,
            heuristic=heuristic,
            planned_jobs=self.count,
            **{name: options.get(name) for name in ("max_memory", "lanes", "slice", "pool_tiles")},
            **device_fields(options.get("device", "auto"), options.get("threads", 0)),
        )

    def run(self, function: Any, *outputs: object) -> None:
        arguments = _pointers(function, self._jobs, self.count, self._options, *outputs)
        try:
            if self.count:
                call(function, *arguments)
        except (MemoryError, KeyboardInterrupt) as failure:
            self._failure = failure

    def records(
        self, results: NDArray[Any], finished: NDArray[Any], job: Any, **columns: Any
    ) -> _Records:
        """Puts each row's job before its columns. It raises what `run` met, with the rows."""
        columns = {**{name: column[job] for name, column in self.columns.items()}, **columns}
        if self._failure is None:
            return _records(**columns)
        rows = _records(**columns, out_of_memory=results["out_of_memory"][job])
        vars(self._failure)["rows"] = rows[finished[job]]
        raise self._failure


def _pick(results: NDArray[Any], names: str) -> dict[str, Any]:
    """Counts become signed, so that differences of them are right."""
    columns = {name: results[name] for name in names.split()}
    return {n: v.astype(np.int64) if v.dtype.kind == "u" else v for n, v in columns.items()}


def _or_misfit(results: NDArray[Any], words: NDArray[Any]) -> NDArray[Any]:
    misfits = results["out_of_memory"]
    return np.where(misfits, "out_of_memory", words) if misfits.any() else words


def _records(**columns: Any) -> _Records:
    fields = [(name, column.dtype) for name, column in columns.items()]
    records: _Records = np.rec.fromarrays(list(columns.values()), dtype=fields)
    return records


def sweep(
    rules: _Rules,
    max_steps: int,
    grid: int = 8192,
    *,
    heuristic: bool = False,
    **options: Unpack[Options],
) -> _Records:
    """Walks each ant on a square board, and finds its highway. `heuristic` leaves it unchecked."""
    jobs = _Jobs(rules, max_steps, grid, options, heuristic)
    results = _array(c.cw_ant_result, jobs.count)
    results["struct_size"] = results.itemsize
    jobs.run(c.cw_ants_sweep, results)
    return jobs.records(
        results,
        results["colours"] > 0,
        slice(None),
        n=results["colours"],
        stop=_or_misfit(results, np.where(results["escaped"], "escaped", "budget")),
        **_pick(results, "steps period dx dy onset width height tail_period"),
    )


def prove(rules: _Rules, max_steps: int, **options: Unpack[Options]) -> _Records:
    """Proves highways and cycles on the unbounded plane."""
    jobs = _Jobs(rules, max_steps, None, options)
    proofs = _array(c.cw_ant_proof, jobs.count)
    jobs.run(c.cw_python_prove, proofs)
    numbers = _pick(proofs, "period dx dy onset proved_at")
    numbers["onset"][proofs["outcome"] == c.CW_ANT_UNRESOLVED] = -1
    outcomes = np.array(_OUTCOMES)
    return jobs.records(
        proofs,
        proofs["struct_size"] > 0,
        slice(None),
        outcome=_or_misfit(proofs, outcomes[proofs["outcome"]]),
        **numbers,
    )


def _proofs_of(rows: NDArray[Any]) -> NDArray[Any]:
    proofs = _array(c.cw_ant_proof, len(rows))
    proofs["struct_size"] = proofs.itemsize
    proofs["out_of_memory"] = rows["outcome"] == "out_of_memory"
    for number, outcome in enumerate(_OUTCOMES):
        proofs["outcome"][rows["outcome"] == outcome] = number
    for name in ("period", "dx", "dy", "proved_at"):
        proofs[name] = rows[name]
    return proofs


def tally(rows: NDArray[Any], *, threads: int = 0, max_memory: int | None = None) -> _Records:
    """Counts the records of `prove`, or of tallies, by rule and by kind of highway."""
    fields = getattr(getattr(rows, "dtype", None), "names", None) or ()
    shown = "rule lattice bg_seed patch outcome period dx dy onset proved_at"
    if not {"rule", "outcome", "period", "dx", "dy", "proved_at"} <= set(fields):
        raise TypeError("tally takes the records of prove")
    rows = np.ravel(rows)
    common = make(c.cw_ant_job, seeded="bg_seed" in fields)
    jobs = np.repeat(np.frombuffer(bytes(common), _dtype(c.cw_ant_job)), len(rows))
    changes = np.ones(len(rows), bool)
    changes[1:] = rows["rule"][1:] != rows["rule"][:-1]
    names = texts("rule", rows["rule"][changes].tolist())
    jobs["rule"] = np.frombuffer(bytes(names), np.uintp)[np.cumsum(changes) - 1]
    for field, column in (("seed", "bg_seed"), ("patch", "patch")):
        if column in fields:
            jobs[field] = rows[column]
    for lattice in set(rows["lattice"].tolist()) if "lattice" in fields else ():
        jobs["lattice"][rows["lattice"] == lattice] = _lattice(lattice)
    counts = np.array(rows["count"] if "count" in fields else np.ones(len(rows)), np.uint64)
    options = make(c.cw_ant_options, max_memory=max_memory, **device_fields("cpu", threads))
    kinds = _array(c.cw_ant_kind, len(rows))
    arguments = jobs, len(rows), options, _proofs_of(rows), counts, kinds
    call(c.cw_python_tally, *_pointers(c.cw_python_tally, *arguments))
    kinds = kinds[kinds["count"] > 0]
    firsts = rows[kinds["first"].astype(np.intp)]
    return _records(
        **{name: firsts[name] for name in shown.split() if name in fields},
        kind=np.array([f"{kind:016x}" if kind else "" for kind in kinds["kind"].tolist()], "U16"),
        **_pick(kinds, "count share"),
    )


def probe(rules: _Rules, max_log2: int, grid: int = 8192, **options: Unpack[Options]) -> _Records:
    """Measures how each ant spreads: a row for each k from 9 to `max_log2`, until it escapes."""
    last = integer("max_log2", max_log2)
    if not _FIRST_WINDOW <= last <= _LAST_WINDOW:
        raise ValueError(f"max_log2 must be from {_FIRST_WINDOW} to {_LAST_WINDOW}, not {last}")
    jobs, room = _Jobs(rules, 2**last, grid, options), last - _FIRST_WINDOW + 1
    growths, windows = (
        _array(c.cw_ant_growth, jobs.count),
        _array(c.cw_ant_window, (jobs.count, room)),
    )
    jobs.run(c.cw_python_probe, growths, windows, room)
    counts = growths["window_count"] + growths["out_of_memory"]
    job, window = np.nonzero(np.arange(room) < counts[:, None])
    rows = windows[job, window]
    return jobs.records(
        growths,
        growths["struct_size"] > 0,
        job,
        k=rows["k"],
        t=np.where(rows["k"] > 0, 2 ** rows["k"].astype(np.int64), 0),
        **_pick(rows, "area perimeter new_cells boundary_steps fresh_nbrs"),
        escaped=growths["escaped"][job],
        **_pick(rows, "rg2 ant_r2 ant_var width height"),
    )
