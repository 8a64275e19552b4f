"""ants run and ants sheet, against an ant written here."""

import json
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest
from program import cellwarp, refusal

numpy = pytest.importorskip("numpy")
Image = pytest.importorskip("PIL.Image")
ImageSequence = pytest.importorskip("PIL.ImageSequence")

MOVES = [(0, -1), (1, 0), (0, 1), (-1, 0)]
NAMES = ["north", "east", "south", "west"]
RED, BACKGROUND = (255, 56, 96), (13, 17, 28)
SPIRAL = "{{{1,8,1},{1,8,1}},{{1,2,1},{0,1,0}}}"


def mix(z):
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z ^ z >> 31


class Ants:
    def __init__(self, rule, steps, ants=((0, 0, 0),), seed=None, patch=-1):
        if rule[0] == "{":
            table = json.loads(rule.replace("{", "[").replace("}", "]"))
        else:
            table = [[((c + 1) % len(rule), 2 ** "NRUL".index(t), 0) for c, t in enumerate(rule)]]
        self.cells = defaultdict(int)
        for x in range(-patch, patch + 1):
            for y in range(-patch, patch + 1):
                key = x % 2**32 << 32 | y % 2**32
                self.cells[x, y] = mix(mix(seed ^ 0x2545F4914F6CDD1D) ^ key) % len(table[0])
        self.ants = [(*ant, 0) for ant in ants]
        for _ in range(steps):
            for i, (x, y, heading, state) in enumerate(self.ants):
                self.cells[x, y], turn, state = table[state][self.cells[x, y]]
                heading = (heading + turn.bit_length() - 1) % 4
                self.ants[i] = (x + MOVES[heading][0], y + MOVES[heading][1], heading, state)
        xs, ys = zip(*self.cells, *(ant[:2] for ant in self.ants), strict=True)
        self.box = [min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1]

    def array(self, box=None):
        left, top, width, height = box or self.box
        rows = range(top, top + height)
        return numpy.array([[self.cells[x, y] for x in range(left, left + width)] for y in rows])


def ants(*arguments, **settings):
    done = cellwarp("ants", *arguments, **settings)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def rgb(path):
    with Image.open(path) as image:
        return numpy.array(image.convert("RGB"))


def check_picture(pixels, expected, box=None):
    """A pixel for each cell: the ants are red, and each colour has a shade of its own."""
    box = box or expected.box
    cells = expected.array(box)
    assert pixels.shape[:2] == cells.shape
    red = (pixels == RED).all(axis=2)
    places = {(y - box[1], x - box[0]) for x, y, *_ in expected.ants}
    assert {tuple(place) for place in numpy.argwhere(red).tolist()} == places
    pairs = set(zip(cells[~red].tolist(), map(tuple, pixels[~red].tolist()), strict=True))
    assert len(pairs) == len(dict(pairs)) == len({shade for _, shade in pairs})
    assert dict(pairs).get(0, BACKGROUND) == BACKGROUND


@pytest.mark.parametrize(
    ("rule", "options", "settings"),
    [
        ("RL", "", {}),
        ("RNLU", "", {}),
        (SPIRAL, "", {}),
        ("RRL" * 42 + "LR", "--bg-seed 5 --patch 20", {"seed": 5, "patch": 20}),
        (
            "RLL",
            "--ant 0,0,e --ant=-1,0,West --ant 0,0,S",
            {"ants": [(0, 0, 1), (-1, 0, 3), (0, 0, 2)]},
        ),
    ],
)
def test_the_board_and_the_summary(rule, options, settings):
    expected = Ants(rule, 1500, **settings)
    found = json.loads(ants("run", rule, 1500, *options.split(), "-o", "a.npy", "--json"))
    assert (found["rule"], found["steps"], found["bbox"]) == (rule, 1500, expected.box)
    assert found["population"] == numpy.count_nonzero(expected.array())
    assert found["ants"] == [
        {"x": x, "y": y, "heading": NAMES[heading], "state": state}
        for x, y, heading, state in expected.ants
    ]
    assert numpy.array_equal(numpy.load("a.npy"), expected.array())
    ants("run", rule, 1500, *options.split(), "-o", "a.png", "--scale", 1)
    check_picture(rgb("a.png"), expected)


def test_certain_noise_mirrors_the_rule():
    ants("run", "RLL", 999, "--turn-noise", 1, "-o", "a.npy")
    assert numpy.array_equal(numpy.load("a.npy"), Ants("LRR", 999).array())


def test_frames_share_the_box_of_the_whole_run():
    box = Ants("RLR", 1050).box
    expected = [Ants("RLR", steps) for steps in range(0, 1001, 200)]
    for name in ("a.npy", "a.gif", "a-%06d.png"):
        ants("run", "RLR", 1050, "--every", 200, "--scale", 1, "--frames", name)
    assert numpy.array_equal(numpy.load("a.npy"), [world.array(box) for world in expected])
    with Image.open("a.gif") as image:
        gif = [numpy.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]
    for frames in (gif, map(rgb, sorted(Path().glob("a-*.png")))):
        for pixels, world in zip(frames, expected, strict=True):
            check_picture(pixels, world, box)


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="needs ffmpeg")
def test_a_video_has_every_frame():
    ants("run", "RL", 500, "--every", 100, "--scale", 2, "--frames", "a.mp4")
    probe = "ffprobe -v error -show_entries stream=nb_frames -of csv=p=0 a.mp4"
    assert subprocess.check_output(probe.split()).strip() == b"6"


