"""Other rules, 3D, noise and regions on the dense engine, beside Life."""

import shutil
import statistics
import tempfile
import time
from pathlib import Path

from measuring import Bench, output_of, print_header, print_row, rate_text

HARD_HENSEL = "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"
BUSY_HENSEL = "B2cek3ai4cnq5ajr6k/S1e2aek3ijnq4itz5cy6e"
WORK: list[tuple[str, dict[str, object]]] = [
    ("HighLife", {"rule": "B36/S23"}),
    ("Day & Night", {"rule": "B3678/S34678"}),
    ("a hard Life-like rule, `B12578/S0346`", {"rule": "B12578/S0346"}),
    ("B0, `B03/S23`", {"rule": "B03/S23"}),
    ("hexagonal, `B2/S34H`", {"rule": "B2/S34H"}),
    ("`B2-a/S12`", {"rule": "B2-a/S12"}),
    (f"`{HARD_HENSEL}`", {"rule": HARD_HENSEL}),
    ("Brian's Brain", {"rule": "/2/3"}),
    ("256 states, `345/2/256`", {"rule": "345/2/256"}),
    ("Life, noise 1e-4", {"noise": 1e-4}),
    ("16 regions and rules, a quarter of the world", {"regions": 50}),
    ("16 regions and rules, all of the world", {"regions": 100}),
]


def quicklife_rate(bench: Bench, rule: str) -> float:
    """A run of no generations takes out the loading."""
    side, generations = 2048, 128
    with tempfile.TemporaryDirectory() as folder:
        soup = str(Path(folder) / "soup.rle")
        world = ["--size", f"{side}x{side}", "--soup", "0.5", "--rule", rule]
        output_of([str(bench.build / "cellwarp"), "run", *world, "-o", soup])
        seconds = []
        for steps in (0, generations):
            start = time.perf_counter()
            output_of(
                ["bgolly", "-q", "-q", "-r", rule, "-m", str(steps), "-i", str(steps or 1), soup]
            )
            seconds.append(time.perf_counter() - start)
    return side * side * generations / (seconds[1] - seconds[0])


def families(bench: Bench) -> None:
    cpu = next(filter(bench.has, ("avx2", "neon", "sse2")))
    kernels = [cpu, *filter(bench.has, ("avx512", "cuda"))]
    gpu_side = 4096 if bench.quick else 16384

    def rate(kernel: str, settings: dict[str, object]) -> float:
        side, generations = (gpu_side, 512) if kernel == "cuda" else (4096, 128)
        world = {"width": side, "generations": generations, "patches": 1, **settings}
        return bench.measure("dense", kernel=kernel, **world)["rate"]

    def beside_life(kernel: str, settings: dict[str, object]) -> str:
        if kernel == "cuda":  # a GPU's rate is steady, and slow to ask for
            return f"{rate_text(ours := rate(kernel, settings))} ({ours / gpu_life:.0%})"
        ours, life = bench.interleaved(lambda: rate(kernel, settings), lambda: rate(kernel, {}))
        return f"{rate_text(ours)} ({ours / life:.0%})"

    def rules_apart(kernel: str) -> str:
        rates = [rate(kernel, {"rule_of_region": i, "patches": 0}) for i in range(16)]
        ours = statistics.harmonic_mean(rates)
        return f"{rate_text(ours)} ({ours / rate(kernel, {}):.0%})"

    gpu_life = rate("cuda", {}) if "cuda" in kernels else 0
    print_header("Cell updates a second, and the share of Life's", "work", *kernels)
    for name, settings in WORK:
        print_row(name, *(beside_life(kernel, settings) for kernel in kernels))
    print_row("those 16 rules, each in a world of its own", *map(rules_apart, kernels))
    for name, rule in (("3D, 26 neighbours", "3D4,5/5"), ("3D, 6 neighbours", "3D1..3/1F")):
        sides = [1024 if kernel == "cuda" else 256 for kernel in kernels]
        cubes = [{"rule": rule, "width": s, "layers": s, "generations": 32} for s in sides]
        print_row(name, *(rate_text(rate(k, cube)) for k, cube in zip(kernels, cubes, strict=True)))

    if not shutil.which("bgolly"):
        print("\nQuickLife: skipped, no bgolly")
        return
    print_header("Non-totalistic rules on one core", "rule", cpu, "Golly's QuickLife")
    for rule in ("B2-a/S12", "B3/S23-a4ei6", BUSY_HENSEL, HARD_HENSEL):
        print_row(
            f"`{rule}`",
            rate_text(rate(cpu, {"rule": rule})),
            rate_text(quicklife_rate(bench, rule)),
        )
