"""Saved boards, checkpoints and maps of visits of ants run, and its hexagons and triangles."""

import json
import math
import random
import re
import signal
import subprocess
import time
from pathlib import Path

import golly
import pytest
from program import PATIENCE, ROOT, cellwarp, command, refusal, summary

numpy = pytest.importorskip("numpy")
Image = pytest.importorskip("PIL.Image")

TURNS = {"square": "L R N U", "hex": "L1 L2 R1 R2 N U", "triangular": "L R U"}
HEADINGS = {"square": "N E S W", "hex": "NE E SE SW W NW", "triangular": "N NE SE S SW NW"}
SPIRAL = "{{{1,8,1},{1,8,1}},{{1,2,1},{0,1,0}}}"
RED, BACKGROUND = (255, 56, 96), (13, 17, 28)
FACTS = ("rule", "lattice", "steps", "population", "bbox", "hash", "ants")


def run(*arguments, **settings):
    done = cellwarp("ants", "run", *arguments, "--json", **settings)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def state(*arguments, **settings):
    found = run(*arguments, **settings)
    return {key: found.get(key) for key in FACTS}


def random_start(chance, lattice, case):
    colours = 2 if case % 4 < 2 else chance.choice([2, 3, 7, 30])
    rule = "".join(chance.choices(TURNS[lattice].split(), k=colours))
    options = ["--lattice", lattice]
    options += [[], ["--bg-seed", case], ["--bg-seed", case, "--patch", 70]][case % 3]
    if case % 2:
        options += ["--turn-noise", chance.random() / 10, "--noise-seed", chance.getrandbits(64)]
    for _ in range(chance.choice([0, 1, 3])):
        x, y = chance.randint(-70, 70), chance.randint(-70, 70)
        headings = HEADINGS[lattice].split()
        allowed = headings[(x + y) % 2 :: 2] if lattice == "triangular" else headings
        options.append(f"--ant={x},{y},{chance.choice(allowed)}")
    return rule, options


@pytest.mark.parametrize("lattice", TURNS)
@pytest.mark.parametrize("case", range(12))
def test_stopping_saving_and_restarting_equals_the_unbroken_run(lattice, case):
    chance = random.Random(f"{lattice} {case}")
    rule, options = random_start(chance, lattice, case)
    name = ["a.cells", "a.lif", "a.rle", "a.mc.gz"][case % 4]
    legs = [chance.randrange(1500), chance.randrange(2), chance.randrange(1500)]
    run(rule, legs[0], *options, "-o", name)
    run(legs[1], "--board", name, "-o", name)
    restarted = state(legs[2], "--board", name, "-o", "restarted.rle", "-o", "restarted.npy")
    assert restarted == state(rule, sum(legs), *options, "-o", "whole.rle", "-o", "whole.npy")
    assert Path("restarted.rle").read_text() == Path("whole.rle").read_text()
    assert Path("restarted.npy").read_bytes() == Path("whole.npy").read_bytes()


@pytest.mark.parametrize("rule", [SPIRAL, "RL", "R"])
def test_a_board_goes_on_through_a_pipe(rule):
    saved = cellwarp("ants", "run", rule, 100001, "-o", "-").stdout
    assert state(rule, 999, "--board", "-", stdin=saved.encode()) == state(rule, 101000, "--walk")


def test_a_far_ant_is_saved():
    run("N", 4e18, "-o", "a.rle")
    assert state(5, "--board", "a.rle") == state("N", 4 * 10**18 + 5)


def test_a_board_of_version_1_goes_on():
    start = ("--lattice", "hex", "--bg-seed", 5, "--turn-noise", 0.125, "--noise-seed", 3)
    unbroken = state("L2NR1", 300, *start, "--ant", "0,0,E", "--ant", "2,1,SW")
    assert state(200, "--board", ROOT / "tests/data/ants/board-v1.rle") == unbroken


def test_the_ants_and_the_notes_pass_through_other_commands():
    first = run("RLR", 500, "-o", "a.rle")
    Path("a.rle").write_text("#N Mine\n#C A remark\n" + Path("a.rle").read_text())
    assert summary("a.rle", "-o", "b.mc")["hash"] == first["hash"]
    assert state(500, "--board", "b.mc", "-o", "c.rle") == state("RLR", 1000)
    text = Path("c.rle").read_text()
    assert "#N Mine\n#C A remark\n" in text and text.count("version=1") == 1


def test_more_ants_than_notes_hold_are_saved_and_their_loss_is_noticed():
    ants = [f"--ant={i},{-i},E" for i in range(3000)]
    run("RL", 3, *ants, "-o", "a.rle")
    assert state(4, "--board", "a.rle") == state("RL", 7, *ants)
    summary("a.rle", "-o", "b.rle")
    assert "not whole" in refusal("ants", "run", 1, "--board", "b.rle")


