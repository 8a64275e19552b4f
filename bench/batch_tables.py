"""Batches of small worlds, and Python's `cellwarp.step` beside what people write without it."""

import importlib
import sys
import time
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

from measuring import Bench, print_header, print_row, rate_text, seconds_text

GENERATIONS = 8
CPU_SHAPES = ((4096, 32, 32), (256, 128, 128), (4, 1024, 1024))
CUDA_SHAPES = ((65536, 32, 32), (1024, 256, 256), (4, 4096, 4096))


def batches(bench: Bench) -> None:
    def rate(kernel: str, rule_each: bool) -> float:
        count = 1_000_000 if kernel == "cuda" else 16384
        if bench.quick:
            count //= 8
        worlds = {"count": count, "width": 32, "generations": 256}
        return bench.measure("batch", kernel=kernel, rules=count if rule_each else 1, **worlds)[
            "rate"
        ]

    title = "32x32 worlds for 256 generations: cell updates a second, on one core or one GPU"
    print_header(title, "kernel", "one rule", "a rule each")
    for kernel in filter(bench.has, ("sse2", "neon", "avx2", "avx512")):
        rates = bench.interleaved(partial(rate, kernel, False), partial(rate, kernel, True))
        print_row(kernel, *map(rate_text, rates))
    if bench.has("cuda"):  # a GPU's rate is steady, and slow to ask for
        print_row("cuda", rate_text(rate("cuda", False)), rate_text(rate("cuda", True)))
    else:
        print_row("cuda", "skipped: no GPU", "")


def other_batches(bench: Bench) -> None:
    line = {"width": 256, "height": 1}
    tables = {"width": 32, "rules": 1024, "numbers": 1024, "generations": 32}
    # With how many times fewer cells each gets.
    works: dict[str, tuple[dict[str, Any], int]] = {
        "Life, 32x32": ({"width": 32}, 1),
        "Life, 32x32, noise 0.001": ({"width": 32, "noise": 0.001}, 64),
        "Rule110, 256 wide": ({**line, "rule": "Rule110"}, 1),
        "an elementary rule each": ({**line, "rule": "Rule#", "rules": 256}, 1),
        "a code of 3 colours each": ({**line, "rule": "Code#,K3,R1", "rules": 256}, 16),
        "a table each: 3 states, von Neumann": ({**tables, "rule": "Random#,K3,NN"}, 16),
        "a table each: 3 states, Moore": ({**tables, "rule": "Random#,K3,NM"}, 16),
    }

    def rate(kernel: str, work: dict[str, Any], share: int) -> float:
        cells = (1 << 30 if kernel == "cuda" else 1 << 24) // share // (8 if bench.quick else 1)
        count = cells // (work["width"] * work.get("height", work["width"]))
        return bench.measure("batch", kernel=kernel, count=count, **work)["rate"]

    kernels = ["cpu", *filter(bench.has, ["cuda"])]
    print_header("Other batches: cell updates a second, on one core or one GPU", "work", *kernels)
    columns = [
        bench.interleaved(*(partial(rate, kernel, *work) for work in works.values()))
        for kernel in kernels
    ]
    for name, *rates in zip(works, *columns, strict=True):
        print_row(name, *map(rate_text, rates))


def load(name: str, purpose: str) -> ModuleType | None:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        print(f"\n{purpose}: skipped, no {error.name}")
        return None


def load_cellwarp(bench: Bench) -> ModuleType | None:
    """The package in the build folder, not one that is installed."""
    sys.path.insert(0, str(bench.build / "python"))
    return load("cellwarp", "cellwarp.step")


def check(equal: bool, name: str, shape: tuple[int, ...]) -> None:
    if not equal:
        raise SystemExit(f"{name} gives other cells for the shape {shape}")


def least_seconds(work: Callable[[], object]) -> float:
    """The best of the calls that fit in a tenth of a second."""
    times: list[float] = []
    while sum(times) < 0.1:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def shape_text(shape: tuple[int, ...]) -> str:
    return f"{shape[0]:,} of {shape[1]}x{shape[2]}"


def beside(theirs: float, ours: float) -> str:
    return f"{seconds_text(theirs)} ({theirs / ours:.1f}x)"


