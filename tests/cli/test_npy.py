"""Arrays, with NumPy as the oracle."""

import gzip
import io
from pathlib import Path

import pytest
from program import refusal, state

np = pytest.importorskip("numpy")


def saved(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


def through_cellwarp(data, *arguments):
    state("-", *arguments, "-o", "out.npy", stdin=data)
    return np.load("out.npy")


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(("shape", "rule"), [((5, 67), "3/2/100"), ((3, 4, 9), "4/4/100/M")])
@pytest.mark.parametrize("dtype", ["?", "u1", "i1", "<u2", ">i2", ">u4", "<i8", "f2", ">f4", "f8"])
def test_arrays_come_back_the_same(dtype, shape, rule, order):
    array = np.random.default_rng(1).integers(-40, 100, shape).clip(0).astype(dtype, order)
    found = through_cellwarp(saved(array), "--rule", rule)
    assert found.dtype == np.uint8
    assert np.array_equal(found, array)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_versions_gzip_and_every_byte(version):
    array = np.arange(256, dtype="u1").reshape(8, 32)
    found = through_cellwarp(gzip.compress(saved(array, version)), "--rule", "3/2/256")
    assert np.array_equal(found, array)
    assert Path("out.npy").read_bytes() == saved(array)


def test_axes_and_edges():
    array = np.zeros((3, 4, 9), bool)
    array[0, 1, 8] = True
    assert state("-", "--rule", "4555", stdin=saved(array))["bbox"] == [4, -1, -1, 1, 1, 1]
    assert state("-", stdin=saved(array[0]))["rule"] == "B3/S23:P9,4"
    larger = state("-", "--size", "20x20", "--edges", "wrap", stdin=saved(array[0]))
    assert (larger["rule"], larger["bbox"]) == ("B3/S23:T20,20", [4, -1, 1, 1])


def test_a_step_agrees_with_numpy():
    cells = (np.random.default_rng(2).random((31, 70)) < 0.4).astype(int)
    block = sum(np.roll(cells, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1))
    found = through_cellwarp(saved(cells), "--edges", "wrap", "-g", 1)
    assert np.array_equal(found, (block == 3) | (block == 4) & (cells == 1))


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (saved(np.full((2, 2), 255, "u1")), "holds 255, but rule B3/S23 has states 0..1"),
        (saved(np.full((2, 2), -1, "i1")), "holds -1"),
        (saved(np.full((2, 2), 0.5)), "holds 0.5"),
        (saved(np.full((2, 2), np.nan)), "holds nan"),
        (saved(np.full((2, 2), -1.5, ">f2")), "holds -1.5"),
        (saved(np.full((2, 2), 2**-24, "f2")), "holds 5.96046e-08"),
        (saved(np.full((2, 2), np.inf, "f2")), "holds inf"),
        (saved(np.full((2, 2), np.nan, "f2")), "holds nan"),
        (saved(np.zeros((2, 2), complex)), "dtype '<c16'"),
        (saved(np.zeros((2, 2), object)), "dtype '|O'"),
        (saved(np.zeros(4)), "shape (4,)"),
        (saved(np.zeros((0, 4))), "shape (0, 4)"),
        (saved(np.zeros((1, 2, 3, 4))), "shape (1, 2, 3, 4)"),
        (saved(np.zeros((2, 2, 2))), "needs a 3D rule"),
        (saved(np.zeros((2, 2)))[:-1], "incomplete"),
        (saved(np.zeros((300, 300)))[:-1], "incomplete"),
        (saved(np.zeros((2, 2)))[:40], "incomplete"),
        (saved(np.zeros((2, 2))).replace(b"2, 2), }" + b" " * 10, b"999999, 999999), }"), "fewer"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, says):
    assert says in refusal("run", "-", stdin=data)
