"""Rules from tables and functions, and families of random rules, against plain NumPy."""

import json
import pickle
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import PATIENCE, program, soup
from numpy.testing import assert_array_equal

import cellwarp
from cellwarp import Dataset, Pattern, Rule, Samples, World, step, trajectory

HAS_GPU = len(cellwarp.devices()) > 1
on_each_device = pytest.mark.parametrize(
    "device",
    ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not HAS_GPU, reason="needs a GPU"))],
)

SQUARE = [(y, x) for y in range(3) for x in range(3)]
PLACES = {
    "Moore": SQUARE,
    "hexagonal": [place for place in SQUARE if place not in ((0, 2), (2, 0))],
    "vonNeumann": [(0, 1), (1, 0), (1, 1), (1, 2), (2, 1)],
}
# Neighbourhood, states and axes.
KINDS = [
    *[(name, states, len(PLACES[name])) for name in PLACES for states in (2, 3)],
    ("vonNeumann", 7, 5),
    ("1D", 2, 3),
    ("1D", 2, 7),
    ("1D", 4, 5),
]


def look_up(table, neighbourhood, cells, edges):
    mode = "wrap" if edges == "wrap" else "constant"
    if neighbourhood == "1D":
        padded = np.pad(cells, table.ndim // 2, mode)
        return table[tuple(padded[x : x + len(cells)] for x in range(table.ndim))]
    padded, (height, width) = np.pad(cells, 1, mode), cells.shape
    return table[tuple(padded[y : y + height, x : x + width] for y, x in PLACES[neighbourhood])]


def random_table(states, axes, seed=0):
    return soup(*[states] * axes, states=states, seed=seed)


def cropped(cells):
    rows, columns = cells.nonzero()
    return cells[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def cyclic(cell, around):
    return (cell + 1) % 3 if (cell + 1) % 3 in around else cell


@on_each_device
@pytest.mark.parametrize(("neighbourhood", "states", "axes"), KINDS)
def test_each_world_follows_its_own_table(device, neighbourhood, states, axes):
    tables = [random_table(states, axes, seed) for seed in range(5)]
    rules = [Rule.from_table(table, neighbourhood) for table in tables]
    cells = soup(5, *([] if neighbourhood == "1D" else [5]), 67, states=states)
    for edges in ("dead", "wrap"):
        runs = trajectory(cells, rules, 3, edges, device=device)
        for table, frames in zip(tables, runs):
            for before, after in zip(frames, frames[1:]):
                assert_array_equal(after, look_up(table, neighbourhood, before, edges))


@pytest.mark.parametrize(("neighbourhood", "states", "axes"), KINDS)
def test_a_table_comes_back_from_its_rule_and_its_file(neighbourhood, states, axes):
    table = random_table(states, axes)
    rule = Rule.from_table(np.asfortranarray(table, np.int64), neighbourhood)
    rule.save("Mine.rule")
    for again in (rule, Rule("Mine.rule"), Rule("Mine", rule_path=".")):
        assert_array_equal(again.table(), table)
    assert {pickle.loads(pickle.dumps(rule)), Rule.from_table(table, neighbourhood)} == {rule}
    assert (rule.states, rule.dimensions) == (states, 1 if neighbourhood == "1D" else 2)


@pytest.mark.skipif(not shutil.which("bgolly"), reason="bgolly is not installed")
@pytest.mark.parametrize(("neighbourhood", "states", "axes"), KINDS[:7])
def test_golly_runs_a_saved_rule(neighbourhood, states, axes):
    table = random_table(states, axes)
    table.flat[0] = 0
    rule = Rule.from_table(table, neighbourhood)
    rule.save("Mine.rule")
    cells = np.pad(soup(9, 9, states=states), 4)
    World.from_numpy(cells, "Mine.rule").save("start.rle")
    command = "bgolly -a RuleLoader -s ./ -q -q -m 3 -o end.rle start.rle"
    subprocess.run(command.split(), check=True, capture_output=True, timeout=PATIENCE)
    assert_array_equal(cropped(World.load("end.rle").to_numpy()), cropped(step(cells, rule, 3)))


def test_a_function_sees_its_neighbours_in_reading_order():
    assert Rule.from_function(lambda cell, around: sum(around) in (3, 3 - cell)) == "B3/S23"
    assert Rule.from_function(lambda c, lr: lr[0] ^ (c | lr[1]), 2, "1D") == Rule("rule 30")
    for neighbourhood, places in PLACES.items():
        cells, others = soup(6, 7, states=3), [place for place in places if place != (1, 1)]
        for i in (1, len(others) - 2):
            rule = Rule.from_function(lambda cell, around, i=i: around[i], 3, neighbourhood)
            moved = np.roll(cells, 1 - np.array(others[i]), (0, 1))
            assert_array_equal(step(cells, rule, edges="wrap"), moved)


def test_a_rule_goes_wherever_a_rule_does():
    rule = Rule.from_function(cyclic, states=3, neighbourhood="vonNeumann")
    cells = soup(8, 9, states=3)
    world = World.from_numpy(cells, rule, size=(9, 8))
    world.save("world.rle")
    world = World.load("world.rle")
    world.step(2)
    assert_array_equal(world.to_numpy(), step(cells, rule, 2))
    assert Pattern("AB!", rule).rule == rule.name
    assert [row.rule for row in cellwarp.survey(rule, size=8, generations=8)] == [rule.name]
    batch = Samples(6, 2, [rule, "/2/3"]).take(2)
    assert batch["rule"] == [rule.name, "/2/3"]
    assert_array_equal(batch["frames"][0, 1], step(batch["frames"][0, 0], rule))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Rule.from_function(lambda c, a: None), "returned None"),
        (lambda: Rule.from_function(lambda c, a: 0.5), "returned 0.5"),
        (lambda: Rule.from_function(lambda c, a: c + 1, 5), "cell=4, .* returned 5"),
        (lambda: Rule.from_function(lambda c, a: a[8]), "cell=0, .* raised IndexError"),
        (lambda: Rule.from_function(None, 6), r"6\^9 entries, and the limit is 2\^21"),
        (lambda: Rule.from_function(None, 2, "1D", range=9), r"limit is 2\^17"),
        (lambda: Rule.from_function(None, 1), "2 to 256 states"),
        (lambda: Rule.from_function(None, range=2), "range is 1"),
        (lambda: Rule.from_function(None, 2, "round"), "neighbourhood must be"),
        (lambda: Rule.from_table(np.zeros((2, 3, 2), int)), "an axis for each"),
        (lambda: Rule.from_table(np.zeros((2, 2, 2), int), "Moore"), "9 axes, not 3"),
        (lambda: Rule.from_table(np.full((2, 2, 2), 256)), r"table\[0, 0, 0\] is 256"),
        (lambda: Rule("Life").table("vonNeumann"), "outside that neighbourhood"),
        (lambda: Rule("R5,C2,S33-57,B34-45").table(), "has no table"),
        (lambda: Rule("Rule30").save("two words.rule"), "cannot name a rule"),
        (lambda: Rule("Random1,K3"), "write a random table as"),
        (lambda: Rule("@RULE x\n@1D\nB3/S23\n"), "@1D takes one line"),
        (lambda: Samples(8, random_rules="life,R2"), "random rules are life, "),
        (lambda: Samples(8, random_rules="table,K6,Moore"), r"limit is 2\^21"),
        (lambda: Samples(8, random_rules="1d,K4,R2"), "digits"),
        (lambda: Samples((8, 8), random_rules="1d"), "size must be one number"),
    ],
)
def test_refusals_name_the_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
    assert not list(Path().iterdir())


