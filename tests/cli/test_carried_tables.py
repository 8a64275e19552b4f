"""How a table is found, and how patterns, checkpoints, datasets and pictures carry it."""

import gzip
import json
import os
import shutil
from pathlib import Path

import golly
import numpy as np
import pytest
from datasets import contents, frames_of, labels_of, without_card, write
from mpi import mpirun, needs_mpi
from PIL import Image
from program import ROOT, cellwarp, refusal, state
from rule_files import cyclic, put

TABLE, EDITED = cyclic(), cyclic(needed=2)
REWORDED = TABLE.replace("A remark.", "Another.").replace("a,", "a ,") + "# the end\n"
PATTERN = "x = 4, y = 2, rule = Cycle\nA.AB$.BA!\n"
SOUP = ["--size", 20, "--edges", "wrap", "--soup", 0.3]
DATASET = "--count 6 --size 7x5 --frames 4 --soup 0.3 --shard-size 3"
STORED = ROOT / "tests/data"


def outcome(table):
    return state(put("plain/p.rle", PATTERN), "--rule", put("plain/x.rule", table), "-g", 5)


def test_the_order_of_the_search():
    tables = [cyclic(states=states) for states in range(3, 8)]
    expected = [outcome(table) for table in tables]
    assert expected[0] != expected[1]
    files = [
        put(f"{folder}/Cycle.rule", table) for folder, table in zip("pabe", tables[1:], strict=True)
    ]
    given = ["--rule-path", "a", "--rule-path", "b", "-g", 5, "-o", "out.rle"]
    settings = {"env": {**os.environ, "CELLWARP_RULES": "e"}}
    put("p/p.rle", PATTERN + tables[0])
    for place, file in enumerate(["p/p.rle", *files]):
        assert state("p/p.rle", *given, **settings) == expected[place]
        assert f"n_states:{3 + place}" in Path("out.rle").read_text()
        put(file, PATTERN) if place == 0 else Path(file).unlink()
    assert "is in p, a, b, e," in refusal("run", "p/p.rle", *given, **settings)
    assert "folder that exists" in refusal("info", "p/p.rle", "--rule-path", "no", status=2)


@pytest.mark.parametrize(
    "text",
    [
        (PATTERN + TABLE).replace("\n", "\r\n"),
        "".join(f"> {line}\n" for line in (PATTERN + TABLE).splitlines()),
        f"Look:\n```\n{PATTERN}{TABLE}```\n1,2 and so on\n",
        f"[code]{PATTERN}[/code] under [code]{TABLE}[/code] 1,2",
        PATTERN + cyclic("Other", needed=3) + TABLE,
        PATTERN.replace("!", "\n" * (3 << 20) + "!") + TABLE,
    ],
    ids=["crlf", "quoted", "fenced", "apart", "second", "far"],
)
def test_a_block_wins_however_the_pattern_comes(text):
    put("Cycle.rule", EDITED)
    expected = outcome(TABLE)
    assert expected != outcome(EDITED)
    assert state(put("p.rle", text), "-g", 5, "-o", "out.rle") == expected
    assert Path("out.rle").read_text().count("@RULE") == 1
    assert state("-", "-g", 5, stdin=gzip.compress(text.encode(), 1)) == expected


def test_a_block_that_is_not_used_is_never_passed_over():
    put("Cycle.rule", EDITED)
    assert "named Other" in refusal("run", put("p.rle", PATTERN + cyclic("Other")))
    far = PATTERN.replace("!", "\n" * (3 << 20) + "!") + TABLE
    assert "too far below" in refusal("run", put("p.rle", far), "--max-memory", "4M")
    assert "too far below" in refusal("run", put("p.rle", far.replace("Cycle", "WireWorld")))


def test_large_patterns_and_long_lines_come_back():
    wide = TABLE.replace("{0,1,2}", "{" + "0,   " * 20000 + "1,2}")
    world = ["--rule", put("Cycle.rule", wide), "--size", 1100, "--soup", 1, "--noise", 0.01]
    expected = state(*world, "-g", 1, "-o", "big.rle")
    Path("Cycle.rule").unlink()
    assert state("big.rle", "--max-memory", "4M") == expected
    assert max(map(len, Path("big.rle").read_text().partition("!")[0].split("\n"))) < 4096


