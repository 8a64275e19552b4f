"""The call of python/xla.c from JAX's programs. This is imported with the first JAX array."""

from __future__ import annotations

import functools
import hashlib
import math
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from . import _batch_cache
from . import _capi as c
from ._arrays import NumPy
from ._batches import Options, Rules, cell_type, check_picks, read_rules, seed_bits, split_shape
from ._library import UnsupportedError, text
from ._options import edges_number

_TARGET = "cellwarp_step"


def is_traced_by_jax(*arrays: Any) -> bool:
    return any(isinstance(array, jax.core.Tracer) for array in arrays)


@functools.cache
def _register() -> None:
    if not hasattr(jax, "ffi"):
        raise UnsupportedError("stepping inside jax.jit, vmap or scan needs JAX 0.6.2 or later")
    for platform in ("cpu", "CUDA"):
        handler = jax.ffi.pycapsule(c.cw_python_xla_handler(platform == "CUDA"))
        jax.ffi.register_ffi_target(_TARGET, handler, platform=platform)


def _seed_words(seed: Any) -> Any:
    """The low and the high half, since JAX has no 64-bit integers by default."""
    if seed is None:
        raise ValueError("noise in JAX needs a seed: an integer or a key, which may be traced")
    if not isinstance(seed, jax.Array):
        return np.array([seed_bits(seed)], "<u8").view(np.uint32)
    is_raw_key = seed.dtype == np.uint32 and seed.shape == (2,)
    if is_raw_key or jnp.issubdtype(seed.dtype, jax.dtypes.prng_key):
        return jax.random.bits(seed, (2,), np.uint32)
    if seed.size != 1 or not jnp.issubdtype(seed.dtype, jnp.integer):
        raise TypeError(f"seed must be one integer or key, not {seed.dtype} shaped {seed.shape}")
    seed = seed.reshape(())
    high = seed >> 32 if seed.dtype.itemsize == 8 else jnp.where(seed < 0, -1, 0)
    return jnp.stack([seed.astype(np.uint32), high.astype(np.uint32)])


def number_of_seed(seed: Any) -> int:
    with jax.ensure_compile_time_eval():
        low, high = _seed_words(seed).tolist()
    return int(high << 32 | low)


def _rule_numbers(picks: Any, rule_count: int, leading: tuple[int, ...]) -> Any:
    if not isinstance(picks, jax.Array):
        picks = np.asarray(picks)
    check_picks(picks, jnp.issubdtype(picks.dtype, jnp.integer), rule_count, leading)
    if isinstance(picks, np.ndarray):
        if picks.size and not 0 <= picks.min() <= picks.max() < rule_count:
            raise ValueError(f"rule_index must be from 0 to {rule_count - 1}")
    elif picks.dtype.itemsize > 4:
        # Cut to 32 bits, a number that is no rule might become one.
        picks = jnp.where((picks >= 0) & (picks < rule_count), picks, rule_count)
    return picks.astype(np.uint32).reshape(leading)


def call_handler(
    cells: Any, rule: Rules, rule_index: Any, seed: Any, out: Any, options: Options
) -> Any:
    _register()
    if out is not None:
        raise TypeError("JAX's arrays never change, so there can be no out")
    if options.device not in (None, "auto"):
        raise ValueError("JAX steps traced cells where its program runs, so leave out device")
    cells = jax.lax.stop_gradient(jnp.asarray(cells))
    item = cell_type(NumPy().view(np.empty(0, cells.dtype)).number, cells)
    rules, rule_index = read_rules(rule, rule_index, options.rule_path)
    leading, world = split_shape(cells.shape, rules, cells.dtype == bool)
    operands = [cells]
    if rule_index is not None:
        operands.append(_rule_numbers(rule_index, len(rules), leading))
    if options.noise:
        operands.append(_seed_words(seed))
    # What the library would refuse when the program runs, it refuses here.
    rules = rules or ("B3/S23",)
    kind = (rules, world, options.edges, "cpu", options.threads)
    _batch_cache.put_back(kind, _batch_cache.take(kind))

    start, frames, every = options.times
    shape = cells.shape if frames is None else (*leading, frames, *world)
    if not math.prod(leading):
        return jnp.zeros(shape, cells.dtype)
    spelled = b"".join(text("rule", each) + b"\0" for each in rules)
    sides = (*reversed(world), *(1, 0)[len(world) - 1 :])
    batch = (*sides, edges_number(options.edges), options.threads, len(rules))
    job = (item, start, frames or 1, every, rule_index is not None)
    digest = hashlib.sha256(repr(batch).encode() + spelled).digest()
    return jax.ffi.ffi_call(
        _TARGET,
        jax.ShapeDtypeStruct(shape, cells.dtype),
        # Flips depend on a world's place in its call, so each item needs a call of its own.
        vmap_method="sequential" if options.noise else "broadcast_all",
    )(
        *operands,
        digest=digest.hex(),
        noise=np.float64(options.noise),
        numbers=np.array([*batch, *job], np.uint64),
        rules=spelled,
    )
