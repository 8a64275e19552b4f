"""The unbounded plane: each engine beside bgolly, and HashLife on threads, on Golly's patterns."""

import os
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from measuring import Bench, output_of, print_header, print_row, seconds_text

Work = tuple[tuple[str, int], ...]  # patterns and their generations

HASHLIFE_TUNED: Work = (
    ("HashLife/metacatacryst.mc", 2**32),
    ("HashLife/unlimited-novelty.mc", 2**19),
    ("HashLife/metapixel-parity64.mc.gz", 2**21),
    ("HashLife/hexadecimal.mc.gz", 2**17),
    ("HashLife/linear-propagator-p237228340.mc.gz", 2**23),
    ("HashLife/gotts-dots.mc", 2**23),
    ("HashLife/jagged2.mc", 2**18),
    ("HashLife/triple-Snark-wick-extruder.rle.gz", 2**13),
    ("Life/Miscellaneous/twinprimes.rle", 2**18),
    ("Life/Puffers/line-puffer-unstable.rle", 2**14),
)
# The held-out sets were chosen by kind and by bgolly's time alone. Never tune on them.
HASHLIFE_HELD_OUT: Work = (
    ("HashLife/broken-lines.mc", 2**21),
    ("HashLife/demonoid-c512-hashlife-friendly.mc.gz", 2**16),
    ("HashLife/loafer-gun-p8388608-linear.mc.gz", 2**17),
    ("HashLife/logarithmic-width.mc", 2**25),
    ("HashLife/metapixel-galaxy.mc.gz", 2**15),
    ("HashLife/mosquito5.mc", 2**15),
    ("HashLife/nick-gotts-1.mc", 2**17),
    ("HashLife/puzzle.mc", 2**14),
    ("HashLife/ruler.mc", 2**37),
    ("HashLife/wedge-grow.mc", 2**27),
    ("Life/Miscellaneous/Cambrian-Explosion.rle", 2**25),
    ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 2**14),
    ("Life/Signal-Circuitry/single-channel-spiral-growth.rle.gz", 2**13),
    ("Life/Signal-Circuitry/high-bandwidth-telegraph.rle.gz", 2**10),
    ("Life/Oscillators/DRH-oscillators.rle", 2**13),
    ("Life/Breeders/switch-engine-ping-pong.rle", 2**23),
)
BREEDERS_HELD_OUT: Work = (
    ("Life/Breeders/c4-diag-switch-engines.rle", 40_000),
    ("Life/Breeders/p100-H-channel-breeder.rle", 12_000),
    ("Life/Breeders/p90-rake-factory.rle", 8_000),
    ("Life/Breeders/pi-blink-breeder2.rle", 12_000),
    ("Life/Breeders/rake-breeder.rle", 6_000),
    ("Life/Breeders/slide-breeder.rle", 8_000),
    ("Life/Breeders/spacefiller.rle", 14_000),
    ("Life/Breeders/switch-engine-breeder-MR.rle", 30_000),
)
HASHLIFE_LONG: Work = (
    ("HashLife/unlimited-novelty.mc", 2**21),
    ("HashLife/hexadecimal.mc.gz", 2**21),
    ("HashLife/triple-Snark-wick-extruder.rle.gz", 2**17),
)


@dataclass(frozen=True)
class Cost:
    seconds: float  # of CPU time, for the whole process
    megabytes: float

    def __str__(self) -> str:
        return f"{seconds_text(self.seconds)} ({self.megabytes:.0f} MB)"


def cost_of(*command: object) -> Cost:
    words = [str(word) for word in command]
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise subprocess.CalledProcessError(status, words)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def plane_row(bench: Bench, name: str, file: Path, generations: int, engine: str) -> float:
    algorithm = "HashLife" if engine == "hashlife" else "QuickLife"
    steps = ("-m", generations, "-i", generations)
    ours = (bench.build / "cellwarp", "run", file, "-g", generations, "--threads", 1)
    commands = (
        ("bgolly", "-a", algorithm, "-M", 4096, *steps, file),
        (*ours, "--device", "cpu", "--engine", engine),
        (*ours, "--device", "cpu"),
    )
    rounds = [[cost_of(*command) for command in commands] for _ in range(bench.rounds)]
    theirs, chosen, auto = (
        sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]
        for costs in zip(*rounds, strict=True)
    )
    ratio: float = theirs.seconds / chosen.seconds
    against_best = f"{auto.seconds / chosen.seconds:.2f}"
    print_row(name, engine, theirs, chosen, f"{ratio:.1f}x", against_best)
    return ratio


