"""Rules of one's own, from functions and arrays."""

from __future__ import annotations

import builtins
import itertools
import numbers
import os
import secrets
from collections.abc import Callable
from ctypes import POINTER, c_char, c_uint8, string_at
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _capi as c
from ._batch_cache import describe
from ._library import call, make, text
from ._rules import FilePath, RulePath, Spelt, join_folders, read_table, without_file

Neighbourhood = Literal["Moore", "hexagonal", "vonNeumann", "1D"]

_NEIGHBOURHOODS = {
    "moore": c.CW_NEIGHBOURHOOD_MOORE,
    "hexagonal": c.CW_NEIGHBOURHOOD_HEXAGONAL,
    "vonneumann": c.CW_NEIGHBOURHOOD_VON_NEUMANN,
    "1d": c.CW_NEIGHBOURHOOD_LINE,
}
_CELLS = {
    c.CW_NEIGHBOURHOOD_MOORE: 9,
    c.CW_NEIGHBOURHOOD_HEXAGONAL: 7,
    c.CW_NEIGHBOURHOOD_VON_NEUMANN: 5,
}
_BY_AXES = {cells: number for number, cells in _CELLS.items()}
_FIRST_TRIES = 1000


def _number(neighbourhood: object) -> int:
    if str(neighbourhood).lower() not in _NEIGHBOURHOODS:
        raise ValueError(
            f"neighbourhood must be 'Moore', 'hexagonal', 'vonNeumann' or '1D', "
            f"not {neighbourhood!r}"
        )
    return int(_NEIGHBOURHOODS[str(neighbourhood).lower()])


def _layout(states: int, neighbourhood: int, reach: int) -> c.cw_rule_table:
    table = make(c.cw_rule_table, states=states, neighbourhood=neighbourhood, range=reach)
    call(c.cw_rule_table_count, table)
    return table


def _shape(table: c.cw_rule_table) -> tuple[int, ...]:
    return (table.states,) * _CELLS.get(table.neighbourhood, 2 * table.range + 1)


def _spell(table: c.cw_rule_table, entries: NDArray[np.uint8], name: str | None = None) -> str:
    table.entries = entries.ctypes.data_as(POINTER(c_uint8))
    spelt = POINTER(c_char)()
    try:
        call(c.cw_rule_from_table, table, None if name is None else text("name", name), spelt)
        return string_at(spelt).decode()
    finally:
        c.cw_rule_free_text(spelt)