@golly.needs_bgolly
@pytest.mark.parametrize("rule, lattice", [("RL", "square"), ("L2NNL1L2L1", "hex")])
def test_golly_opens_a_board(rule, lattice):
    run(rule, 700, "--lattice", lattice, "-o", "a.rle")
    opened = golly.run("a.rle", 0, many_states=len(rule) > 2)
    assert (opened.generation, opened.cells) == (700, golly.rle_cells(Path("a.rle").read_text()))


def test_patterns_and_arrays_are_boards():
    numpy.save("glider.npy", numpy.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]]))
    Path("glider.cells").write_text(".O.\n..O\nOOO\n")
    Path("glider.rle").write_text("x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!")
    for name in ("glider.npy", "glider.cells", "glider.rle", "glider"):
        assert state("RLR", 0, "--board", name)["hash"] == summary(name)["hash"]
    assert state("RL", 1, "--board", "glider.npy", "--ant", "1,1,N")["ants"][0]["heading"] == "west"


def test_options_hold_against_the_file():
    run("RL", 0, "--turn-noise", 0.5, "--ant", "0,0,S", "-o", "a.rle")
    found = state("RLR", 300, "--board", "a.rle", "--turn-noise", 0, "--ant", "0,0,E")
    assert found == state("RLR", 300, "--ant", "0,0,E")


SAVED = "#C cellwarp-ants version=1 rule=RL\n#C cellwarp-ants ant=0,0,N steps=5\nx = 1, y = 1\no!"


@pytest.mark.parametrize(
    "text, arguments, words",
    [
        ("x = 2, y = 2, rule = //9\nA$.C!", "RLR 1", "line 2, column 4: state C (3)"),
        ("x = 1, y = 1\no!", "R 1", "0, 0"),
        ("x = 1, y = 1\no!", "1", "needs an ant's rule"),
        (SAVED.replace("version=1", "version=2"), "1", "later release"),
        (SAVED.replace("0,0,N", "0,0,NE"), "1", "at ant=0,0,NE: an ant is"),
        (SAVED.replace("0,0,N", "0,0,N,1"), "1", "state that the rule lacks"),
        (SAVED.replace("steps", "step"), "1", "no such setting"),
        (SAVED.replace("ant=", "bg-seed=1 ant="), "RLR 1", "2 colours"),
        (SAVED, "1 --lattice triangular", "its lattice is square"),
        (SAVED, "1 --ant 0,0,NE", "only N, E, S or W"),
        (SAVED, "RLR 1 -o b.cells", "holds 2"),
        (SAVED, "1 --visits b.rle", ".png or .npy"),
        (SAVED, "1 --checkpoint copy.rle", "no checkpoint of ants"),
    ],
)
def test_a_bad_board_is_refused(text, arguments, words):
    for name in ("a.rle", "copy.rle"):
        Path(name).write_text(text)
    assert words in refusal("ants", "run", *arguments.split(), "--board", "a.rle")
    assert {path.read_text() for path in Path().iterdir()} == {text}


def test_an_arrays_bad_colour_is_refused_with_its_cell():
    numpy.save("a.npy", numpy.array([[0, 0, 0], [0, 0, 0], [2, 0, 0]]))
    assert "-1, 1" in refusal("ants", "run", "RL", 1, "--board", "a.npy")


def test_a_checkpoint_goes_on_only_with_the_same_run():
    start = ("--bg-seed", 2, "--turn-noise", 0.1, "--checkpoint", "c")
    run("RLR", 1000, *start)
    assert run("RLR", 3000, *start, "-o", "a.rle")["resumed_after"] == 1000
    run("RLR", 3000, *start[:-2], "-o", "b.rle")
    assert Path("a.rle").read_text() == Path("b.rle").read_text()
    saved = Path("c").read_bytes()
    for arguments, words in [
        ("RLR 2999", "more than the 2999"),
        ("RLL 4000", "another rule"),
        ("RLR 4000 --patch 3", "another patch"),
        ("RLR 4000 --noise-seed 1", "another turn noise"),
        ("RLR 4000 --ant 0,0,E", "set of ants"),
    ]:
        assert words in refusal("ants", "run", *arguments.split(), *start)
    assert Path("c").read_bytes() == saved
    Path("c").write_bytes(saved[:-3])
    assert "c" in refusal("ants", "run", "RLR", 4000, *start).split()[1]


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_goes_on(sent):
    arguments = command("ants", "run", "RLR", 1e15, "--checkpoint", "c", "--checkpoint-every", 0)
    with subprocess.Popen(arguments, stderr=subprocess.DEVNULL) as process:
        deadline = time.monotonic() + PATIENCE
        while not Path("c").exists() and time.monotonic() < deadline:
            time.sleep(0.002)
        try:
            second = refusal("ants", "run", "RLR", 1e15, "--checkpoint", "c")
        finally:
            process.send_signal(sent)
    assert "c is in use by another run" in second
    assert process.returncode in (130, -signal.SIGKILL)
    goal = state(0, "--board", "c")["steps"] + 1000
    assert goal > 1000 and state("RLR", goal, "--checkpoint", "c") == state("RLR", goal)
    assert [path.name for path in Path().iterdir()] == ["c"]


