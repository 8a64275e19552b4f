"""What --stats and --until-stable cost, as a share of the plain rate."""

import json
import tempfile
import time

from measuring import Bench, output_of, print_header, print_row, rate_text


def compare(bench: Bench, side: int, edges: str, device: str, option: str, limit: int) -> None:
    """Times whole runs, less one of no generations."""
    world = f"--size {side}x{side} --edges {edges} --soup 0.4 --seed 1 --device {device} --json"
    command = [str(bench.build / "cellwarp"), "run", *world.split()]
    command += ["--threads", "1"] if device == "cpu" else []

    def seconds(*more: str) -> float:
        start = time.perf_counter()
        output_of([*command, *more])
        return time.perf_counter() - start

    with tempfile.TemporaryDirectory() as folder:
        looking = [option, *([f"{folder}/rows.csv"] if option == "--stats" else [])]
        looking += ["-g", str(limit)]
        generations = json.loads(output_of([*command, *looking]))["generation"]
        none, plain, looked = bench.interleaved(
            lambda: seconds("-g", "0"),
            lambda: seconds("-g", str(generations)),
            lambda: seconds(*looking),
        )
    rate = rate_text(side * side * generations / (looked - none))
    share = f"{(plain - none) / (looked - none):.0%}"
    place = "one core" if device == "cpu" else "GPU"
    print_row(place, f"{side}², {edges}", f"`{option}`", f"{generations:,}", rate, share)


def stats(bench: Bench) -> None:
    columns = ("on", "world", "option", "generations", "cell updates a second", "share")
    print_header("Statistics and repeats", *columns)
    compare(bench, 1024, "wrap", "cpu", "--stats", 100_000)
    compare(bench, 4096, "wrap", "cpu", "--stats", 10_000)
    for edges in ("dead", "wrap"):
        compare(bench, 1024, edges, "cpu", "--until-stable", 1_000_000)
    if bench.has("cuda"):
        compare(bench, 16384, "wrap", "cuda", "--stats", 400_000)
        compare(bench, 32768, "wrap", "cuda", "--until-stable", 1_000_000)
