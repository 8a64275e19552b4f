"""An elementary rule on rings in CellPyLib, with the memoising that is its fastest setting."""

from collections.abc import Callable
from typing import Any

import cellpylib


def prepare(cells: Any, number: int, generations: int) -> Callable[[], Any]:
    def rule(neighbourhood: Any, _cell: int, _time: int) -> Any:
        return cellpylib.nks_rule(neighbourhood, number)

    return lambda: [
        cellpylib.evolve(row[None], generations + 1, rule, memoize="recursive")[-1] for row in cells
    ]
