"""`out`, `noise` and `seed` of `step` and `trajectory`."""

import numpy as np
import pytest
from helpers import life, soup
from numpy.testing import assert_array_equal

import cellwarp

START = soup(4, 9, 9)


def test_out_may_lie_anywhere():
    places = [
        lambda memory: memory[:4],
        lambda memory: memory[2:6],
        lambda memory: memory[4:],
        lambda memory: memory[::2],
        lambda memory: memory[5:1:-1],
        lambda memory: memory[:4].swapaxes(1, 2),
    ]
    for source in places:
        for target in places:
            memory = soup(8, 9, 9).astype(np.float32)
            expected, out = life(source(memory)), target(memory)
            assert cellwarp.step(source(memory), out=out) is out
            assert_array_equal(out, expected)


@pytest.mark.parametrize("dtype", ["u1", ">i4"])
def test_a_trajectory_may_begin_in_out(dtype):
    out = np.zeros((2, 9, 9), dtype)
    out[0] = START[0]
    cellwarp.trajectory(out[0], out=out)
    assert_array_equal(out, [START[0], life(START[0])])


def test_a_wrong_out_is_refused():
    for out in (START[:3], START.astype(int), START.tolist(), np.broadcast_to(START, START.shape)):
        with pytest.raises((TypeError, ValueError), match="out must"):
            cellwarp.step(START, out=out)


def test_noise_flips_cells_as_the_seed_decides():
    cells = soup(50, 32, 32)
    first, again, other = (cellwarp.step(cells, noise=0.1, seed=seed) for seed in (1, 1, 2))
    assert (first != life(cells)).mean() == pytest.approx(0.1, abs=0.01)
    assert (first == again).all() and (first != other).any()
    assert_array_equal(cellwarp.trajectory(cells, noise=0.1, seed=np.int8(1))[:, 1], first)
    assert_array_equal(cellwarp.step(cells, noise=1), 1 - life(cells))
    assert (cellwarp.step(cells, noise=0.1) != cellwarp.step(cells, noise=0.1)).any()


@pytest.mark.parametrize(
    ("noise", "seed"), [(-0.1, 0), (1.5, 0), (float("nan"), 0), (0.1, 2**64), (0.1, 0.5)]
)
def test_bad_noise_is_refused(noise, seed):
    with pytest.raises((TypeError, ValueError), match=r"noise must|seed must"):
        cellwarp.step(START, noise=noise, seed=seed)
