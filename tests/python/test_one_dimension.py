"""Worlds of one dimension, against plain NumPy."""

import sys

import numpy as np
import pytest

import cellwarp
from cellwarp import World

if hasattr(sys, "set_int_max_str_digits"):
    sys.set_int_max_str_digits(0)

# States, range and whether it is totalistic. The last three are too large for gates.
KINDS = [(2, 1, True), (2, 2, False), (3, 1, False), (3, 1, True), (5, 1, False), (2, 4, False)]
KINDS += [(4, 3, True), (2, 32, True), (256, 1, True), (7, 2, False), (2, 7, False), (256, 9, True)]


class Table:
    def __init__(self, entries, states=2, reach=1, totalistic=False):
        self.entries, self.states, self.reach = np.array(entries, np.uint8), states, reach
        self.radix = 1 if totalistic else states
        number = 0
        for entry in self.entries[::-1].tolist():
            number = number * states + entry
        self.name = f"{'Code' if totalistic else 'Rule'}{number},K{states},R{reach}"

    def step(self, cells, generations=1, edges="dead"):
        for _ in range(generations):
            padded = np.pad(cells, self.reach, "wrap" if edges == "wrap" else "constant")
            index = np.zeros(len(cells), np.int64)
            for i in range(2 * self.reach + 1):
                index = index * self.radix + padded[i : i + len(cells)]
            cells = self.entries[index]
        return cells


def elementary(number):
    return Table([number >> i & 1 for i in range(8)])


def random_table(random, states, reach, totalistic, keeps_empty=False):
    cells = 2 * reach + 1
    entries = random.integers(0, states, cells * (states - 1) + 1 if totalistic else states**cells)
    entries[0] *= not keeps_empty
    return Table(entries, states, reach, totalistic)


def stepped(cells, rule, generations, **options):
    world = World.from_numpy(cells, rule, **options)
    world.step(generations)
    return world


@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_all_elementary_rules(edges):
    random = np.random.default_rng(1)
    for number in range(256):
        cells = random.integers(0, 2, random.integers(1, 200), np.uint8)
        wanted = elementary(number).step(cells, 5, edges)
        for engine in ("dense", "reference"):
            world = stepped(cells, f"Rule{number}", 5, edges=edges, engine=engine)
            assert np.array_equal(world.to_numpy(), wanted), (number, engine)
        assert np.array_equal(cellwarp.step(cells, f"Rule{number}", 5, edges), wanted), number


@pytest.mark.parametrize("kind", KINDS)
def test_random_rules_at_word_boundaries(kind):
    random = np.random.default_rng(kind[:2])
    table = random_table(random, *kind)
    for width in (1, 2, 63, 64, 65, 128, 2100):
        cells = random.integers(0, table.states, width, np.uint8)
        for edges in ("dead", "wrap"):
            generations = 70 // table.reach + 1
            world = stepped(cells, table.name, generations, edges=edges, engine="dense")
            assert np.array_equal(world.to_numpy(), table.step(cells, generations, edges)), width


@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.parametrize("width", [64512 + 1, 2 * 64512 + 70])
def test_lines_of_several_blocks(width, edges):
    random = np.random.default_rng(width)
    for table, generations in ((elementary(45), 520), (random_table(random, 3, 9, True), 60)):
        cells = random.integers(0, table.states, width, np.uint8)
        world = stepped(cells, table.name, generations, edges=edges, threads=3)
        assert np.array_equal(world.to_numpy(), table.step(cells, generations, edges))


@pytest.mark.parametrize("engine", ["dense", "reference"])
def test_the_unbounded_line(engine):
    random = np.random.default_rng(2)
    for table, generations in (
        (elementary(30), 1200),
        (random_table(random, 3, 4, True, True), 300),
    ):
        cells = random.integers(0, table.states, 21, np.uint8)
        world = stepped(cells, table.name, generations, size=None, engine=engine)
        reach = generations * table.reach
        wanted = table.step(np.pad(cells, reach), generations)
        assert np.array_equal(world.to_numpy((-10 - reach, len(wanted))), wanted)
        assert (world.size, world.population) == (None, np.count_nonzero(wanted))


def test_noise_is_the_same_on_both_engines():
    cells = np.random.default_rng(3).integers(0, 3, 333)
    fast, plain, quiet = (
        stepped(cells, "Code777,K3", 20, noise=noise, engine=engine).hash
        for engine, noise in (("dense", 0.05), ("reference", 0.05), ("dense", 0))
    )
    assert fast == plain != quiet


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("rule 0110, k2, r1", "Rule110"),
        ("Code6", "Rule126"),
        ("Code777,K3", "Code777,K3,R1"),
        ("Rule1234,K3,R1", "Rule1234,K3,R1"),
        ("Rule2523490710,R2", "Code42,K2,R2"),
        (f"Rule{3**27 - 1},K3", f"Code{3**7 - 1},K3,R1"),
    ],
)
def test_a_rule_has_one_name(spelling, name):
    assert World(spelling, size=8).rule == f"{name}:P8,1"


@pytest.mark.parametrize("size", [None, 300])
@pytest.mark.parametrize("ending", ["rle", "mc", "cells", "lif", "npy"])
def test_files_keep_a_long_rule(ending, size):
    table = random_table(np.random.default_rng(4), 2, 7, False, True)
    world = stepped([1, 0, 1, 1], table.name, 9, size=size)
    world.save(f"line.{ending}")
    again = World.load(f"line.{ending}", table.name if ending == "npy" else None)
    assert again.rule.partition(":")[0] == table.name
    assert np.array_equal(again.to_numpy(), world.to_numpy())
    if ending == "npy":
        assert np.array_equal(np.load("line.npy"), world.to_numpy())


def test_arrays_have_the_line_as_their_last_axis():
    cells = np.random.default_rng(5).integers(0, 2, (9, 2, 3)).T
    frames = cellwarp.trajectory(cells, "Rule110", 4, "wrap")
    assert frames.shape == (3, 2, 4, 9)
    for at in np.ndindex(3, 2, 4):
        assert np.array_equal(frames[at], elementary(110).step(cells[at[:2]], at[2], "wrap"))


@pytest.mark.parametrize("size", [None, 21])
def test_a_drawing_is_the_space_time_diagram(size):
    image = pytest.importorskip("PIL.Image")
    World.from_numpy([1], "Rule30", size=size).draw("run.png", 10, scale=1)
    pixels = np.array(image.open("run.png"))
    rows = [elementary(30).step(np.pad([1], 10), generation) for generation in range(11)]
    assert np.array_equal(pixels != pixels[0, 0], rows)


def test_patterns_are_refused():
    with pytest.raises(Exception, match="a pattern is 2D, but rule Rule30 is 1D"):
        cellwarp.Pattern("o!", "Rule30")


def test_a_line_under_gollys_wolfram_rule_is_pointed_to_the_1d_one():
    with pytest.raises(ValueError, match="the 1D rule is Rule110"):
        cellwarp.step(np.ones(9), "W110")
