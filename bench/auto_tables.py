"""`auto` beside the fixed choices: the wall time of a whole run, with start-up and compiling."""

import json
import os
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from measuring import Bench, print_header, print_row, seconds_text

# The first two are always run, and the others are left out by --quick.
RUNS = [
    "--size 16384x16384 --soup 0.4 -g 20000",
    "--soup 0.5 --shape rect:16384x16384 -g 30000",
    "--size 4096x4096 --soup 0.4 -g 20000",
    "--size 8192x8192 --soup 0.3 --rule B2-a/S12 -g 30000",
    "--size 8192x8192 --soup 0.5 --rule R5,C0,M1,S34..58,B34..45,NM -g 10000",
    "--size 512x512x512 --soup 0.2 --rule 3D5..7/6 -g 4000",
    "--soup 0.5 --shape rect:4096x4096 -g 5000",
]


def seconds_of(bench: Bench, run: str, device: str, cache: Path, hashes: set[str]) -> float:
    command = [str(bench.build / "cellwarp"), "run", *run.split(), "--device", device, "--json"]
    variables = {**os.environ, "CELLWARP_CACHE": str(cache)}
    began = time.perf_counter()
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, env=variables)
    seconds = time.perf_counter() - began
    hashes.add(json.loads(done.stdout)["hash"])
    if len(hashes) > 1:
        raise RuntimeError(f"the devices disagree on {run}")
    deadline = time.monotonic() + 60
    while any(cache.glob("*.lock")) and time.monotonic() < deadline:
        time.sleep(0.05)  # for the compiles that it has left running
    return seconds


def first_and_next(bench: Bench, run: str, device: str, hashes: set[str]) -> tuple[float, float]:
    """With an empty kernel cache, and the median of the runs after that."""
    with tempfile.TemporaryDirectory() as cache:
        measure = partial(seconds_of, bench, run, device, Path(cache), hashes)
        first = measure()
        return first, first if device == "cpu" else bench.interleaved(measure)[0]


def auto(bench: Bench) -> None:
    devices = ["cpu", "cuda"] if bench.has("cuda") else ["cpu"]
    fixed = [f"`{device}`" for device in devices]
    print_header("The choice of a device", "`run`", "kernel cache", *fixed, "`auto`", "of the best")
    for run in RUNS[:2] if bench.quick else RUNS:
        hashes: set[str] = set()
        times = [first_and_next(bench, run, device, hashes) for device in [*devices, "auto"]]
        for cache, row in zip(("empty", "filled"), zip(*times, strict=True), strict=True):
            name = f"`{run}`" if cache == "empty" else ""
            print_row(name, cache, *map(seconds_text, row), f"{row[-1] / min(row[:-1]):.2f}")
