"""The ant census: beside the baselines, and against the number of lanes."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from measuring import Bench, print_header, print_row, rate_text, seconds_text


def run_ants(bench: Bench, *arguments: object, jobs: str = "") -> tuple[dict[str, float], str]:
    """An ant command's statistics, with the whole process's `seconds`; and its rows."""
    with tempfile.TemporaryDirectory() as folder:
        stats = Path(folder) / "stats.json"
        command = [bench.build / "cellwarp", "ants", *arguments, "--stats", stats]
        start = time.perf_counter()
        rows = subprocess.check_output([str(word) for word in command], input=jobs, text=True)
        return {**json.loads(stats.read_text()), "seconds": time.perf_counter() - start}, rows


def sweep(bench: Bench, *arguments: object, jobs: str = "") -> dict[str, float]:
    return run_ants(bench, "sweep", *arguments, jobs=jobs)[0]


def census_row(bench: Bench, name: str, kernel: str, longest: int, steps: int) -> None:
    device = ("--device", "cuda") if kernel == "cuda" else ("--device", "cpu", "--threads", 1)
    options = (*device, "--heuristic")  # the baselines prove nothing either
    counts = {sweep(bench, 2, longest, steps, *options)["steps"]}  # this also compiles the kernel

    def baseline() -> float:
        result = bench.measure("plain-ants", kernel=kernel, longest=longest, steps=steps)
        counts.add(result["steps"])
        return result["seconds"]

    theirs, ours = bench.interleaved(
        baseline, lambda: sweep(bench, 2, longest, steps, *options)["seconds"]
    )
    (total,) = counts  # both must have taken the same steps
    times = [seconds_text(theirs), seconds_text(ours)]
    work = f"`2 {longest} {steps:.0e}`".replace("e+0", "e")
    print_row(name, work, *times, f"{theirs / ours:.1f}x", rate_text(total / ours))


def census(bench: Bench) -> None:
    columns = ("baseline, stepping only", "cellwarp, whole process", "ratio", "steps a second")
    print_header("The ant census", "on", "sweep", *columns)
    steps = 10**7 if bench.quick else 10**8
    census_row(bench, "one core", "c", 6, steps // 5)
    if bench.has("cuda"):
        census_row(bench, "CUDA", "cuda", 12, steps)


def lattices(bench: Bench) -> None:
    columns = ("on", "rules", "jobs", "whole process", "steps a second", "of the L/R rate")
    print_header("Ants on each lattice", *columns)
    # Each with its longest rules for one core, and for a GPU.
    sets = {
        "--lattice square": (6, 12),
        "--turns LRNU": (3, 6),
        "--lattice hex": (3, 6),
        "--lattice triangular": (6, 12),
    }
    steps = 10**6 if bench.quick else 2 * 10**7
    for device in ("cpu", "cuda") if bench.has("cuda") else ("cpu",):
        where = ("--device", device, "--threads", 1 if device == "cpu" else os.cpu_count())
        sweep(bench, 2, 2, 1, *where)  # compiles the kernels
        rates = []
        for options, longest in sets.items():
            rules = f"2 {longest[device == 'cuda']}"
            stats = sweep(bench, *rules.split(), steps, *options.split(), *where, "--heuristic")
            rates.append(stats["steps"] / stats["seconds"])
            figures = seconds_text(stats["seconds"]), rate_text(rates[-1])
            share = f"{rates[-1] / rates[0]:.0%}"
            print_row(device, f"`{rules} {options}`", stats["jobs"], *figures, share)


def workload_rows(bench: Bench, device: str, longest: int, probed: int) -> None:
    """Each command beside a sweep of the same jobs."""
    where = ("--device", device, "--threads", 1 if device == "cpu" else os.cpu_count())
    rules = run_ants(bench, "sweep", 2, 12, 1)[1].splitlines()[1:2401]
    jobs = "\n".join(row.split(",")[0] for row in rules[:: len(rules) // probed][:probed])
    for commands in (
        (f"sweep 2 {longest} 1e8", f"prove 2 {longest} 1e8"),
        ("sweep - - 2^27 8192", "probe 27 8192"),
    ):
        rates = []
        for command in commands:
            stats = run_ants(bench, *command.split(), *where, jobs=jobs)[0]
            rates.append(stats["steps"] / stats["seconds"])
            figures = seconds_text(stats["seconds"]), rate_text(rates[-1])
            print_row(
                device, f"`{command}`", stats["jobs"], *figures, f"{rates[-1] / rates[0]:.0%}"
            )


def studies(bench: Bench) -> None:
    columns = ("on", "command", "jobs", "whole process", "steps a second", "of the sweep's")
    print_header("Proofs and probes", *columns)
    workload_rows(bench, "cpu", 5, 24)
    if bench.has("cuda"):
        for command in ("sweep 2 2 1", "probe 9"):  # compiles the kernels
            run_ants(bench, *command.split(), "--device", "cuda", jobs="RL")
        workload_rows(bench, "cuda", 12, 2400)


def short_proofs(bench: Bench) -> None:
    print_header(
        "Short proofs of `LLLR`", "threads", "budget", "proofs a second", "rows tallied a second"
    )
    jobs = 10**5 if bench.quick else 10**6
    with tempfile.TemporaryDirectory() as folder:
        rows = Path(folder) / "proofs.csv"
        for threads, budget in ((1, "1e3"), (1, "2e4"), (1, "1e8"), (os.cpu_count(), "1e8")):
            boards = ("--bg-seeds", f"1..{jobs}", "--patch", 5, "--threads", threads)
            stats = run_ants(bench, "prove", "-", "-", budget, *boards, "-o", rows, jobs="LLLR")[0]
            tally = [bench.build / "cellwarp", "ants", "tally", rows, f"--threads={threads}"]
            start = time.perf_counter()
            subprocess.check_output([str(word) for word in tally])
            tallied = jobs / (time.perf_counter() - start)
            print_row(threads, budget, rate_text(jobs / stats["seconds"]), rate_text(tallied))


def lanes(bench: Bench) -> None:
    if not bench.has("cuda"):
        print("\nAnt lanes: skipped, no GPU")
        return

    def rate(count: int) -> float:
        # The rules of 16 letters, in a scattered order, as many as there are lanes.
        numbers = (2 * (i * 12347 % 32767) + 1 for i in range(1, count + 1))
        jobs = "\n".join("".join("LR"[n >> i & 1] for i in range(16)) for n in numbers)
        stats = sweep(bench, "-", "-", "4e6", "--device", "cuda", "--lanes", count, jobs=jobs)
        return stats["steps"] / stats["walk_seconds"]

    print_header("Ant steps a second on CUDA", "lanes", "median", "least", "most")
    for count in (1, 64, 512, 1024, 2048, 4096, 6144, 12288):
        rates = sorted(rate(count) for _ in range(bench.rounds))
        print_row(count, *map(rate_text, (rates[len(rates) // 2], rates[0], rates[-1])))