class Rule(Spelt):
    """A rule that needs no file. It is a string, so it goes wherever a rule does.

    `Rule(spelling)` takes any rule, and reads its file once if it has one.
    """

    __slots__ = ()

    def __new__(cls, rule: FilePath, *, rule_path: RulePath = None) -> Rule:
        spelt = without_file(rule, join_folders(rule_path))
        info = describe(spelt)
        if "@" in spelt:
            spelt = read_table(text("rule", spelt), b"", b"")
        elif info.name_length == len(info.name):
            spelt = info.name.decode()
        return Spelt.__new__(cls, spelt)

    @classmethod
    def from_table(cls, table: ArrayLike, neighbourhood: Neighbourhood | None = None) -> Rule:
        """`table[n, w, cell, e, s]` is the next state: an axis for each cell, in reading order.

        By default 5 axes are von Neumann's neighbourhood, 7 hexagonal, 9 Moore's, and others 1D.
        """
        entries = np.asarray(table)
        axes = entries.ndim
        if axes < 3 or axes % 2 == 0 or len(set(entries.shape)) > 1:
            raise ValueError(
                "a table has an axis for each of 3, 5, 7 or more cells, all as long as there are "
                f"states; not the shape {entries.shape}"
            )
        kind = _BY_AXES.get(axes, c.CW_NEIGHBOURHOOD_LINE)
        if neighbourhood is not None:
            kind = _number(neighbourhood)
        if _CELLS.get(kind, axes) != axes:
            raise ValueError(f"a {neighbourhood} table has {_CELLS[kind]} axes, not {axes}")
        layout = _layout(len(entries), kind, 1 if kind in _CELLS else axes // 2)
        if entries.dtype.kind not in "biu":
            raise TypeError(f"a table must hold integers, not {entries.dtype}")
        wrong = (entries < 0) | (entries > len(entries) - 1)
        if wrong.any():
            at = np.argwhere(wrong)[0].tolist()
            raise ValueError(
                f"table{at} is {entries[tuple(at)]}, but the states are 0 to {len(entries) - 1}"
            )
        return Spelt.__new__(cls, _spell(layout, entries.astype(np.uint8, order="C")))

    @classmethod
    def from_function(
        cls,
        function: Callable[[int, tuple[int, ...]], Any],
        states: int = 2,
        neighbourhood: Neighbourhood = "Moore",
        *,
        range: int = 1,
    ) -> Rule:
        """`function(cell, around)` gives the next state, with `around` in reading order.

        It is called now, for every case. Only "1D" takes a `range` above 1.
        """
        layout = _layout(states, _number(neighbourhood), range)
        shape = _shape(layout)
        middle, states = len(shape) // 2, layout.states

        def ask(cells: tuple[int, ...]) -> int:
            cell, around = cells[middle], cells[:middle] + cells[middle + 1 :]
            try:
                state = function(cell, around)
            except Exception as error:
                raise ValueError(
                    f"for cell={cell}, around={around} the function raised {error!r}"
                ) from error
            if isinstance(state, (int, numbers.Integral, np.bool_)) and 0 <= int(state) < states:
                return int(state)
            raise ValueError(
                f"for cell={cell}, around={around} the function returned {state!r}, "
                f"but the states are the integers 0 to {states - 1}"
            )

        # Scattered cases come first, so that a fault in the last state shows at once.
        if layout.count > 10 * _FIRST_TRIES:
            for cells in np.random.default_rng(0).integers(states, size=(_FIRST_TRIES, len(shape))):
                ask(tuple(cells.tolist()))
        cases = itertools.product(*map(builtins.range, shape))
        return Spelt.__new__(cls, _spell(layout, np.fromiter(map(ask, cases), np.uint8)))

    @property
    def name(self) -> str:
        """As labels and files have it; a very long one is shortened."""
        return str(describe(str(self)).name.decode())

    @property
    def states(self) -> int:
        return int(describe(str(self)).states)

    @property
    def dimensions(self) -> int:
        return int(describe(str(self)).dimensions)

    def _table(self, neighbourhood: int) -> tuple[c.cw_rule_table, NDArray[np.uint8]]:
        layout = make(c.cw_rule_table, neighbourhood=neighbourhood)
        call(c.cw_rule_get_table, text("rule", self), layout)
        entries = np.empty(_shape(layout), np.uint8)
        layout.entries = entries.ctypes.data_as(POINTER(c_uint8))
        call(c.cw_rule_get_table, text("rule", self), layout)
        return layout, entries

    def table(self, neighbourhood: Neighbourhood | None = None) -> NDArray[np.uint8]:
        """As `from_table` takes it; by default, of the least neighbourhood that holds the rule."""
        return self._table(0 if neighbourhood is None else _number(neighbourhood))[1]

    def save(self, path: FilePath) -> None:
        """Writes NAME.rule, whole or not at all. In it the rule is named NAME, as Golly needs."""
        path = Path(path)
        if path.suffix != ".rule":
            raise ValueError(f"a rule's file ends in .rule, unlike {path.name!r}")
        if self.dimensions == 1:
            content = f"@RULE {path.stem}\n@1D\n{self}\n"
        elif self.startswith("@RULE"):
            content = f"@RULE {path.stem}\n" + self.partition("\n")[2]
        else:
            content = _spell(*self._table(0), path.stem)
        # Only for its check of the name.
        _spell(_layout(2, c.CW_NEIGHBOURHOOD_LINE, 1), np.zeros(8, np.uint8), path.stem)
        unfinished = path.with_name(f".{secrets.token_hex(8)}.unfinished")
        try:
            unfinished.write_text(content, encoding="utf-8")
            os.replace(unfinished, path)
        finally:
            unfinished.unlink(missing_ok=True)

    def __reduce__(self) -> Any:
        return _restore, (type(self), str(self))

    def __repr__(self) -> str:
        return f"<Rule {self.name}, {self.states} states, {self.dimensions}D>"


def _restore(kind: type[Rule], spelt: str) -> Rule:
    return Spelt.__new__(kind, spelt)
