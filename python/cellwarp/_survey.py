"""A row of behaviour for each of many rules."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from ctypes import byref
from typing import Any, NamedTuple

from . import _capi as c
from ._library import Handle, call, make, texts
from ._options import Edges, device_fields, edges_number
from ._rules import FilePath, RulePath, Spelt, join_folders


class Behaviour(NamedTuple):
    """A row of a survey, as docs/survey.md defines it. `period` is 0 if none was found."""

    rule: str
    density: float
    activity: float
    entropy: float
    compression: float
    damage: float
    period: int


def _sides(size: int | Sequence[int] | None) -> dict[str, Any]:
    if size is None:
        return {}
    sides = list(size) if isinstance(size, Iterable) else [size] * 3
    if isinstance(size, str) or not 1 <= len(sides) <= 3 or min(sides) < 1:
        raise ValueError(f"size must be one to three sides, each at least 1, not {size!r}")
    return dict(zip(("width", "height", "depth"), sides))


def survey(
    rules: FilePath | Iterable[FilePath],
    *,
    size: int | Sequence[int] | None = None,
    edges: Edges = "wrap",
    generations: int = 256,
    window: int | None = None,
    soups: int = 4,
    density: float | None = None,
    seed: int = 0,
    output: FilePath | None = None,
    sheet: FilePath | None = None,
    rule_path: RulePath = None,
    device: str = "auto",
    threads: int = 0,
    max_memory: int | None = None,
) -> list[Behaviour]:
    """Runs each rule on the same soups, as `cellwarp survey` does.

    `rules` is "lifelike", "elementary", a rule, a file of rules, or a list. With an `output`, the
    same call goes on after an interruption.
    """
    chosen: dict[str, Any]
    if isinstance(rules, Spelt):
        rules = [rules]
    if isinstance(rules, (str, os.PathLike)):
        chosen = {"source": os.fspath(rules)}
    else:
        listed = [os.fspath(rule) for rule in rules]
        chosen = {"rules": texts("a rule", listed), "rule_count": len(listed)}
    files = {"output": output, "sheet": sheet}
    options = make(
        c.cw_survey_options,
        **chosen,
        **_sides(size),
        edges=edges_number(edges),
        generations=generations,
        window=window,
        soups=soups,
        density=density,
        seed=seed,
        rule_path=join_folders(rule_path),
        max_memory=max_memory,
        **{name: os.fspath(path) for name, path in files.items() if path is not None},
        **device_fields(device, threads),
    )
    handle, row = Handle(c.cw_survey_free), make(c.cw_survey_row)
    call(c.cw_survey_run, options, byref(handle))
    rows: list[Behaviour] = []
    while c.cw_survey_row_at(handle, len(rows), row):
        numbers = (getattr(row, name) for name in Behaviour._fields[1:])
        rows.append(Behaviour(os.fsdecode(row.rule), *numbers))
    return rows