@golly.needs_bgolly
@pytest.mark.parametrize("name", ["saved.rle", "saved.mc"])
def test_golly_reads_what_carries_a_table(name):
    put("Cycle.rule", TABLE)
    state("--rule", "Cycle.rule", "--soup", 0.3, "--shape", "rect:9x9", "-g", 2, "-o", name)
    assert "@RULE Cycle" in Path(name).read_text()
    golly.call("RuleLoader", "-s", "./", "-q", "-q", "-m", 6, "-o", "golly.mc", name)
    assert state("golly.mc") == state(name, "-g", 4)


def test_states_and_names_that_cannot_be():
    put("Cycle.rule", TABLE)
    assert "states 0..2" in refusal("run", put("p.rle", PATTERN.replace("B", "C")))
    assert "states 0..1" in refusal("run", put("p.rle", PATTERN + cyclic(states=2)))
    assert "states 0..2" in refusal("run", put("p.mc", "[M2]\n#R Cycle\n1 0 3 0 0\n"))
    region = "#CELLWARP version=1 region=0,0,2,2 rule=Cycle.rule\n"
    assert "not a path" in refusal("run", put("p.rle", region + PATTERN), "--size", 9)
    other = put("other/Cycle.rule", EDITED)
    both = ["--rule", "Cycle.rule", "--region", f"0,0,4,4 rule={other}"]
    assert "two different rules are named Cycle" in refusal("run", *SOUP, *both)
    both = ["--rule", "Cycle.rule", "--rule", other]
    assert "two different" in refusal("dataset", "-o", "no", *DATASET.split(), *both)


@pytest.mark.parametrize("rule", ["Cycle", "Cycle.rule", "odd.rule"])
@pytest.mark.parametrize("frames", [[], ["--stats", "rows.csv"]])
def test_a_checkpoint_knows_its_table_by_content(rule, frames):
    file = put(rule.removesuffix(".rule") + ".rule", TABLE)
    run = [*SOUP, "--rule", rule, "--rule-path", ".", *frames]
    expected = [state(*run, "-g", generations) for generations in (2, 4, 6)]
    run += ["--checkpoint", "c"]
    assert state(*run, "-g", 2) == expected[0]
    put(file, REWORDED)
    assert state(*run, "-g", 4) == expected[1]
    put(file, EDITED)
    assert "table of rule Cycle has been edited" in refusal("run", *run, "-g", 6)
    put(file, TABLE + "1,2\n")
    assert "line" in refusal("run", *run, "-g", 6)
    Path(file).unlink()
    assert state(*run, "-g", 6) == state("c") == expected[2]


def test_a_table_is_not_taken_for_the_built_in_rule_of_its_name():
    rules = ["WireWorld", put("WireWorld.rule", cyclic("WireWorld", 4))]
    for first, second in (rules, rules[::-1]):
        run = [*SOUP, "-g", 2, "--checkpoint", f"{first}.ckpt", "--rule"]
        state(*run, first)
        assert "another run" in refusal("run", *run, second)
        write(f"{first}.set", f"{DATASET} --rule {first}")
        again = ["dataset", "-o", f"{first}.set", *DATASET.split(), "--resume", "--rule", second]
        assert "another run" in refusal(*again)


def test_stored_files_with_tables_open():
    expected = state(*SOUP, "--rule", put("Cycle.rule", TABLE), "-g", 5)
    write("new", f"{DATASET} --rule Cycle.rule --rule B2/S --split a=1,b=1")
    Path("Cycle.rule").unlink()
    shutil.copy(STORED / "checkpoints/v3-table.ckpt", "c")
    assert state(*SOUP, "--rule", "Cycle", "-g", 5, "--checkpoint", "c") == expected
    assert state(STORED / "checkpoints/v3-table.ckpt", "-g", 2) == expected
    assert state(STORED / "patterns/table-in-comments.mc", "-g", 2) == expected
    write("again", f"--from {STORED}/dataset-v3")
    assert contents("again") == contents(STORED / "dataset-v3") != without_card("new")


