"""Larger than Life gives Golly's cells.

larger-than-life.tsv has what bgolly 5.1 made of seeded soups in four generations, under random
rules of every neighbourhood. Older versions of Golly know only the classic spelling.
"""

import csv
import random
from pathlib import Path

import golly
import pytest
from program import ROOT, refusal, state

with open(ROOT / "tests/data/rules/larger-than-life.tsv") as table:
    RECORDED = list(csv.DictReader(table, delimiter="\t"))

BOSCO = "R5,C2,S33-57,B34-45"


def write_soup(rule, width, height):
    states = max(int(rule.split(",")[1][1:]), 2)
    dice = random.Random(rule)
    weights = [5, 5, 1, 1, 1][:states]
    rows = ("".join(dice.choices(".ABCD"[:states], weights, k=width)) for _ in range(height))
    place = "" if ":" in rule else "#CXRLE Pos=-3,-8\n"  # triangles tell odd places from even ones
    header = f"{place}x = {width}, y = {height}, rule = {rule}\n"
    Path("soup.rle").write_text(header + "$\n".join(rows) + "!")


def engines_for(rule):
    return [[], ["--engine", "reference"]] if ":" in rule else [[]]


@pytest.mark.parametrize("row", RECORDED, ids=lambda row: row["rule"][:60])
def test_recorded_soups(row):
    write_soup(row["rule"], int(row["width"]), int(row["height"]))
    for options in engines_for(row["rule"]):
        found = state("soup.rle", "-g", 4, "-o", "ours.rle", *options)
        assert found["population"] == int(row["population"]), options
        assert golly.checksum("ours.rle") == int(row["checksum"], 16), options


@golly.needs_bgolly
@pytest.mark.parametrize("seed", range(24))
def test_random_classic_rules(seed):
    dice = random.Random(seed)
    reach, letter = dice.randint(1, 12), "MN"[seed % 2]
    cells = (2 * reach + 1) ** 2 if letter == "M" else 2 * reach * (reach + 1) + 1
    survival, birth = (
        f"{dice.randint(cells // 5, cells // 3)}..{dice.randint(cells * 2 // 5, cells // 2)}"
        for _ in range(2)
    )
    width, height = dice.choice([63, 64, 65, 129]), dice.choice([24, 33])
    rule = (
        f"R{reach},C{dice.choice([0, 2, 4])},M{dice.randint(0, 1)},S{survival},B{birth},N{letter}"
    )
    rule += ["", f":T{width},{height}", f":P{width},{height}"][seed % 3]
    write_soup(rule, width, height)
    golly.call("Larger than Life", "-q", "-m", 3, "-o", "golly.rle", "soup.rle")
    for options in engines_for(rule):
        assert state("soup.rle", "-g", 3, "-o", "ours.rle", *options)["population"] > 0
        golly.assert_alike("ours.rle", "golly.rle")


def test_mcell():
    keywords = "#GAME Larger than Life\n#RULE R5,C0,M1,S34..58,B34..45,NM\n#BOARD 40x30\n#WRAP 1"
    Path("bug.mcl").write_text(f"#MCell 4.20\n{keywords}\n#L 3A2C\n")
    found = state("bug.mcl")
    assert (found["rule"], found["population"]) == (f"{BOSCO}:T40,30", 5)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--rule", "Bosco:T9,40"], "a side of :T9,40 is too short: the rule reaches 5 cells"),
        (["--rule", "Bosco", "--size", "40x9"], "a side needs twice that, 10"),
        (["--rule", "R5,C2,S2,B3,NL:P19,40"], "a side needs twice that, 20"),
        (["--rule", "Bosco:T0,40"], ":T0,40 is a tube or a strip"),
        (["--rule", "Bosco:P40,0"], ":P40,0 is a tube or a strip"),
        (["--rule", "Bosco:T40+1,40"], "has shifted or twisted edges"),
        (["--rule", "Bosco:K40*,40"], "has shifted or twisted edges"),
        (["--rule", "Bosco:C40,40"], "has shifted or twisted edges"),
        (["--rule", "Bosco:S40"], "has shifted or twisted edges"),
    ],
)
def test_worlds_that_are_refused(options, cause):
    assert cause in refusal("run", "--soup", 0.5, *options)


def test_the_least_world_and_a_rule_that_is_life():
    assert state("--rule", "Bosco:T10,10", "--soup", 0.5, "-g", 1)["rule"] == f"{BOSCO}:T10,10"
    assert state("--rule", "1,3,3,3,4:K8*,8", "--soup", 0.5)["rule"] == "B3/S23:K8*,8"


def test_an_mcell_rule_in_two_lines():
    text = b"#MCell 4.20\n#GAME Larger than Life\n#RULE R5,C0,M1,\n#RULE S34..58, B34..45,NM\n#L A"
    assert state("-", stdin=text)["rule"] == "R5,C2,S33-57,B34-45"