def test_a_saved_highway_stays_in_the_summary():
    assert run("RL", 1e5, "-o", "a.rle")["highway"] == {"period": 104, "dx": -2, "dy": 2}


def test_a_leap_is_not_written_out():
    assert state("RL", 1e15, "--checkpoint", "c") == state("RL", 1e15)
    assert "cannot write far.rle" in refusal("ants", "run", "RL", 1e15, "-o", "far.rle")


def test_maps_of_visits():
    maps = ("--visits", "n.npy", "--last-visits", "t.npy")
    run("RL", 5, *maps)
    assert numpy.load("n.npy").tolist() == [[0, 2, 1], [0, 1, 1]]
    assert numpy.load("t.npy").tolist() == [[0, 5, 2], [0, 4, 3]]
    run("RL", 5, "--visits", "n.png", "--last-visits", "t.png", "--scale", 1)
    (_, twice, once), (never, also_once, _) = pixels("n.png").sum(axis=2)
    assert twice > once == also_once > never
    (_, fifth, second), (never, fourth, third) = pixels("t.png").sum(axis=2)
    assert fifth > fourth > third > second > never


def pixels(path):
    return numpy.array(Image.open(path).convert("RGB")).astype(int)


def shape_of(colour_is_right):
    rows, columns = numpy.nonzero(colour_is_right)
    return numpy.stack([columns + 0.5, rows + 0.5], axis=1)


@pytest.mark.parametrize("lattice, x", [("hex", 0), ("triangular", 0), ("triangular", 1)])
def test_a_cell_is_a_regular_polygon(lattice, x):
    Path("a.lif").write_text(f"#Life 1.06\n{x} 0\n")
    look = ("--view=-1,-1,4,3", "--scale", 60, "--margin", 3, "--ant", "9,9,SE", "-o", "a.png")
    run("UU", 0, "--lattice", lattice, "--board", "a.lif", *look)
    cell = shape_of((pixels("a.png") != BACKGROUND).any(axis=2))
    cell -= cell.mean(axis=0)
    sides, first, inradius = (
        (6, 0, 60 / 3**0.5) if lattice == "hex" else (3, 90 - 60 * x, 60 / 3**0.5)
    )
    for side in range(sides):
        angle = math.radians(first + 360 / sides * side)
        assert abs((cell @ [math.cos(angle), math.sin(angle)]).max() - inradius) < 1
    assert len(cell) == pytest.approx(sides * inradius**2 * math.tan(math.pi / sides), rel=0.02)


@pytest.mark.parametrize("lattice", ["hex", "triangular"])
@pytest.mark.parametrize("heading", range(6))
def test_an_ant_points_the_way_that_it_came(lattice, heading):
    """A U-turn takes it to the cell behind it."""
    ant = f"--ant={heading % 2},0,{HEADINGS[lattice].split()[heading]}"
    look = ("--lattice", lattice, ant, "--view=-2,-2,5,5", "--scale", 40)
    run("UU", 1, *look, "--frames", "f-%d.png")
    before, after = (shape_of((pixels(f"f-{i}.png") == RED).all(axis=2)) for i in (0, 1))
    angle = math.radians(60 * heading + 30 * (lattice == "hex"))
    ahead = numpy.array([math.sin(angle), -math.cos(angle)])
    came = before.mean(axis=0) - after.mean(axis=0)
    assert came @ ahead / numpy.linalg.norm(came) > 0.99
    middle = before.mean(axis=0)
    tip = max(before - middle, key=numpy.linalg.norm)
    assert tip @ ahead / numpy.linalg.norm(tip) > 0.95


@pytest.mark.parametrize("lattice", ["hex", "triangular"])
def test_a_sheet_centres_and_fills_its_tiles(lattice):
    rule = b"L2NNL1L2L1\n" if lattice == "hex" else b"RLL\n"
    options = ("--lattice", lattice, "--steps", 3000, "--tile", 200, "-o", "a.png")
    assert cellwarp("ants", "sheet", "-", *options, stdin=rule).returncode == 0
    painted = shape_of((pixels("a.png")[8:208, 8:208] != BACKGROUND).any(axis=2))
    least, most = painted.min(axis=0), painted.max(axis=0)
    assert abs((least + most) / 2 - 100).max() < 12 and 95 < (most - least).max() < 199


def test_the_manuals_experiment_gives_its_pictures():
    page = (ROOT / "docs/ant-boards.md").read_text().replace("\\\n", "")
    for line in re.findall(r"^\$ cellwarp ants run (.*)", page, re.M)[:3]:
        run(*line.split())
    for name in ("ant-restarted.png", "ant-last-visits.png"):
        assert numpy.array_equal(pixels(name), pixels(ROOT / "docs/images" / name))
