"""An elementary rule on a batch of rings in CAX."""

from collections.abc import Callable
from typing import Any

import jax
from cax.cs.elementary import Elementary
from flax import nnx

from baselines.cax_life import compile_steps


def prepare(cells: Any, number: int, generations: int) -> Callable[[], Any]:
    cpu = jax.devices("cpu")[0]
    with jax.default_device(cpu):
        code = Elementary.wolfram_code_from_rule_number(number)
        system = Elementary(wolfram_code=code, rngs=nnx.Rngs(0))
    return compile_steps(system, cells, generations, cpu)
