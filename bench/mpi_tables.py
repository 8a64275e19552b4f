"""Ranks beside threads, and the costs in the model of docs/mpi.md. Each is measured in one run."""

import json
import os
import shutil
import tempfile
import time
from pathlib import Path

from measuring import Bench, output_of, print_header, print_row, rate_text, seconds_text

LAUNCHER = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
LAUNCHER += ["--mca", "pml", "ob1", "--mca", "btl", "self,vader"]
LAUNCHER += ["--mca", "plm", "isolated", "--mca", "oob_tcp_if_include", "lo"]

TIMED_CELLS = 2**36  # a slab's, times its rounds: about 0.1 s
MODEL_SIDE, MODEL_GPUS, MODEL_HEIGHTS = 2**20, (8, 32, 128, 512, 1024), (1024, 2048, 8192)
LATENCY, NETWORK_RATE, BUS_RATE = 5e-6, 12.5e9, 25e9  # assumed: seconds, and bytes a second


def program(bench: Bench, ranks: int) -> list[str]:
    if ranks == 1:
        return [str(bench.build / "cellwarp")]
    return [*LAUNCHER, "-n", str(ranks), str(bench.build / "cellwarp-mpi")]


def run(bench: Bench, ranks: int, size: str, generations: int, where: str) -> tuple[float, str]:
    """The seconds spent stepping a soup on a torus, and its hash."""
    words = f"run --size {size} --edges wrap --soup 0.5 -g {generations} {where} --json".split()
    summary = json.loads(output_of([*program(bench, ranks), *words]))
    return summary["step_seconds"], summary["hash"]


def sweep(bench: Bench, ranks: int, jobs: str, threads: int) -> tuple[float, str]:
    """Steps a second, without the launch; and the rows."""
    with tempfile.TemporaryDirectory() as folder:
        stats = Path(folder) / "stats.json"
        words = f"ants sweep {jobs} --device cpu --threads {threads} --stats".split()
        rows = output_of([*program(bench, ranks), *words, str(stats)])
        return json.loads(stats.read_text())["steps_per_second"], rows


def compare(name: str, threaded: tuple[float, str], ranked: tuple[float, str]) -> None:
    if threaded[1] != ranked[1]:
        raise SystemExit(f"ranks and threads disagree on {name}")
    print_row(name, rate_text(threaded[0]), rate_text(ranked[0]), f"{ranked[0] / threaded[0]:.0%}")


def ranks_and_threads(bench: Bench, side: int) -> None:
    cores, generations = len(os.sched_getaffinity(0)), 1024

    def world(ranks: int) -> tuple[float, str]:
        where = f"--device cpu --threads {cores // ranks}"
        seconds, digest = run(bench, ranks, f"{side}x{side}", generations, where)
        return side * side * generations / seconds, digest

    print_header("Ranks and threads", "work", f"{cores} threads", f"{cores} ranks", "share")
    compare(f"{side}² torus, cell updates a second", world(1), world(cores))
    jobs = "2 6 1e7" if bench.quick else "2 11 4e7"
    threaded, ranked = sweep(bench, 1, jobs, cores), sweep(bench, cores, jobs, 1)
    compare(f"`sweep {jobs}`, steps a second", threaded, ranked)
    start = time.perf_counter()
    output_of([*program(bench, cores), "--version"])
    print_row("launching and ending the ranks", "", seconds_text(time.perf_counter() - start), "")


def time_slab(bench: Bench, width: int, height: int) -> dict[str, float]:
    """Prints the row of a slab that is its own neighbour; see slab.c."""
    rounds = min(TIMED_CELLS // (width * height), 256)
    slab = bench.measure("slab", kernel="cuda", width=width, height=height, rounds=rounds)
    alone = slab["alone"]
    rate = rate_text(width * height * slab["generations"] / alone)
    times = alone, slab["with_ends"] - alone, slab["with_memcpy"] - alone
    print_row(f"{width}x{height}", slab["generations"], rate, *map(seconds_text, times))
    return slab


def print_projection(slabs: dict[int, dict[str, float]]) -> None:
    """`slabs` are by height. A taller one has the R and E of the tallest that was measured."""
    columns = "GPUs", "D", "cell updates a second", "of as many separate GPUs"
    print_header("The projection", *columns)
    for gpus in MODEL_GPUS:
        measured = max(height for height in slabs if height <= MODEL_SIDE // gpus)
        slab = slabs[measured]
        depth, alone = slab["generations"], slab["alone"] * MODEL_SIDE / gpus / measured
        journey = LATENCY + 2 * depth * MODEL_SIDE / 8 * (1 / NETWORK_RATE + 2 / BUS_RATE)
        seconds = max(alone, journey) + slab["with_ends"] - slab["alone"]
        rate = depth * MODEL_SIDE**2 / seconds
        print_row(f"{gpus:,}", depth, f"{rate / 1e12:,.0f} T", f"{alone / seconds:.0%}")


def cuda_costs(bench: Bench) -> None:
    columns = "slab", "D", "R", "a round alone", "E", "E, with memcpy for a network"
    print_header("A slab on a GPU", *columns)
    time_slab(bench, 65536, 8192)
    if not bench.quick:
        time_slab(bench, 65536, 128)  # too thin to hide any of the halos' journey
    heights = MODEL_HEIGHTS[: 1 if bench.quick else None]
    print_projection({height: time_slab(bench, MODEL_SIDE, height) for height in heights})


def mpi(bench: Bench) -> None:
    if not ((bench.build / "cellwarp-mpi").exists() and shutil.which("mpirun")):
        print("\nThe table mpi needs mpirun and `make mpi`.")
        return
    side = 8192 if bench.quick else 65536
    ranks_and_threads(bench, side)
    if bench.has("cuda"):
        cuda_costs(bench)
