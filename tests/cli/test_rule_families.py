"""Tables and the built-in families of many states give Golly's cells, on every engine.

The files in `final` are what bgolly 5.1 made of those beside it.
"""

import csv
import random
import re
from pathlib import Path

import golly
import pytest
from golly import checksum, in_corner
from program import PATTERNS, ROOT, state

DATA = ROOT / "tests/data/rules"
with open(DATA / "expected.tsv") as table:
    EXPECTED = {row["file"]: row for row in csv.DictReader(table, delimiter="\t")}

BOUNDED_ENGINES = [["--engine", "dense"], ["--engine", "reference"]]
PLANE_ENGINES = [["--engine", "sparse"], ["--engine", "hashlife"]]


def write_soup(rule, states, side, weights=None):
    letters = [".", *"ABCDEFGHIJKLMNOPQRSTUVWX", *("p" + letter for letter in "ABCDEFG")][:states]
    dice = random.Random(rule)
    rows = ("".join(dice.choices(letters, weights, k=side)) for _ in range(side))
    Path("soup.rle").write_text(f"x = {side}, y = {side}, rule = {rule}\n" + "$\n".join(rows) + "!")


def engines_for(path, generations):
    """A pattern of the plane also runs in a box whose edges it does not reach."""
    found = state(path, "-g", 0)
    topology = found["rule"].partition(":")[2]
    if re.search(r"\D0\b", topology):
        return [[], *PLANE_ENGINES]
    if topology:
        return [[], *BOUNDED_ENGINES]
    if re.match(r"R\d+,", found["rule"]):
        return [[]]
    side = max(found["bbox"][2:]) + 2 * generations + 4
    boxed = [[*engine, "--size", f"{side}x{side}"] for engine in BOUNDED_ENGINES]
    return [[], *PLANE_ENGINES, *boxed]


@pytest.mark.parametrize("name", EXPECTED)
def test_final_cells(name):
    generations = int(EXPECTED[name]["generations"])
    for options in engines_for(DATA / name, generations):
        found = state(DATA / name, "-g", generations, "-o", "final.rle", *options)
        assert found["population"] == int(EXPECTED[name]["population"]), options
        assert in_corner("final.rle") == in_corner(DATA / "final" / name), options


@pytest.mark.parametrize(
    ("name", "generations", "population"),
    [
        ("history_state6.rle", 40, 36),
        ("mcell_vote.mcl", 4, 16),
        ("tube.rle", 40, 5),
        ("wireworld_loop.rle", 10, 10),
    ],
)
def test_reported_files_on_every_engine(name, generations, population):
    path = PATTERNS / "reported" / name
    for options in engines_for(path, generations):
        assert state(path, "-g", generations, *options)["population"] == population, options


@golly.needs_bgolly
@pytest.mark.parametrize(
    ("rule", "states", "algorithm"),
    [
        ("JvN29", 29, "JvN"),
        ("Nobili32", 32, "JvN"),
        ("Hutton32", 32, "JvN"),
        ("WireWorld", 4, "RuleLoader"),
        ("LifeHistory", 7, "RuleLoader"),
    ],
)
def test_soups(rule, states, algorithm):
    write_soup(rule, states, 200)
    golly.call(algorithm, "-s", f"{golly.RULES}/", "-q", "-m", 2, "-o", "golly.rle", "soup.rle")
    for options in [*PLANE_ENGINES, ["--engine", "reference", "--size", "210x210"]]:
        state("soup.rle", "-g", 2, "-o", "ours.rle", *options)
        golly.assert_alike("ours.rle", "golly.rle")


@pytest.mark.parametrize(
    ("rule", "states", "expected"),
    [
        ("B036/S128History", 7, 0xF22EF0AC),
        ("B2/S34HHistory:T0,40", 7, 0xABDF3A8E),
        ("B2-a/S12History:K40*,40", 7, 0x13EB396A),
        ("MAPKvrRpAIssoxiAvMVMh0OBwHistory", 7, 0xF824E8D9),
        ("B0123478/S01234678Super:T40,40", 26, 0xB2F8AFE2),
        ("B13/S012VSuper:P40,0", 26, 0x81011064),
        ("B02/S36HSuper", 26, 0x30CE1E15),
        ("B2ce3-k/S1e23-qSuper", 26, 0x6587A8C8),
        ("B01/S24VInvestigator", 21, 0x81171321),
        ("B2/S34HInvestigator:P40,40", 21, 0x258E16A0),
        ("B2-a/S12Investigator:T40,0", 21, 0x843F01C5),
    ],
)
def test_other_bases(rule, states, expected):
    """The checksums are of bgolly 5.1's cells; older ones lack these rules."""
    write_soup(rule, states, 40, [states, states / 2] + [1] * (states - 2))
    for options in engines_for("soup.rle", 9)[1:4]:
        state("soup.rle", "-g", 9, "-o", "ours.rle", *options)
        assert checksum("ours.rle") == expected, options


@pytest.mark.parametrize(
    ("game", "lines", "rule"),
    [
        ("Vote for Life", ["46789"], "B4678/S35678"),
        ("Vote for Life", ["13579"], "B1357/S02468"),
        (
            "Rules table",
            ["1,0,0," + "0," * 10 + "2," * 9 + "0," + "3," * 9, "0,3,1,1" + ",3" * 6],
            "WireWorld",
        ),
    ],
)
def test_mcell_games(game, lines, rule):
    keywords = "".join(f"#RULE {line}\n" for line in lines)
    Path("game.mcl").write_text(f"#MCell 4.00\n#GAME {game}\n{keywords}#L 3A\n")
    assert state("game.mcl")["rule"] == rule
