from pathlib import Path

import numpy as np
import pytest
from helpers import program

import cellwarp
from cellwarp.ants import Ant, World


def facts(world):
    return world.rule, world.lattice, world.steps, world.bbox, world.hash, world.ants


def test_a_board_walks_as_the_rule_says():
    board = np.random.default_rng(1).integers(0, 3, (41, 40))
    world = World("RLR", board=board, ants=[(2, -3, "E")], visits=True)
    visits, last = np.zeros((2, 41, 40), np.uint64)
    x, y, dx, dy = 22, 17, 1, 0
    for step in range(1, 101):
        dx, dy = (-dy, dx) if "RLR"[board[y, x]] == "R" else (dy, -dx)
        board[y, x] = (board[y, x] + 1) % 3
        visits[y, x] += 1
        last[y, x] = step
        x, y = x + dx, y + dy
    world.step(100)
    box = (-20, -20, 40, 41)
    assert np.array_equal(world.to_numpy(box), board)
    assert np.array_equal(world.visits(box), visits)
    assert np.array_equal(world.last_visits(box), last)
    assert world.ants[0][:2] == (x - 20, y - 20)
    assert (world.population, world.colours) == (np.count_nonzero(board), 3)


@pytest.mark.parametrize(
    "rule, lattice", [("RL", "square"), ("L2NR1", "hex"), ("RLL", "triangular")]
)
def test_a_changed_world_is_saved_whole(rule, lattice):
    world = World(rule, lattice=lattice, bg_seed=3, turn_noise=0.1)
    world.step(500)
    world[7, -90] = int(not world[7, -90])
    world.ants = [*world.ants, world.ants[0]._replace(x=world.ants[0].x + 40)]
    world.steps = 77
    world.save("a.rle")
    loaded = World.load("a.rle")
    for each in (world, loaded):
        each.step(900)
    assert facts(loaded) == facts(world)
    world.save("b.rle")
    program("ants", "run", 900, "--board", "a.rle", "-o", "c.rle")
    assert Path("b.rle").read_text() == Path("c.rle").read_text()


def test_cells_edited_as_a_pattern_keep_their_ants():
    world = World("RL")
    world.step(300)
    world.save("a.rle")
    cells = cellwarp.World.load("a.rle")
    cells.write([[1, 1]], (50, 50))
    cells.save("b.rle")
    world.write([[1, 1]], (50, 50))
    assert facts(World.load("b.rle")) == facts(world)


def test_pictures_are_those_of_the_program():
    world = World("L2NR1", lattice="hex", visits=True)
    world.step(400)
    world.draw("a.png", scale=9, grid=True)
    world.draw("b.png", "last_visits", scale=9, grid=True)
    look = ("--scale", 9, "--grid", "on", "-o", "c.png", "--last-visits", "d.png")
    program("ants", "run", "L2NR1", 400, "--lattice", "hex", *look)
    assert Path("a.png").read_bytes() == Path("c.png").read_bytes()
    assert Path("b.png").read_bytes() == Path("d.png").read_bytes()
    assert world._repr_png_().startswith(b"\x89PNG")


def test_bad_input_changes_nothing():
    world = World("RL")
    world.step(50)
    before = facts(world)
    with pytest.raises(ValueError, match="9, 4"):
        world.write([[1, 2]], (8, 4))
    for ants in ([], [Ant(0, 0, "NE")], [Ant(0, 0, "N", 1)]):
        with pytest.raises(ValueError):
            world.ants = ants
    with pytest.raises(ValueError, match="visits"):
        world.visits()
    with pytest.raises(ValueError, match="shaped"):
        world.write([1, 0])
    with pytest.raises(FileNotFoundError):
        World.load("missing.rle")
    assert facts(world) == before
