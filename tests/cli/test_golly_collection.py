"""Every pattern of Golly's collection, as it is, against bgolly."""

import gzip
import re
from pathlib import Path

import golly
import pytest
from program import state

pytestmark = [
    golly.needs_bgolly,
    pytest.mark.skipif(not golly.COLLECTION.is_dir(), reason="Golly's patterns are not installed"),
]

GENERATIONS = 256
FEWER_GENERATIONS = {"R500-alien-bug.rle": 4}  # each step takes long
RULE_LINES = [
    r"^x ?=.*rule ?= ?(\S+)",
    r"^#GOLLY (\S+)",
    r"^#RULE (\S+)",
    r"^#R (\S*[/w]\S*|[A-Z]\S+)$",
]
# The population and hash of bgolly's result, where it would take seconds to make again.
RECORDED = {
    "Banks-IV-constructor.rle.gz": (5016471, "1a1d79a658eb6d91"),
    "CrittersCircle.rle": (90000, "1a7ae6adf97e7e69"),
    "Ed-rep.rle": (130326, "19567b5c15308e45"),
    "HPP-demo.rle": (61659, "0cd885de19047170"),
    "HPP_large.rle": (40000, "1571ae0836f2aae8"),
    "JvN-loop-replicator.rle.gz": (4200000, "07ade74ba008c64d"),
    "R100-NN-bug.rle": (11244, "04d06bf59d52ea37"),
    "R100-alien-bug.rle": (19592, "1770ad37949b8b71"),
    "TMGas_largeWithHole.rle": (159840, "1b1d2939b1e2a31a"),
}


def rule_of(path):
    zipped = path.read_bytes().startswith(b"\x1f\x8b")  # not all named .gz are
    with (gzip.open if zipped else open)(path, "rt", encoding="latin-1") as file:
        text = file.read(1 << 16)
    found = (re.search(line, text, re.M) for line in RULE_LINES)
    return next((match[1] for match in found if match), "B3/S23")


RULES = {
    path: rule_of(path)
    for path in sorted(golly.COLLECTION.rglob("*.*"))
    if path.suffix in (".rle", ".mc", ".mcl", ".lif", ".gz")
}


def algorithm_of(written, rule):
    name = written.partition(":")[0]
    if name in ("JvN29", "Nobili32", "Hutton32"):
        return "JvN"
    if name != "Life" and (golly.RULES / f"{name}.rule").exists():
        return "RuleLoader"
    return "Generations" if re.match(r"[^M]*/.*/", rule) else "HashLife"


def test_the_count():
    assert len(RULES) == 341


@pytest.mark.parametrize("path", RULES, ids=lambda path: path.name)
def test_pattern(path):
    generations = FEWER_GENERATIONS.get(path.name, GENERATIONS)
    ours = state(path, "-g", generations)
    if path.name in RECORDED:
        assert (ours["population"], ours["hash"]) == RECORDED[path.name]
        return
    if re.match("B0", ours["rule"]):  # only QuickLife has it, and that writes no macrocell
        expected = golly.run(path, generations)
        state(path, "-g", generations, "-o", "ours.rle")
        assert golly.rle_cells(Path("ours.rle").read_text()) == expected.cells
        assert (ours["rule"], ours["generation"]) == (expected.rule, expected.generation)
        return
    if re.match(r"R\d+,", RULES[path]):  # nor does this algorithm
        golly.call(
            "Larger than Life", "-q", "-q", "-m", ours["generation"], "-o", "golly.rle", path
        )
        state(path, "-g", generations, "-o", "ours.rle")
        golly.assert_alike("ours.rle", "golly.rle")
        return
    options = [
        "-s",
        f"{golly.RULES}/",
        "-m",
        ours["generation"],
        "-i",
        generations,
        "-o",
        "golly.mc",
    ]
    told = golly.call(algorithm_of(RULES[path], ours["rule"]), *options, path)
    counts = re.findall(r"^(\d+): (\d+)", told.replace(",", ""), re.M)
    assert int(counts[0][0]) + generations == ours["generation"]
    assert int(counts[-1][1]) == ours["population"]
    assert state("golly.mc") == ours
