"""The PyTorch operator `cellwarp::step`. This is imported with the first tensor."""

from __future__ import annotations

import os
from typing import Any

import torch

from ._batches import Options, Rules, check_out, read_rules, run, seed_bits, split_shape
from ._rules import Spelt

_PLAIN = (torch.Tensor, torch.nn.Parameter)
_is_wrapped = torch._C._functorch.is_functorch_wrapped_tensor

_library = torch.library.Library("cellwarp", "DEF")
_library.define(
    "step(Tensor cells, Tensor? rule_index, Tensor? seed, str[] rules, str[] rule_path, "
    "SymInt start, SymInt? frames, SymInt every, str edges, float noise, str? device, "
    "int threads) -> Tensor",
    tags=[torch.Tag.pt2_compliant_tag],
)
_operator = torch.ops.cellwarp.step.default


def is_traced(cells: Any, rule_index: Any, seed: Any) -> bool:
    """Otherwise the values are at hand, and the dispatcher would only cost time."""
    if torch.compiler.is_compiling():
        return True
    if type(cells) not in _PLAIN or cells.is_meta or _is_wrapped(cells):
        return True
    # A mode, such as that of make_fx, must see the call, and so must torch.jit.trace.
    if torch._C._len_torch_dispatch_stack() or torch._C._get_tracing_state():
        return True
    if rule_index is None and seed is None:
        return False
    return any(isinstance(each, torch.Tensor) and _is_wrapped(each) for each in (rule_index, seed))


def _flatten(texts: Any) -> tuple[list[str], list[int]]:
    """The strings of nested lists, and their shape."""
    if isinstance(texts, Spelt):
        return [texts._plain], []
    if isinstance(texts, str):
        return [texts], []
    if isinstance(texts, os.PathLike):
        return [os.fspath(texts)], []
    parts = [_flatten(each) for each in texts]
    if any(shape != parts[0][1] for _, shape in parts):
        raise ValueError("the lists of rules differ in length")
    flat = [text for part, _ in parts for text in part]
    return flat, [len(parts), *(parts[0][1] if parts else [])]


def call_operator(
    cells: Any, rule: Rules, rule_index: Any, seed: Any, out: Any, options: Options
) -> Any:
    """torch.compile traces this, so files and the library are left to the operator."""
    rules, shape = _flatten(rule)
    if rule_index is None and shape:
        rule_index = torch.arange(len(rules), dtype=torch.int32, device=cells.device).reshape(shape)
    elif rule_index is not None:
        rule_index = torch.as_tensor(rule_index, device=cells.device)
    if isinstance(seed, torch.Tensor):
        seed = seed.to(cells.device)
    elif seed is not None:
        # A Python integer that changes from call to call is symbolic, and must stay so.
        if not (isinstance(seed, (int, torch.SymInt)) and -(2**63) <= seed < 2**63):
            seed = (seed_bits(seed) ^ 2**63) - 2**63
        seed = torch.full((), seed, dtype=torch.int64, device=cells.device)
    elif options.noise:
        seed = torch.randint(2**63 - 1, (), device=cells.device)
    folders = [] if options.rule_path is None else _flatten(options.rule_path)[0]
    device = None if options.device is None else str(options.device)
    fixed = (*options.times, options.edges, float(options.noise), device, options.threads)
    result = _operator(cells.detach(), rule_index, seed, rules, folders, *fixed)
    if out is None:
        return result
    check_out(out, result.dtype, tuple(result.shape))
    return out.copy_(result)


def _step(
    cells: Any, rule_index: Any, seed: Any, rules: list[str], rule_path: list[str], *fixed: Any
) -> Any:
    start, frames, every, edges, noise, device, threads = fixed
    options = Options((start, frames, every), edges, rule_path or None, noise, device, threads)
    rule = rules[0] if rule_index is None else rules
    return run(cells, rule, rule_index, seed, None, False, options)


def _split(shape: Any, rules: list[str], rule_path: list[str]) -> tuple[Any, Any]:
    first = read_rules(rules[:1], 0, rule_path or None)[0]
    return split_shape(tuple(shape), first, False)


def _step_fake(
    cells: Any, rule_index: Any, seed: Any, rules: list[str], rule_path: list[str], *fixed: Any
) -> Any:
    leading, world = _split(cells.shape, rules, rule_path)
    frames = fixed[1]
    return cells.new_empty(cells.shape if frames is None else (*leading, frames, *world))


def _step_mapped(
    info: Any, axes: Any, cells: Any, rule_index: Any, seed: Any, *fixed: Any
) -> tuple[Any, int]:
    def axis_first(tensor: Any, axis: int | None) -> Any:
        if tensor is None:
            return None
        if axis is None:
            return tensor.expand(info.batch_size, *tensor.shape)
        return tensor.movedim(axis, 0)

    cells, rule_index, seed = map(axis_first, (cells, rule_index, seed), axes)
    leading, _ = _split(cells.shape[1:], *fixed[:2])
    if seed is not None and info.batch_size:
        # Flips depend on a world's place in its call, so each item needs a call of its own.
        picks = [None] * info.batch_size if rule_index is None else rule_index
        return torch.stack([_operator(*item, *fixed) for item in zip(cells, picks, seed)]), 0
    if rule_index is not None and rule_index.dim() == 2 and len(leading) != 1:
        rule_index = rule_index.flatten()
    return _operator(cells, rule_index, None, *fixed), 0


_library.impl("step", _step, "CompositeExplicitAutograd")
torch.library.register_fake("cellwarp::step", _step_fake, lib=_library)
torch.library.register_vmap("cellwarp::step", _step_mapped, lib=_library)
