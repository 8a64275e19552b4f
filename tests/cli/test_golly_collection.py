"""Every pattern of Golly's collection in a supported family, as it is, against bgolly."""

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
RULE_LINES = [
    r"^x ?=.*rule ?= ?(\S+)",
    r"^#GOLLY (\S+)",
    r"^#RULE (\S+)",
    r"^#R (\S*[/w]\S*|[A-Z]\S+)$",
]
SUPPORTED = re.compile(
    r"([BS][-\w]*[/_][BS][-\w]*|\d*/\d*(/\d+)?[HV]?|MAP\S+|[BW]\d+|Life)(:\w[1-9]\S*)?", re.I
)


def rule_of(path):
    zipped = path.read_bytes().startswith(b"\x1f\x8b")  # not all named .gz are
    with (gzip.open if zipped else open)(path, "rt", encoding="latin-1") as file:
        text = file.read(1 << 16)
    found = (re.search(line, text, re.M) for line in RULE_LINES)
    return next((match[1] for match in found if match), "B3/S23")


RULES = {
    path: rule
    for path in sorted(golly.COLLECTION.rglob("*.*"))
    if path.suffix in (".rle", ".mc", ".mcl", ".lif", ".gz")
    and SUPPORTED.fullmatch(rule := rule_of(path))
}


def test_the_count():
    assert len(RULES) == 217


@pytest.mark.parametrize("path", RULES, ids=lambda path: path.name)
def test_pattern(path):
    ours = state(path, "-g", GENERATIONS)
    if re.match("B0", ours["rule"]):  # only QuickLife has it, and that writes no macrocell
        expected = golly.run(path, GENERATIONS)
        state(path, "-g", GENERATIONS, "-o", "ours.rle")
        assert golly.rle_cells(Path("ours.rle").read_text()) == expected.cells
        assert (ours["rule"], ours["generation"]) == (expected.rule, expected.generation)
        return
    algorithm = "Generations" if re.match(r"[^M]*/.*/", ours["rule"]) else "HashLife"
    told = golly.call(algorithm, "-m", ours["generation"], "-o", "golly.mc", path)
    counts = re.findall(r"^(\d+): (\d+)", told.replace(",", ""), re.M)
    assert int(counts[0][0]) + GENERATIONS == ours["generation"]
    assert int(counts[-1][1]) == ours["population"]
    assert state("golly.mc") == ours
