"""The limits of docs/limits.md that only the package reaches, or that it checks itself."""

import gzip

import numpy as np
import pytest
from helpers import soup

import cellwarp
from cellwarp import Region, Samples, World


def dead(*shape):
    """An array of any size that takes no memory."""
    return np.broadcast_to(np.uint8(0), shape)


CELLS = soup(4, 4)
MAZE = Region((0, 0, 1, 1), rule="Maze")


@pytest.mark.parametrize(
    "use, cause",
    [
        (lambda: cellwarp.step(dead(2**20, 2**20 + 1)), r"2\^40"),
        (lambda: cellwarp.step(CELLS, generations=2**62 + 1), r"2\^62"),
        (lambda: cellwarp.trajectory(CELLS, start=1, frames=3, every=2**61), r"2\^62"),
        (lambda: Samples((4, 4), rule=["Life"] * 262145).take(1), "262144"),
        (lambda: Samples((32769, 32768)).take(1), r"2\^30"),
        (lambda: Samples((4, 4), every=2**20 + 1).take(1), r"2\^20"),
        (lambda: World(size=(8, 8), regions=[MAZE] * 65), "64 regions"),
        (lambda: World(size=(8, 8), threads=1025), "1024"),
        (lambda: World(size=(2 * 10**9 + 1, 1)), "2000000000"),
        (lambda: World(size=(8, 8)).step(2**64), r"2\^64 - 1"),
        (lambda: World().step(10**1000), "1,?000"),
        (lambda: cellwarp.ants.rules(2, 27), "26"),
        (lambda: cellwarp.ants.sweep(["RL"], 2**62 + 1), r"2\^62"),
        (lambda: cellwarp.ants.sweep(["RL"], 10, 131073), "131072"),
    ],
)
def test_just_past_a_limit(use, cause):
    with pytest.raises((ValueError, MemoryError), match=cause):
        use()


def test_a_bomb_in_memory():
    bomb = gzip.compress(b"!Name\n") + gzip.compress(b".O" * 2**19) * 4096
    with pytest.raises(MemoryError, match="the cap is 4 MiB"):
        World.parse(bomb, max_memory=4 << 20)
