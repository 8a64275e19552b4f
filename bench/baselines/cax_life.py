"""Life on a batch of tori in CAX, whose call is one compiled scan over the generations."""

from collections.abc import Callable
from typing import Any

import jax
from cax.cs.life import Life
from flax import nnx


def prepare(cells: Any, generations: int, platform: str = "cpu") -> Callable[[], Any]:
    device = jax.devices(platform)[0]
    with jax.default_device(device):
        birth, survival = Life.birth_survival_from_string("B3/S23")
        life = Life(birth=birth, survival=survival, rngs=nnx.Rngs(0))
    return compile_steps(life, cells, generations, device)


def compile_steps(system: Any, cells: Any, generations: int, device: Any) -> Callable[[], Any]:
    """A call that steps the cells. They are already in CAX's type and layout."""
    structure, weights = nnx.split(system)
    arguments = jax.device_put((weights, cells[..., None].astype("float32")), device)
    # Compiled ahead, so that no timed call traces again or walks the module.
    step = jax.jit(
        lambda weights, state: nnx.merge(structure, weights)(state, num_steps=generations)
    )
    compiled = step.lower(*arguments).compile()
    return lambda: compiled(*arguments).block_until_ready()
