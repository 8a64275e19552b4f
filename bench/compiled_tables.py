"""`cellwarp.step` inside the compiled programs of PyTorch and JAX, on a GPU."""

from collections.abc import Callable
from functools import partial
from typing import Any

from batch_tables import (
    CUDA_SHAPES,
    GENERATIONS,
    beside,
    check,
    least_seconds,
    load,
    load_cellwarp,
    shape_text,
)
from measuring import Bench, print_header, print_row, seconds_text

SMALL = (64, 32, 32)
CALLS = 200

Loops = dict[str, Callable[[], Any]]


def torch_loops(torch: Any, step: Callable[..., Any], start: Any) -> Loops:
    cells = torch.from_numpy(start).cuda()

    def loop(cells: Any) -> Any:
        for _ in range(CALLS):
            cells = step(cells, check=False)
        return cells

    def finished(work: Callable[[Any], Any]) -> Any:
        result = work(cells)
        torch.cuda.synchronize()
        return result

    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        recorded = loop(cells)
    ways = {
        "PyTorch, eager": loop,
        "torch.compile": torch.compile(loop, fullgraph=True),
        "torch.compile, reduce-overhead": torch.compile(loop, mode="reduce-overhead"),
        "torch.cuda.graph": lambda _: graph.replay() or recorded,
    }
    return {name: partial(finished, work) for name, work in ways.items()}


def jax_loops(jax: Any, step: Callable[..., Any], start: Any) -> Loops:
    cells = jax.numpy.asarray(start)

    def loop(unroll: int) -> Callable[[], Any]:
        scan = partial(jax.lax.scan, lambda x, _: (step(x), None), length=CALLS, unroll=unroll)
        compiled = jax.jit(lambda cells: scan(cells)[0])
        return lambda: compiled(cells).block_until_ready()

    return {"jax.jit": loop(CALLS), "lax.scan": loop(1), "lax.scan, unroll=8": loop(8)}


def step_compiled(bench: Bench) -> None:
    purpose = "cellwarp.step in compiled programs"
    if not bench.has("cuda"):
        print(f"\n{purpose}: skipped, no GPU")
        return
    if not (cellwarp := load_cellwarp(bench)):
        return
    import numpy as np

    start = np.random.default_rng(0).integers(0, 2, SMALL, np.uint8)
    loops: Loops = {}
    if (torch := load("torch", purpose)) and torch.cuda.is_available():
        loops |= torch_loops(torch, cellwarp.step, start)
    if (jax := load("jax", purpose)) and jax.default_backend() == "gpu":
        loops |= jax_loops(jax, cellwarp.step, start)
    print_header(f"{purpose}: a loop of {CALLS} calls, {shape_text(SMALL)}", "under", "a call")
    expected = cellwarp.step(start, generations=CALLS).tolist()
    for name, loop in loops.items():
        for _ in range(3):  # PyTorch records its graph at the second
            check(loop().tolist() == expected, name, SMALL)
        (seconds,) = bench.interleaved(partial(least_seconds, loop))
        print_row(name, seconds_text(seconds / CALLS))
    if jax and jax.default_backend() == "gpu":
        beside_cax(bench, jax, cellwarp.step)


def beside_cax(bench: Bench, jax: Any, step: Callable[..., Any]) -> None:
    if not (cax_life := load("baselines.cax_life", "CAX")):
        return
    import numpy as np

    title = f"Under jax.jit on the GPU: {GENERATIONS} generations of Life on tori, in float32"
    print_header(title, "worlds", "cellwarp", "CAX")
    compiled = jax.jit(partial(step, generations=GENERATIONS, edges="wrap"))
    for shape in (SMALL, *CUDA_SHAPES[: 1 if bench.quick else None]):
        start = np.random.default_rng(0).integers(0, 2, shape, np.uint8)
        cells = jax.numpy.asarray(start, "float32")
        ours = partial(lambda cells: compiled(cells).block_until_ready(), cells)
        theirs = cax_life.prepare(start, GENERATIONS, "gpu")
        check(bool((ours() == theirs()[..., 0]).all()), "CAX", shape)
        times = bench.interleaved(partial(least_seconds, ours), partial(least_seconds, theirs))
        print_row(shape_text(shape), seconds_text(times[0]), beside(times[1], times[0]))