def test_a_dataset_knows_its_table_by_content():
    given = f"{DATASET} --rule Cycle --rule-path ."
    put("Cycle.rule", TABLE)
    write("whole", given)
    for sample in frames_of("whole"):
        np.save("start.npy", sample[0])
        state("start.npy", "--rule", "Cycle", "-g", 3, "-o", "end.mc")
        cellwarp("run", "end.mc", "-o", "end.npy")
        assert (np.load("end.npy") == sample[3]).all()
    assert {row["rule"] for row in labels_of("whole")} == {"Cycle"}
    write("0", f"{given} --shard 0/2")
    put("Cycle.rule", REWORDED)
    write("1", f"{given} --shard 1/2")
    put("Cycle.rule", EDITED)
    write("edited", f"{given} --shard 1/2")
    assert "has been edited" in refusal("dataset", "--join", 0, "edited", "-o", "no")
    assert "has been edited" in refusal("dataset", "-o", "whole", *given.split(), "--resume")
    write("joined", "--join 0 1")
    write("again", "--from whole")
    Path("Cycle.rule").unlink()
    Path("whole/frames-00001.npy").unlink()
    write("whole", f"{given} --resume")
    assert contents("joined") == contents("again") == contents("whole")
    manifest = json.loads(Path("whole/manifest.json").read_text())
    del manifest["parameters"]["tables"]
    manifest["parameters"]["rules"] = [put("Cycle.rule", TABLE)]
    assert "lacks the table" in refusal(
        "dataset", "--from", put("m", json.dumps(manifest)), "-o", 2
    )


def test_a_split_goes_by_what_a_table_does():
    files = [put(f"{n}{i}.rule", cyclic(f"{n}{i}", 2 + i)) for n in "AB" for i in range(8)]
    write("out", "--count 16 --size 4 --split a=1,b=1 --rule " + " --rule ".join(files))
    parts = [row["split"] for row in labels_of("out")]
    assert parts[:8] == parts[8:]


def test_a_world_that_comes_back_to_life_has_not_died():
    table = cyclic(states=2) + "0,0,0,0,0,1\n1,1,1,1,1,0\n"
    write("out", f"--count 1 --size 4 --edges wrap --soup 1 --rule {put('x.rule', table)}")
    assert labels_of("out")[0]["died"] == "-1"


def test_arc_tasks():
    tasks = "--format arc --count 3 --size 8 --rule"
    table = cyclic(states=2).partition("0,1,b")[0] + "0,1,1,0,0,1\n1,1,1,1,a,0\n"
    write("table", f"{tasks} {put('x.rule', table)}")
    write("life", f"{tasks} B2/S012V")
    assert contents("table")["task-00002.json"] == contents("life")["task-00002.json"]
    write("many", f"{tasks} {put('y.rule', TABLE)}")
    assert b"2" in contents("many")["task-00002.json"]


@needs_mpi
def test_ranks_need_no_file():
    world = ["-", "--size", 40, "-g", 9]
    text = (PATTERN + TABLE).encode()
    done = mpirun(2, "run", *world, "--json", stdin=text)
    assert json.loads(done.stdout)["hash"] == state(*world, stdin=text)["hash"]
    assert mpirun(2, "dataset", "--from", STORED / "dataset-v3", "-o", "again").returncode == 0
    assert contents("again") == contents(STORED / "dataset-v3")


def colours_in(path):
    picture = Image.open(path)
    picture.seek(getattr(picture, "n_frames", 1) - 1)
    return {colour for _, colour in picture.convert("RGB").getcolors()}


def test_pictures_are_in_the_rules_colours():
    own = [(250, 250, 240), (200, 0, 0), (0, 0, 90)]
    table = cyclic(colours="\n".join(f"{i} {r} {g} {b}" for i, (r, g, b) in enumerate(own)))
    run = ["--size", 20, "--soup", 0.1, "--rule", put("x.rule", table), "-o", "a.png"]
    for generations in (2, 3):
        state(*run, "-g", generations, "--frames", "a.gif", "--checkpoint", "c")
        assert colours_in("a.png") == colours_in("a.gif") == set(own)
    for palette, count in [("states", 3), ("plain", 2)]:
        state(*run, "-g", 3, "--palette", palette)
        assert len(colours_in("a.png") - set(own)) == count
    state(*run, "--scale", "1/2")
    shades = sorted(colours_in("a.png"))
    assert shades[-1] == own[0]
    assert len(shades) > 2
    assert all(red == green for red, green, _ in shades)  # between the background and the blue
