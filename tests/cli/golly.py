"""Golly as an oracle."""

import re
import shutil
import subprocess
import zlib
from dataclasses import dataclass
from pathlib import Path

import pytest
from program import PATIENCE

COLLECTION = Path("/usr/share/golly/Patterns")
RULES = COLLECTION.parent / "Rules"
QUIT = 10  # the exit status of a command script
needs_bgolly = pytest.mark.skipif(not shutil.which("bgolly"), reason="bgolly is not installed")


@dataclass
class Outcome:
    rule: str
    generation: int
    cells: set  # of (x, y, state)


def bgolly(many_states, *arguments, status=0):
    return call("Generations" if many_states else "QuickLife", *arguments, status=status)


def call(algorithm, *arguments, status=0):
    command = ["bgolly", "-a", algorithm, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="latin-1", timeout=PATIENCE)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def run(path, generations, many_states=False):
    """The file after that many more generations.

    bgolly's RLE has neither place nor generation, so a run of its command script tells those.
    """
    steps = "step 1\n" * generations  # in a bounded world, any step is one generation
    Path("golly.script").write_text(f"load {path}\n{steps}edges\nshow\nquit\n")
    told = bgolly(many_states, "--exec", "golly.script", status=QUIT).replace(",", "")
    left, top, generation, population = map(
        int, re.findall(r"^Bounding box (\S+) (\S+) .*\n(\d+): (\d+)$", told, re.M)[0]
    )
    bgolly(many_states, "-q", "-q", "-m", generation, "-o", "golly.rle", path)
    text = Path("golly.rle").read_text(encoding="latin-1")
    header = re.search(r"^x = .*, rule = (\S+)$", text, re.M)
    cells = body_cells(text[header.end() :], left, top)
    assert len(cells) == population
    return Outcome(header[1], generation, cells)


def body_cells(body, left, y):
    x, cells = left, set()
    for digits, prefix, letter in re.findall(r"(\d*)([p-y]?)([bo.A-X$])", body.split("!")[0]):
        count = int(digits or 1)
        if letter not in "b.$":
            state = 1 if letter == "o" else ord(letter) - ord("A") + 1
            state += 24 * (ord(prefix) - ord("o")) if prefix else 0
            cells.update((x + i, y, state) for i in range(count))
        x, y = (left, y + count) if letter == "$" else (x + count, y)
    return cells


def rle_cells(text):
    """Reads the RLE that cellwarp writes, independently of cellwarp."""
    position, *lines = text.split("\n")
    _, *rows = (line for line in lines if not line.startswith("#"))
    body = "".join(rows)
    left, top = map(int, re.match(r"#CXRLE Pos=(-?\d+),(-?\d+) ", position).groups())
    return body_cells(body, left, top)


def body_of(path):
    text = re.split(r"^x = .*$", Path(path).read_text(), flags=re.M)[1]
    return text.replace("\n", "").split("!")[0]


def in_corner(path):
    """The cells of an RLE file, moved to the origin, since bgolly's files have no place."""
    cells = body_cells(body_of(path), 0, 0)
    left, top = (min(cell[axis] for cell in cells) for axis in (0, 1))
    return {(x - left, y - top, value) for x, y, value in cells}


def assert_alike(path, other):
    """Equal texts need no decoding, but must have a live cell, as in_corner demands."""
    body = body_of(path)
    if body != body_of(other) or not re.search("[oA-X]", body):
        assert in_corner(path) == in_corner(other)


def checksum(path):
    return zlib.crc32(str(sorted(in_corner(path))).encode())