# The neighbourhood, the states, and what every label looks like.
FAMILIES = {
    "B0": ("Moore", 2, r"B\d*/S\d*"),
    "isotropic": ("Moore", 2, r"B[1-8][-\w]*/S[-\w]*"),
    "isotropic,K3,B0": ("Moore", 3, r"[-\w]*/[-\w]*/3"),
    "generations,K4": ("Moore", 4, r"\d*/[1-8]*/4"),
    "table": ("vonNeumann", 3, r"Random\d+,K3,NN"),
    "table,K2,hexagonal": ("hexagonal", 2, r"MAP.{22}"),
    "table,K3,Moore,B0": ("Moore", 3, r"Random\d+,K3,NM(,B0)?"),
    "1d,B0": ("1D", 2, r"Rule\d+"),
    "1d,K3,R2": ("1D", 3, r"Rule\d+,K3,R2"),
    "1d-totalistic,K4": ("1D", 4, r"Code\d+,K4,R1"),
}


@on_each_device
@pytest.mark.parametrize("family", FAMILIES)
def test_a_sample_follows_the_table_of_its_label(device, family):
    neighbourhood, states, form = FAMILIES[family]
    batch = Samples(33, 2, random_rules=family, edges="wrap", seed=1, device=device).take(8)
    assert len(set(batch["rule"])) > 6
    revives = []
    for label, frames in zip(batch["rule"], batch["frames"]):
        assert re.fullmatch(form, label) and Rule(label) == label
        table = Rule(label).table(neighbourhood)
        assert len(table) == states
        before, after = frames.reshape(2, -1) if neighbourhood == "1D" else frames
        assert_array_equal(after, look_up(table, neighbourhood, before, "wrap"))
        revives.append(bool(table.flat[0]))
    assert any(revives) == ("B0" in family)


