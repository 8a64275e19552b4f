"""Batches with another table for each world, in 1D and 2D, against plain NumPy on each device."""

import itertools

import numpy as np
import pytest
from helpers import soup
from numpy.testing import assert_array_equal

import cellwarp

NO_GPU = pytest.mark.skipif(len(cellwarp.devices()) < 2, reason="needs a CUDA device")
pytestmark = [
    pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NO_GPU)]),
    pytest.mark.parametrize("edges", ["dead", "wrap"]),
]

MOORE = list(itertools.product((-1, 0, 1), repeat=2))
VON_NEUMANN = [place for place in MOORE if 0 in place]


def line(reach):
    return [(dx,) for dx in range(-reach, reach + 1)]


def look_up(cells, tables, places, edges):
    """World i has table i, which has an axis for each of the places."""
    reach, axes = np.max(places), tuple(range(1, cells.ndim))
    margins = [(0, 0)] + [(reach, reach)] * len(axes)
    padded = np.pad(cells, margins, "wrap" if edges == "wrap" else "constant")
    inside = (slice(None), *[slice(reach, -reach)] * len(axes))
    seen = [np.roll(padded, np.negative(place), axes)[inside] for place in places]
    return tables[(np.indices(cells.shape)[0], *seen)]


def check(rules, tables, places, shape, edges, device):
    wanted = cells = soup(len(rules), *shape, states=tables.shape[1])
    for _ in range(5):
        wanted = look_up(wanted, tables, places, edges)
    assert_array_equal(cellwarp.step(cells, rules, 5, edges, device=device), wanted)


def test_all_elementary_rules(device, edges):
    tables = (np.arange(256)[:, None] >> np.arange(8) & 1).reshape(256, 2, 2, 2)
    check([f"Rule{number}" for number in range(256)], tables, line(1), [77], edges, device)


def test_totalistic_codes(device, edges):
    codes = np.random.default_rng(1).integers(0, 3**11, 40)
    tables = codes.reshape(-1, *[1] * 5) // 3 ** np.indices([3] * 5).sum(0) % 3
    check([f"Code{code},K3,R2" for code in codes], tables, line(2), [77], edges, device)


@pytest.mark.parametrize(
    "states, places",
    [(4, line(1)), (2, line(5)), (3, VON_NEUMANN), (4, VON_NEUMANN), (2, MOORE), (3, MOORE)],
)
def test_random_tables(states, places, device, edges):
    tables = soup(12, *[states] * len(places), states=states, seed=1)
    rules = [cellwarp.Rule.from_table(table) for table in tables]
    check(rules, tables, places, [9, 35][-len(places[0]) :], edges, device)


def test_few_tables_agree_before_and_after_they_are_compiled(device, edges):
    tables = soup(2, *[3] * 5, states=3, seed=2)
    rules = [cellwarp.Rule.from_table(table) for table in tables]
    check(rules, tables, VON_NEUMANN, [9, 35], edges, device)
    many = soup(64, 9, 35, states=3)
    cellwarp.step(many, rules, 20_000, edges, rule_index=np.arange(64) % 2, device=device)
    check(rules, tables, VON_NEUMANN, [9, 35], edges, device)