def test_zoomed_out_a_pixel_is_the_mean_colour():
    rule, box = "RRLLLRLLLRRR", [-64, -32, 96, 104]
    expected = Ants(rule, 33000)
    ants("run", rule, 33000, "--view=-64,-32,96,104", "--scale", "1/4", "-o", "a.png")
    means = expected.array(box).reshape(26, 4, 24, 4).mean(axis=(1, 3))
    with Image.open("a.png") as image:
        shades = numpy.array(image).astype(int)
    board = shades != shades.max()
    assert numpy.count_nonzero(~board) == 1
    assert numpy.array_equal((shades == 0)[board], (means == 0)[board])
    assert abs(shades - 1 - means / 11 * 62)[board & (means > 0)].max() <= 0.501


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("RL", 2, "RULE and STEPS"),
        ("RX 5", 1, "X"),
        ("RL 5 --ant 1,2", 2, "X,Y,HEADING"),
        ("RL 5 --ant 0,0,NE", 1, "ant 1"),
        ("RL 5 --patch 3", 2, "--bg-seed"),
        ("RL 5 --bg-seed 1 --patch 2^30", 1, "the patch outgrows"),
        ("RLR 2^60 -o a.txt", 1, "must end in .rle"),
        ("RL 2^60 -o a.png --view 0,0,99999,9 --scale 1", 1, "too large"),
        ("RL 1e9 --walk --max-memory 1M -o old.png", 1, "memory cap of 1 MiB"),
        ("RL 5 --watch", 1, "needs a terminal"),
        ("RL 5 --device cuda", 1, "CPU only"),
    ],
)
def test_a_refused_run_leaves_files_alone(arguments, status, words):
    Path("old.png").write_text("old")
    assert words in refusal("ants", "run", *arguments.split(), status=status)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"old.png": "old"}


def test_watch_shows_the_board_and_pauses_at_the_end():
    pytest.importorskip("pyte")
    from terminal import Terminal

    options = ("RL", 300, "--watch", "--paused", "--json", "--view=-20,-20,40,40", "-o", "a.npy")
    terminal = Terminal(*options, "--speed", "max", verb=("ants", "run"), NO_COLOR="1")
    try:
        for key, steps in (("", 0), ("n", 1), (" ", 300), ("n", 301)):
            terminal.press(key)
            world = Ants("RL", steps)
            lit = {cell for cell, colour in world.cells.items() if colour} | {world.ants[0][:2]}
            terminal.wait(lambda lit=lit: terminal.cells() == lit)
        terminal.press("q")
        assert json.loads(terminal.finish())["steps"] == 301
        assert numpy.array_equal(numpy.load("a.npy"), world.array([-20, -20, 40, 40]))
    finally:
        terminal.close()


def sheet(text, *options):
    ants("sheet", "-", "-o", "sheet.png", "--tile", 100, *options, stdin=text.encode())
    return rgb("sheet.png")


def check_tile(pixels, column, expected):
    left, top, width, height = expected.box
    assert max(width, height) > 47, "so that a cell is a pixel"
    box = [left - (100 - width) // 2, top - (100 - height) // 2, 100, 100]
    check_picture(pixels[8:108, 8 + 108 * column : 108 + 108 * column], expected, box)


PROOFS = """rule,outcome,period,dx,dy,onset,proved_at
RLR,unresolved,,,,,
RL,highway,104,-2,2,9976,9977
LR,highway,104,2,2,9976,9977
"""


def test_a_sheet_shows_a_highway_after_its_body():
    pixels = sheet(PROOFS, "--only", "highway")
    periods = -(-3 * max(Ants("RL", 9976).box[2:]) // 8)
    for column, rule in enumerate(["RL", "LR"]):
        check_tile(pixels, column, Ants(rule, 9976 + 104 * periods))
    assert not numpy.array_equal(pixels[108:, 8:108], pixels[108:, 116:216]), "the captions"
    assert numpy.array_equal(pixels, sheet(PROOFS, "--rows", "2..9", "--threads", 1))


def test_a_sheet_takes_steps_seeds_and_a_probes_last_row():
    check_tile(sheet(PROOFS, "--steps", 11000, "--rows", 2), 0, Ants("RL", 11000))
    rows = "rule,bg_seed,patch,k,t,area\nRLR,7,25,9,512,1\nRLR,7,25,10,1024,2\n"
    pixels = sheet(rows)
    assert pixels.shape[1] == 116
    check_tile(pixels, 0, Ants("RLR", 1024, seed=7, patch=25))


def test_a_long_rule_stays_under_its_tile():
    pixels = sheet(f"{SPIRAL}\n{'RL' * 64}\n", "--steps", 100)
    assert (pixels[:, 108:116] == pixels[0, 0]).all()
    assert (pixels[:, 216:] == pixels[0, 0]).all()
    assert (pixels[108:] != pixels[0, 0]).any()


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("RL\n" * 1025, "--steps 2^60", "at most 1024 pictures, not 1025"),
        ("RL\n" * 20, "--steps 2^60 --tile 4096", "too large"),
        (PROOFS, "--only cycle", "nothing to draw"),
        (PROOFS.replace("104", "-4"), "", "line 3: period"),
        ("RRLL\nRL\n", "--steps 1e7 --max-memory 2M --tile 64 --turn-noise 1", "line 2, RL: "),
    ],
    ids=["rows", "pixels", "none", "malformed", "memory"],
)
def test_a_refused_sheet_leaves_no_file(text, options, words):
    assert words in refusal(
        "ants", "sheet", "-", "-o", "a.png", *options.split(), stdin=text.encode()
    )
    assert not list(Path().iterdir())
