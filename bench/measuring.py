"""What the benchmark tables share: running a measurement, and printing a table."""

import json
import shlex
import statistics
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Bench:
    build: Path
    rounds: int
    quick: bool
    cpu_peer: str | None
    gpu_peer: str | None
    golly: Path
    ltl_peer: str | None = None
    search_peer: str | None = None
    stream_patterns: list[list[str]] | None = None  # each a file and a power of two
    stream_peer: str | None = None

    def command(self, measurement: str, **settings: object) -> list[str]:
        words = [f"{name}={value}" for name, value in settings.items()]
        return [str(self.build / "cellwarp-bench"), measurement, *words]

    def measure(self, measurement: str, **settings: object) -> dict[str, float]:
        result: dict[str, float] = json.loads(output_of(self.command(measurement, **settings)))
        return result

    def has(self, kernel: str) -> bool:
        return kernel in output_of([str(self.build / "cellwarp-bench"), "kernels"]).split()

    def interleaved(self, *measurements: Callable[[], float]) -> list[float]:
        """The median of each, taken in turns, so that a busy machine slows all alike."""
        rounds = [[measure() for measure in measurements] for _ in range(self.rounds)]
        return [statistics.median(column) for column in zip(*rounds, strict=True)]


def output_of(command: Sequence[str]) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def peer_rate(command: str | None, side: int, generations: int, **others: int) -> float:
    """Runs a peer's command, whose output ends in cell updates a second. 0 without a peer."""
    if command is None:
        return 0
    words = shlex.split(command.format(side=side, generations=generations, **others))
    return float(output_of(words).split()[-1])


def rate_text(rate: float) -> str:
    for unit, size in (("T", 1e12), ("G", 1e9), ("M", 1e6)):
        if rate >= size:
            return f"{rate / size:.3g} {unit}"
    return f"{rate:.3g}" if rate else ""


def seconds_text(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def print_row(*cells: object) -> None:
    print("|", " | ".join(str(cell) for cell in cells), "|", flush=True)


def print_header(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    print_row(*columns)
    print_row(*("---" for _ in columns))
