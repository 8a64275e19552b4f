"""`step` and `trajectory`, which run at once or become part of a compiled program."""

from __future__ import annotations

import sys
from typing import Any, TypeVar

from ._batches import Options, Rules, run
from ._library import integer
from ._options import Edges
from ._rules import RulePath

Array = TypeVar("Array")


def step(
    cells: Array,
    rule: Rules = "B3/S23",
    generations: int = 1,
    edges: Edges = "dead",
    *,
    rule_index: Any = None,
    rule_path: RulePath = None,
    noise: float = 0.0,
    seed: Any = None,
    out: Array | None = None,
    check: bool = True,
    device: str | None = None,
    threads: int = 0,
) -> Array:
    """Steps worlds shaped (..., H, W) into a new array: (..., W) in 1D, (..., D, H, W) in 3D.

    The result has the type, shape, dtype and device of `cells`. `rule` is one rule, or one for
    each world, or the list that `rule_index` picks from. A number that is no state raises
    ValueError; `check=False` spares a GPU array the wait for that answer. `device` lets a GPU
    step an array that lies on the host. `rule_path` has folders of .rule files. After each
    generation a cell flips with the chance `noise`, as `seed` decides. `out` takes the result.
    It works under torch.compile, torch.vmap, CUDA graphs and JAX's transformations.
    """
    times = (integer("generations", generations), None, 1)
    options = Options(times, edges, rule_path, noise, device, threads)
    result: Array = _dispatch(cells, rule, rule_index, seed, out, check, options)
    return result


def trajectory(
    cells: Array,
    rule: Rules = "B3/S23",
    frames: int = 2,
    edges: Edges = "dead",
    *,
    every: int = 1,
    start: int = 0,
    rule_index: Any = None,
    rule_path: RulePath = None,
    noise: float = 0.0,
    seed: Any = None,
    out: Array | None = None,
    check: bool = True,
    device: str | None = None,
    threads: int = 0,
) -> Array:
    """As `step`, but gives (..., frames, H, W), where frame i is generation `start + i * every`."""
    times = (integer("start", start), integer("frames", frames), integer("every", every))
    if 0 in times[1:]:
        raise ValueError("frames and every must be at least 1")
    options = Options(times, edges, rule_path, noise, device, threads)
    result: Array = _dispatch(cells, rule, rule_index, seed, out, check, options)
    return result


def _dispatch(
    cells: Any, rule: Rules, rule_index: Any, seed: Any, out: Any, check: bool, options: Options
) -> Any:
    """torch.compile traces this, imports included, so it must stay plain."""
    if not 0 <= options.noise <= 1:
        raise ValueError(f"noise must be from 0 to 1, not {options.noise}")
    if not options.noise:
        seed = None
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(cells, torch.Tensor):
        if not hasattr(torch.library, "register_vmap"):  # before PyTorch 2.5
            return run(cells, rule, rule_index, seed, out, check, options)
        from ._torch import call_operator, is_traced

        if is_traced(cells, rule_index, seed):
            return call_operator(cells, rule, rule_index, seed, out, options)
    elif (jax := sys.modules.get("jax")) is not None and (
        isinstance(cells, jax.Array)
        or isinstance(rule_index, jax.Array)
        or isinstance(seed, jax.Array)
    ):
        from ._jax import call_handler, is_traced_by_jax, number_of_seed

        if is_traced_by_jax(cells, rule_index, seed):
            return call_handler(cells, rule, rule_index, seed, out, options)
        if options.noise and (isinstance(cells, jax.Array) or isinstance(seed, jax.Array)):
            seed = number_of_seed(seed)
    return run(cells, rule, rule_index, seed, out, check, options)
