"""Surveys, as whole commands."""

import tempfile
import time
from functools import partial

from measuring import Bench, output_of, print_header, print_row, seconds_text

LIFELIKE = "lifelike --size 64x64 -g 256 --soups 4"


def seconds_of(bench: Bench, arguments: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [str(bench.build / "cellwarp"), "survey", *arguments.split()]
        start = time.perf_counter()
        output_of([*command, "-o", f"{folder}/rules.csv"])
        return time.perf_counter() - start


def survey(bench: Bench) -> None:
    print_header("Surveys, from the start of the process to its end", "survey", "time")
    rows = ["elementary --device cpu", f"{LIFELIKE} --device cpu"]
    if bench.quick:
        rows[-1] += " --shard 0/64"
    if bench.has("cuda"):
        rows.append(f"{LIFELIKE} --device cuda")
    for arguments in rows:
        (seconds,) = bench.interleaved(partial(seconds_of, bench, arguments))
        print_row(f"`{arguments}`", seconds_text(seconds))
