"""PyTorch and JAX on the CPU."""

import numpy as np
import pytest
from helpers import life, python, soup
from numpy.testing import assert_array_equal

import cellwarp

DTYPES = ["bool", "uint8", "int8", "int32", "float16", "bfloat16", "float32"]


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def jax():
    jax = pytest.importorskip("jax")
    with jax.default_device(jax.devices("cpu")[0]):
        yield jax


@pytest.mark.parametrize("name", [*DTYPES, "int64", "float64"])
def test_tensors(torch, name):
    whole = torch.from_numpy(soup(4, 3, 9, 11)).to(getattr(torch, name))
    for cells in (whole, whole.mT, whole.transpose(0, 1), whole[1:, 1, ::2, 3:], whole[:0]):
        after = cellwarp.step(cells, generations=2)
        assert (type(after), after.dtype, after.device) == (torch.Tensor, cells.dtype, cells.device)
        assert_array_equal(after.float().numpy(), life(cells.float().numpy(), 2))


def test_a_tensor_that_requires_grad(torch):
    cells = torch.nn.Parameter(torch.from_numpy(soup(2, 7, 7)).float())
    after = cellwarp.step(cells, ["B/S", "B3/S23"], rule_index=torch.tensor([1, 1]))
    assert not after.requires_grad
    assert_array_equal(after.numpy(), life(cells.detach().numpy()))


@pytest.mark.parametrize("name", DTYPES)
def test_jax_arrays(jax, name):
    start = soup(2, 3, 9, 11)
    cells = jax.numpy.asarray(start).astype(name)
    after = cellwarp.trajectory(cells, frames=2)
    assert isinstance(after, jax.Array)
    assert (after.dtype, after.devices()) == (cells.dtype, cells.devices())
    assert_array_equal(np.asarray(after).astype(int), np.stack([start, life(start)], axis=2))
    assert cellwarp.step(cells[:0]).shape == (0, 3, 9, 11)


def test_jax_devices_and_results_that_live_until_exit(jax):
    output = python("""
        import os
        os.environ.update(XLA_FLAGS="--xla_force_host_platform_device_count=2", JAX_PLATFORMS="cpu")
        import cellwarp, jax, numpy
        kept = cellwarp.step(jax.device_put(numpy.ones((2, 4, 4), "uint8"), jax.devices()[1]))
        print(kept.device.id, kept.sum())
    """)
    assert output == "1 8\n"
