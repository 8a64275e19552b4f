"""Tubes and strips, against bounded worlds that are too long to tell the difference."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from cellwarp import World

ENGINES = ["dense", "sparse", "hashlife", "streamlife"]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("kind", "TP")
@pytest.mark.parametrize("rule", ["Life", "B013/S2", "WireWorld", "LifeHistory"])
def test_cells_are_written_and_read_between_steps(rule, kind, engine):
    random = np.random.default_rng(1)
    tube = World(f"{rule}:{kind}67,0", engine=engine)
    bounded = World(f"{rule}:{kind}67,400")
    assert tube.size == (67, 0)
    for generations in [1, 40, 3, 0, 33]:
        cells = random.integers(tube.states, size=(9, 67), dtype=np.uint8)
        corner = (-33, int(random.integers(-70, 70)))
        for world in tube, bounded:
            world.write(cells, corner)
            world.step(generations)
        box = (-40, -100, 80, 200)
        assert_array_equal(tube.to_numpy(box), bounded.to_numpy(box))
    assert tube.hash == bounded.hash


def test_the_edges_bound_what_is_written_and_read():
    strip = World("Life:P0,5")
    strip.write([[1, 1]], (100, 2))
    assert strip.to_numpy().tolist() == [[0, 0]] * 4 + [[1, 1]]
    with pytest.raises(ValueError, match="outside the world"):
        strip.write([[1]], (0, 3))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("side", [3, 4, 6, 7, 8])
def test_repeats_are_those_of_a_long_torus(side, engine):
    repeats = 0
    for seed in range(25):
        cells = np.random.default_rng(seed).integers(2, size=(side, 4), dtype=np.uint8)
        found = []
        for world in World(f"Life:T0,{side}", engine=engine), World(f"Life:T300,{side}"):
            world.write(cells)
            found.append(world.step_until_stable(60))
        assert found[0] == found[1], seed
        repeats += bool(found[0] and found[0].period)
    assert repeats
