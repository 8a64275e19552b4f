"""One dimension, the burn-in, the measures and files of rules, in datasets and `Samples`."""

import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from helpers import program
from numpy.testing import assert_array_equal, assert_equal

from cellwarp import Dataset, Rule, Samples

# The number, the colours, the range, and whether the rule is totalistic.
LINES = {
    "Rule110": (110, 2, 1, False),
    "Rule1": (1, 2, 1, False),
    "Rule128": (128, 2, 1, False),
    "Code777,K3,R1": (777, 3, 1, True),
    "Rule1436965290,K2,R2": (1436965290, 2, 2, False),
    f"Rule{3**600},K7,R1": (3**600, 7, 1, False),
}


def windows(rows, reach, edges):
    border = [(0, 0)] * (rows.ndim - 1) + [(reach, reach)]
    padded = np.pad(rows.astype(int), border, "wrap" if edges == "wrap" else "constant")
    return np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, axis=-1)


def entries(rows, colours, reach, sums, edges):
    return windows(rows, reach, edges) @ (1 if sums else colours) ** np.arange(2 * reach, -1, -1)


def step(rows, rule, edges):
    number, colours, reach, sums = LINES[rule]
    table = [number // colours**i % colours for i in range(colours ** (2 * reach + 1))]
    return np.take(table, entries(rows, colours, reach, sums, edges))


def written(*options):
    program("dataset", "-o", "data", "--overwrite", *options)
    return next(Dataset("data").shards())


@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_one_dimension_equals_numpy(edges):
    batch = Samples(67, 4, list(LINES), edges=edges, measures=True).take(12)
    assert batch["frames"].shape == (12, 4, 67)
    for frames, rule in zip(batch["frames"], 2 * list(LINES)):
        assert set(frames[0]) == set(range(LINES[rule][1]))
        assert_array_equal(frames[1:], step(frames[:-1], rule, edges))
    rules = [f"--rule={rule}" for rule in LINES]
    options = "--count", 12, "--frames", 4, "--edges", edges, "--measures", *rules
    for size in ("67", "67x1"):
        assert_equal(written("--size", size, *options), batch)


def test_a_size_must_fit_the_rule():
    with pytest.raises(ValueError, match=r"Rule30 is a 1D rule, so the size must be W$"):
        Samples((8, 8), rule="Rule30")
    with pytest.raises(ValueError, match=r"must be WxH$"):
        Samples(8, rule=["Rule30", "Life"])


@pytest.mark.parametrize(
    "size, rule",
    [((5, 4), "Life"), ((9, 7), "B0123/S8"), (6, ["/2/3", "Life"]), (70, "Rule30"), (4, "3D4,5/5")],
)
def test_a_burn_in_skips_generations(size, rule):
    long = Samples(size, 12, rule).take(40)
    late = Samples(size, 3, rule, every=3, burn_in=5).take(40)
    assert_array_equal(late["frames"], long["frames"][:, 5::3])
    assert_array_equal(
        late["died"], np.where(long["died"] < 0, -1, np.maximum(long["died"] - 5, 0))
    )


def test_a_long_burn_in_is_taken_in_steps():
    frames = Samples(1024, 2, every=131, edges="wrap").take(1)["frames"]
    late = Samples(1024, 1, burn_in=131, edges="wrap").take(1)["frames"]
    assert_array_equal(late[:, 0], frames[:, 1])
    with pytest.raises(ValueError, match="burn-in"):
        Samples(4, burn_in=2**20 + 1)


def test_measures_order_the_rules_and_ignore_packing():
    rules = ["Rule0", "Rule204", "Rule30"]
    batch = Samples(128, 128, rules, burn_in=50, edges="wrap", measures=True).take(3)
    counts = np.unique(np.packbits(batch["frames"][2]), return_counts=True)[1] / 2048
    assert batch["entropy"][2] == pytest.approx(-(counts * np.log2(counts)).sum() / 8, abs=1e-5)
    assert batch["compression"][0] < batch["compression"][1] < 0.1 < 0.9 < batch["compression"][2]
    options = "--count 3 --size 128 --frames 128 --burn-in 50 --edges wrap --measures --packed"
    assert_equal(written(*options.split(), *(f"--rule={rule}" for rule in rules)), batch)


@pytest.mark.parametrize(
    "text",
    [
        "# chosen\nRule30\n\nCode777,K3,R1\n",
        'rule,density\nRule30,0.5\n"Code777,K3,R1",0.1\n',
        ',rule,density\n7,Rule30,0.5\n9,"Code777,K3,R1",0.1\n',
        "\ufeffdensity;rule\r\n0,5;Rule30\r\n0,1;Code777,K3,R1\r\n",
        "rule\r\nRule30\r\nCode777,K3,R1\r\n",
    ],
)
def test_rules_come_from_a_file(text):
    Path("rules.csv").write_bytes(text.encode())
    wanted = Samples(9, rule=["Rule30", "Code777,K3,R1"]).take(5)
    assert_equal(Samples(9, rules_from="rules.csv").take(5), wanted)
    assert_equal(written("--count", 5, "--size", 9, "--rules-from", "rules.csv"), wanted)


def test_a_file_may_have_thousands_of_rules():
    digits = ["".join(str(i) for i in range(9) if n >> i & 1) for n in range(64)]
    rules = [f"B{born}/S{survive}" for born, survive in product(digits, digits)]
    Path("rules.txt").write_text("\n".join(rules))
    assert written("--count", len(rules), "--size", 4, "--rules-from", "rules.txt")["rule"] == rules
    with pytest.raises(FileNotFoundError):
        Samples(4, rules_from="missing.txt")


@pytest.mark.parametrize("edges, width", [("dead", 30), ("wrap", 64), ("dead", 7)])
def test_arc_rows_are_decided_by_their_training_pairs(edges, width):
    rules = [f"--rule={rule}" for rule in LINES if width > 7 or "K" not in rule]
    options = "--format", "arc", "--count", 12, "--size", width, "--edges", edges
    program("dataset", "-o", "data", *options, *rules)
    files = json.loads(Path("data/manifest.json").read_text())["files"]
    for entry, rule in zip(files, 4 * [rule[7:] for rule in rules]):
        task = json.loads(Path("data", entry["name"]).read_text())
        pairs = task["train"] + task["test"]
        inputs, outputs = (np.array([pair[key] for pair in pairs]) for key in ("input", "output"))
        assert inputs.shape == (4, 1, width) and len(np.unique(inputs, axis=0)) == 4
        assert_array_equal(outputs, step(inputs, rule, edges))
        assert outputs.any(axis=2).all() and (outputs != inputs).any(axis=2).all()
        _, colours, own, _ = LINES[rule]
        for reach, sums, guessed in product((1, 2, 3), (False, True), ("dead", "wrap")):
            seen = entries(inputs, colours, reach, sums, guessed)
            shown = set(zip(seen[:3].flat, outputs[:3].flat))
            learnt = dict(shown)
            if (reach, sums, guessed) == (own, False, edges):
                assert set(seen[3].flat) <= learnt.keys()
            if len(learnt) == len(shown):
                assert all(learnt.get(e, to) == to for e, to in zip(seen[3].flat, outputs[3].flat))


CYCLIC = Rule.from_function(lambda cell, around: (cell + (1 in around)) % 4, 4, "vonNeumann")


@pytest.mark.parametrize(
    "rule, colours",
    [
        (CYCLIC, 4),
        ("Random7,K3,NN", 3),
        ("WireWorld", 4),
        ("StarWars", 2),
        ("LifeHistory", 2),
        ("R2,C4,S2-5,B3-4", 2),
    ],
    ids=lambda value: str(value)[:12],
)
def test_soups_have_every_colour_but_no_decay_or_marks(rule, colours):
    soups = Samples(32, rule=rule, density=1 - 1 / colours).take(16)["frames"][:, 0]
    assert np.bincount(soups.ravel()) / soups.size == pytest.approx([1 / colours] * colours, 0.1)
