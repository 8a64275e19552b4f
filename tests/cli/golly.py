"""Golly as an oracle. Its RLE has no position, so its cells come through macrocell files."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from program import PATIENCE

COLLECTION = Path("/usr/share/golly/Patterns")
needs_bgolly = pytest.mark.skipif(not shutil.which("bgolly"), reason="bgolly is not installed")


def run_to(generation, path):
    """The rule's name and the live cells, when the file has reached that generation."""
    arguments = ["-q", "-q", "-a", "HashLife", "-m", str(generation), "-o", "golly.mc", str(path)]
    subprocess.run(["bgolly", *arguments], check=True, capture_output=True, timeout=PATIENCE)
    text = Path("golly.mc").read_text(encoding="latin-1")
    return re.search(r"^#R (\S+)", text, re.M)[1], macrocell_cells(text)


def macrocell_cells(text):
    nodes, level = [[]], 3
    for line in text.splitlines():
        if line[0] in ".*$":
            rows = enumerate(line.split("$"))
            nodes.append([(x, y) for y, row in rows for x, c in enumerate(row) if c == "*"])
        elif line[0].isdigit():
            level, *children = map(int, line.split())
            half = 1 << (level - 1)
            corners = zip([(0, 0), (half, 0), (0, half), (half, half)], children, strict=True)
            nodes.append([(x + dx, y + dy) for (dx, dy), n in corners for x, y in nodes[n]])
    half = 1 << (level - 1)
    return {(x - half, y - half + 1) for x, y in nodes[-1]}


def rle_cells(text):
    """Reads the RLE that cellwarp writes, independently of cellwarp."""
    position, _, body = text.split("\n", 2)
    left, y = map(int, re.match(r"#CXRLE Pos=(-?\d+),(-?\d+) ", position).groups())
    x, cells = left, set()
    for digits, letter in re.findall(r"(\d*)([bo$])", body):
        count = int(digits or 1)
        if letter == "o":
            cells.update((x + i, y) for i in range(count))
        x, y = (left, y + count) if letter == "$" else (x + count, y)
    return cells