def step_on_cpu(bench: Bench) -> None:
    if not (cellwarp := load_cellwarp(bench)):
        return
    import numpy as np
    from baselines import numpy_life

    cax_life = load("baselines.cax_life", "CAX")
    types = ("uint8", "float32")
    peer_names = ["NumPy, np.roll", "NumPy, tuned", *(["CAX"] if cax_life else [])]
    title = f"cellwarp.step on the CPU: {GENERATIONS} generations of Life on tori"
    print_header(title, "worlds", "type", "cellwarp", *peer_names)
    step = partial(cellwarp.step, generations=GENERATIONS, edges="wrap", device="cpu")
    for shape in CPU_SHAPES[:1] if bench.quick else CPU_SHAPES:
        cells = np.random.default_rng(0).integers(0, 2, shape, np.uint8)
        ours: list[Callable[[], Any]] = [partial(step, cells.astype(name)) for name in types]
        peers: list[Callable[[], Any]] = [
            partial(numpy_life.step_by_rolling, cells, GENERATIONS),
            partial(numpy_life.step_in_cache, cells, GENERATIONS),
            *([cax_life.prepare(cells, GENERATIONS)] if cax_life else []),
        ]
        expected = ours[0]()
        for name, work in zip([*types, *peer_names], ours + peers, strict=True):
            check(np.array_equal(np.asarray(work()).reshape(shape), expected), name, shape)
        times = bench.interleaved(*(partial(least_seconds, work) for work in ours + peers))
        for name, seconds in zip(types, times, strict=False):
            ratios = [beside(theirs, seconds) for theirs in times[len(ours) :]]
            print_row(shape_text(shape), name, seconds_text(seconds), *ratios)


def elementary_on_cpu(bench: Bench) -> None:
    if not (cellwarp := load_cellwarp(bench)):
        return
    import numpy as np

    generations, width = 256, 256
    cells = np.random.default_rng(0).integers(0, 2, (4096, width), np.uint8)
    step = partial(cellwarp.step, rule="Rule110", generations=generations, edges="wrap")
    works = {"cellwarp": (len(cells), partial(step, cells, device="cpu"))}
    # The peers get fewer worlds, to take seconds. CellPyLib steps one at a time in any case.
    for name, module, count in (("CAX", "cax", 256), ("CellPyLib", "cellpylib", 1)):
        if peer := load(f"baselines.{module}_elementary", name):
            works[name] = count, peer.prepare(cells[:count], 110, generations)
    expected = step(cells)
    for name, (count, work) in works.items():
        found = np.asarray(work()).reshape(count, width)
        check(np.array_equal(found, expected[:count]), name, cells.shape)
    times = bench.interleaved(*(partial(least_seconds, work) for _, work in works.values()))
    title = f"Rule110 from Python: rings of {width} cells for {generations} generations on the CPU"
    print_header(title, "program", "cell updates a second")
    for (name, (count, _)), seconds in zip(works.items(), times, strict=True):
        print_row(name, rate_text(count * width * generations / seconds))


def step_on_cuda(bench: Bench) -> None:
    if not bench.has("cuda"):
        print("\ncellwarp.step on CUDA: skipped, no GPU")
        return
    cellwarp = load_cellwarp(bench)
    torch_life = load("baselines.torch_life", "cellwarp.step on CUDA")
    if not cellwarp or not torch_life:
        return
    torch = torch_life.torch
    if not torch.cuda.is_available():
        print("\ncellwarp.step on CUDA: skipped, this PyTorch has no CUDA")
        return
    title = f"cellwarp.step on CUDA: {GENERATIONS} generations of Life with dead edges"
    print_header(title, "worlds", "type", "cellwarp", "compiled convolution", "its type")
    torch.manual_seed(0)
    for shape in CUDA_SHAPES[:1] if bench.quick else CUDA_SHAPES:
        cells = torch.randint(0, 2, shape, dtype=torch.uint8, device="cuda")
        convolve, their_type = torch_life.prepare(cells, GENERATIONS)
        expected = convolve()
        for name in ("uint8", "float16", "float32"):
            step = partial(cellwarp.step, cells.to(getattr(torch, name)), generations=GENERATIONS)
            check(torch.equal(step().to(expected.dtype), expected), name, shape)
            ours, theirs = bench.interleaved(
                partial(torch_life.seconds, step, 20), partial(torch_life.seconds, convolve, 2)
            )
            print_row(shape_text(shape), name, seconds_text(ours), beside(theirs, ours), their_type)