def soup_row(bench: Bench, side: int, generations: int, engine: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "soup.rle"
        soup = ["--soup", "0.5", "--shape", f"rect:{side}x{side}", "-o", str(file)]
        output_of([str(bench.build / "cellwarp"), "run", *soup])
        plane_row(bench, f"a {side}² soup, {generations:,}", file, generations, engine)


def title_of(name: str, generations: int) -> str:
    count = (
        f"2^{generations.bit_length() - 1}" if generations.bit_count() == 1 else f"{generations:,}"
    )
    return f"`{Path(name).name.split('.')[0]}`, {count}"


def begin_table(bench: Bench, title: str) -> bool:
    if not shutil.which("bgolly") or not (bench.golly / "Patterns").is_dir():
        print(f"\n{title}: skipped, no Golly")
        return False
    columns = ("engine", "bgolly", "cellwarp", "ratio", "`auto`, against that engine")
    print_header(title, "pattern, generations", *columns)
    return True


def pattern_rows(bench: Bench, work: Work, engine: str) -> float:
    """Returns the geometric mean of the ratios."""
    ratios = []
    for name, generations in work:
        if bench.quick:
            generations //= 8 if engine == "hashlife" else 2
        file = bench.golly / "Patterns" / name
        ratios.append(plane_row(bench, title_of(name, generations), file, generations, engine))
    return statistics.geometric_mean(ratios)


def plane(bench: Bench) -> None:
    if not begin_table(bench, "The unbounded plane"):
        return
    mean = pattern_rows(bench, HASHLIFE_TUNED, "hashlife")
    pattern_rows(bench, (("Life/Breeders/breeder.lif", 10_000),), "sparse")
    soup_row(bench, 1024, 10000, "sparse")
    soup_row(bench, 4096, 500 if bench.quick else 2000, "dense")
    print(f"\nHashLife's geometric mean: {mean:.1f}x")


def held_out(bench: Bench) -> None:
    if begin_table(bench, "HashLife on patterns that it was not tuned on"):
        print(f"\nThe geometric mean: {pattern_rows(bench, HASHLIFE_HELD_OUT, 'hashlife'):.1f}x")


def breeders(bench: Bench) -> None:
    if begin_table(bench, "The sparse engine on breeders that it was not tuned on"):
        print(f"\nThe geometric mean: {pattern_rows(bench, BREEDERS_HELD_OUT, 'sparse'):.1f}x")


def elapsed_seconds(*command: object) -> float:
    start = time.perf_counter()
    cost_of(*command)
    return time.perf_counter() - start


def threads(bench: Bench) -> None:
    title = "HashLife on all threads, by the clock"
    if not (bench.golly / "Patterns").is_dir():
        print(f"\n{title}: skipped, no Golly")
        return
    print_header(title, "pattern, generations", "one thread", "all threads", "ratio")
    ratios = []
    for name, generations in HASHLIFE_LONG:
        if bench.quick:
            generations //= 4
        run = (bench.build / "cellwarp", "run", bench.golly / "Patterns" / name, "-g", generations)
        timed = partial(elapsed_seconds, *run, "--device", "cpu", "--engine", "hashlife")
        one, every = bench.interleaved(partial(timed, "--threads", 1), timed)
        ratios.append(one / every)
        times = seconds_text(one), seconds_text(every)
        print_row(title_of(name, generations), *times, f"{ratios[-1]:.1f}x")
    print(f"\nThe geometric mean: {statistics.geometric_mean(ratios):.1f}x")
