"""Leaps of ants run: its files equal those of walking, and vast ones are refused."""

import json
from pathlib import Path

import pytest
from program import cellwarp, refusal


@pytest.mark.parametrize(
    "start",
    [
        ["RL", "--board", "board.rle"],
        ["LLRRRLRLRLLR"],
        ["LLLR", "--bg-seed", "1", "--patch", "3"],
        ["R2L2L2", "--lattice", "hex"],
        ["{{{1,1,1},{0,1,1}},{{1,2,0},{0,4,0}}}", "--lattice", "triangular"],
    ],
)
def test_files_equal_those_of_walking(start):
    Path("board.rle").write_text("bo$2bo$3o!")
    found = []
    for name, way in ("leapt", []), ("walked", ["--walk"]):
        paths = [Path(name + end) for end in (".gif", ".csv", ".png", ".rle")]
        options = zip(("--frames", "--stats", "-o", "-o"), map(str, paths), strict=True)
        files = [word for option in options for word in option]
        done = cellwarp(
            "ants", "run", start[0], "2e5", *start[1:], "--every", "70001", *files, *way
        )
        assert (done.returncode, done.stderr) == (0, "")
        found.append([path.read_bytes() for path in paths])
    assert found[0] == found[1]
    far = cellwarp("ants", "run", start[0], "1e18", *start[1:], "--json")
    assert json.loads(far.stdout)["steps"] == 10**18


@pytest.mark.parametrize(
    ("option", "path", "cause"),
    [
        ("--frames", "all.gif", "over 2^32 frames"),
        ("--stats", "all.csv", "over 2^32 frames"),
        ("-o", "all.npy", "at most 2^32 cells"),
        ("-o", "all.rle", "outgrows the memory cap"),
    ],
)
def test_vast_outputs_are_refused(option, path, cause):
    assert cause in refusal("ants", "run", "RL", "1e15", option, path)
    assert not list(Path().iterdir())