def test_seeded_tables_keep_their_meaning():
    assert Rule("Random7,K3,NN").table().ravel()[:10].tolist() == [0, 0, 2, 1, 2, 2, 2, 2, 0, 0]
    batch = Samples(9, 1, random_rules="table,K4", density=1).take(1)
    assert_array_equal(np.unique(batch["frames"]), [1, 2, 3])


def test_parts_share_no_elementary_rule_and_the_filter_drops_dull_ones():
    def drawn(**options):
        return set(Samples(2, 1, random_rules="1d,B0", **options).take(3000)["rule"])

    first, second = (drawn(split="a=1,b=1", part=part) for part in "ab")
    assert not first & second and len(first | second) == 256
    lively = drawn(filter=True)
    assert {"Rule30", "Rule90", "Rule110"} <= lively
    assert not {"Rule0", "Rule51", "Rule204", "Rule255"} & lively


@pytest.mark.parametrize("family", ["isotropic,K2", "table,K3,vonNeumann", "1d,K2,R2,B0"])
def test_a_filtered_part_of_a_family_is_written_and_made_again(family):
    options = f"--count 40 --size 9 --random-rules {family} --filter --split a=1,b=1 --part b"
    program("dataset", "-o", "data", *options.split())
    program("dataset", "-o", "again", "--from", "data/manifest.json")
    manifest = Path("data/manifest.json").read_text()
    assert manifest == Path("again/manifest.json").read_text()
    assert json.loads(manifest)["parameters"]["random_family"] == family
    samples = Samples(9, random_rules=family, filter=True, split="a=1,b=1", part="b")
    written, later = list(Dataset("data"))[10:], samples.take(30, 10)
    assert [(each["rule"], each["split"]) for each in written] == [(r, "b") for r in later["rule"]]
    assert_array_equal([each["frames"] for each in written], later["frames"])


def test_an_empty_world_under_b0_has_not_died():
    batch = Samples(4, 1, random_rules="B0", density=0).take(20)
    assert batch["died"].tolist() == [-rule.startswith("B0") for rule in batch["rule"]]


@pytest.mark.parametrize(
    ("family", "edges"),
    [
        ("isotropic,K3,B0", "dead"),
        ("table", "dead"),
        ("table,K3,Moore,B0", "wrap"),
        ("table,K4,hexagonal", "wrap"),
        ("1d,K3", "wrap"),
    ],
)
def test_arc_tasks_follow_their_rules_and_show_what_the_test_needs(family, edges):
    options = f"--format arc --count 4 --size 9 --random-rules {family} --edges {edges}"
    program("dataset", "-o", "tasks", *options.split())
    files = json.loads(Path("tasks/manifest.json").read_text())["files"]
    tasks = [entry for entry in files if "rule" in entry]
    assert len(tasks) == 4
    for entry in tasks:
        task = json.loads(Path("tasks", entry["name"]).read_text())
        table = Rule(entry["rule"]).table()
        neighbourhood = {3: "1D", 5: "vonNeumann", 7: "hexagonal", 9: "Moore"}[table.ndim]
        numbers, cases = np.arange(table.size).reshape(table.shape), []
        for pair in task["train"] + task["test"]:
            before, after = np.squeeze(pair["input"]), np.squeeze(pair["output"])
            assert_array_equal(after, look_up(table, neighbourhood, before, edges))
            cases.append(set(look_up(numbers, neighbourhood, before, edges).flat))
        if "isotropic" not in family:
            assert cases[-1] <= set().union(*cases[:-1])


def test_the_label_of_a_table_is_refused_as_such():
    with pytest.raises(ValueError, match="only a label"):
        Rule(Rule.from_table(soup(*[3] * 5, states=3)).name)
