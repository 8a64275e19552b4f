"""The same cells as bgolly, in the same places."""

import base64
import gzip
import random
import re
from dataclasses import dataclass
from pathlib import Path

import golly
import pytest
from program import PATTERNS, summary

pytestmark = golly.needs_bgolly

RULE = r"[BS]\d[-\w]*[/_][BS][-\w]*|\d*/\d*/\d+|LifeHistory"
HEADER = re.compile(rf"^x = (\d+), y = (\d+), rule = ({RULE})(:\S+)?[ \t]*$", re.M)
LARGEST_SIDE = 700


@dataclass
class Sample:
    path: Path
    text: str
    header: re.Match

    @property
    def many_states(self):
        return self.header[3].count("/") == 2

    @property
    def snug_size(self):
        """The least world that holds the header's box where the file puts it."""
        sides = int(self.header[1]), int(self.header[2])
        found = re.match(r"#CXRLE Pos=(-?\d+),(-?\d+)", self.text)
        if not found:
            return sides
        starts = zip(map(int, found.groups()), sides, strict=True)
        return tuple(2 * max(-start, start + side) for start, side in starts)


def rle_samples():
    for path in sorted(golly.COLLECTION.rglob("*.rle*")):
        if path.name.endswith((".rle", ".rle.gz")):
            zipped = path.read_bytes().startswith(b"\x1f\x8b")  # not all named .gz are
            opener = gzip.open if zipped else open
            with opener(path, "rt", encoding="latin-1") as file:
                text = file.read()
            if header := HEADER.search(text):
                yield Sample(path, text, header)


SAMPLES = list(rle_samples())
MARKED = [s for s in SAMPLES if s.header[3] == "LifeHistory" and s.header[4]]
PLAIN = [s for s in SAMPLES if s.header[3] != "LifeHistory"]
BOUNDED = [s for s in PLAIN if s.header[4] and not re.search(r"[A-Z,]0", s.header[4])]
UNBOUNDED = [s for s in PLAIN if not s.header[4] and max(s.snug_size) <= LARGEST_SIDE]
MCELL = [
    path
    for path in sorted(golly.COLLECTION.glob("Generations/*.mcl"))
    if b"#BOARD" in path.read_bytes()
]


def assert_same(expected, *arguments):
    found = summary(*arguments, "-o", "ours.rle")
    assert (found["rule"], found["generation"]) == (expected.rule, expected.generation)
    assert found["population"] == len(expected.cells)
    assert not golly.rle_cells(Path("ours.rle").read_text()) ^ expected.cells


@pytest.mark.skipif(not golly.COLLECTION.is_dir(), reason="Golly's patterns are not installed")
def test_the_collection_is_found():
    assert len(BOUNDED) >= 4
    assert len(MARKED) >= 5
    assert len(MCELL) >= 15
    assert len(UNBOUNDED) >= 70


@pytest.mark.parametrize("generations", [1, 211])
@pytest.mark.parametrize("sample", BOUNDED, ids=lambda sample: sample.path.name)
def test_bounded_patterns_of_the_collection(sample, generations):
    expected = golly.run(sample.path, generations, sample.many_states)
    for engine in ("auto", "reference") if generations == 1 else ("auto",):
        assert_same(expected, sample.path, "-g", generations, "--engine", engine)


@pytest.mark.parametrize("generations", [0, 61])
@pytest.mark.parametrize("path", MCELL, ids=lambda path: path.name)
def test_mcell_boards_of_the_collection(path, generations):
    assert_same(golly.run(path, generations, many_states=True), path, "-g", generations)


@pytest.mark.parametrize("generations", [0, 61])
@pytest.mark.parametrize("sample", MARKED, ids=lambda sample: sample.path.name)
def test_marked_patterns_of_the_collection_as_life(sample, generations):
    body = sample.text[sample.header.end() :].translate(str.maketrans("ACE.BDF", "ooobbbb"))
    above = sample.text[: sample.header.end()].replace("rule = LifeHistory", "rule = B3/S23")
    Path("unmarked.rle").write_text(above + body, encoding="latin-1")

    expected = golly.run("unmarked.rle", generations)
    assert expected.cells
    for rule in ("Life", f"Life{sample.header[4]}"):
        assert_same(expected, sample.path, "--rule", rule, "-g", generations)


# test_golly_collection.py runs them all on the plane.
@pytest.mark.parametrize("sample", UNBOUNDED[::4], ids=lambda sample: sample.path.name)
def test_unbounded_patterns_of_the_collection_in_a_snug_world(sample):
    chance = random.Random(sample.path.name)
    width, height = (side + chance.randrange(4) for side in sample.snug_size)
    edges, letter = chance.choice([("dead", "P"), ("wrap", "T")])
    end = sample.header.end(3)
    bounded = f"{sample.text[:end]}:{letter}{width},{height}{sample.text[end:]}"
    Path("bounded.rle").write_text(bounded, encoding="latin-1")

    expected = golly.run("bounded.rle", 37, sample.many_states)
    assert_same(expected, sample.path, "--size", f"{width}x{height}", "--edges", edges, "-g", 37)


HENSEL = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""]


def random_counts(chance, counts, letters):
    text = ""
    for count in counts:
        if chance.random() < (0.7 if letters else 0.42):
            text += str(count)
            if letters and HENSEL[count]:
                some = chance.sample(HENSEL[count], chance.randrange(len(HENSEL[count]) + 1))
                text += chance.choice(["", "-"]) + "".join(some)
    return text


def counted(neighbours, suffix="", letters=False):
    def make(chance, background, states):
        birth = random_counts(chance, range(1, neighbours + 1), letters) or "2"
        survival = random_counts(chance, range(neighbours), letters)
        birth += "0" * (background != "dead")
        if background == "alive" or (background == "dead" and chance.random() < 0.5):
            survival += str(neighbours)
        if states > 2:
            return f"{survival}/{birth}/{states}{suffix}"
        return f"B{birth}/S{survival}{suffix}"

    return make


def mapped(cells):
    def make(chance, background, states):
        table = bytearray(chance.randbytes(2**cells // 8))
        table[0] = table[0] & 0x7F | 0x80 * (background != "dead")
        if background != "dead":
            table[-1] = table[-1] & 0xFE | (background == "alive")
        digits = base64.b64encode(table).decode().rstrip(chance.choice(["", "="]))
        return f"MAP{digits}/{states}" if states > 2 else f"MAP{digits}"

    return make


FAMILIES = {
    "life-like": counted(8),
    "hexagonal": counted(6, "H"),
    "von-neumann": counted(4, "V"),
    "hensel": counted(8, letters=True),
    "map": mapped(9),
    "hexagonal-map": mapped(7),
    "von-neumann-map": mapped(5),
}
TOPOLOGIES = [
    "P{width},{height}",
    "T{width},{height}",
    "T{width}{shift:+},{height}",
    "T{width},{height}{shift:+}",
    "K{width}*,{height}",
    "K{width},{height}*",
    "K{width}*{shift:+},{height}",
    "K{width},{height}*{shift:+}",
    "C{width},{height}",
    "S{width}",
]


def random_topology(chance, form=None, size=None):
    width, height = size or (
        chance.choice([3, 8, 31, 63, 64, 65, 130, 257]),
        chance.choice([3, 8, 17, 40, 65]),
    )
    shift = chance.choice([-1, 1]) * chance.randrange(1, 300)
    return (form or chance.choice(TOPOLOGIES)).format(width=width, height=height, shift=shift)


def assert_same_from_a_soup(chance, rule, generations, many_states=False, in_parts="auto"):
    """Golly goes on from what cellwarp saves part of the way, under the rule as first spelled.

    `in_parts` is the engine of the runs to and from that file.
    """
    soup = ["--rule", rule, "--soup", chance.uniform(0.3, 0.7), "--seed", chance.randrange(1000)]
    saved_at = chance.randrange(generations)
    name = summary(*soup, "-g", saved_at, "--engine", in_parts, "-o", "saved.rle")["rule"]
    respelled = Path("saved.rle").read_text().replace(f"rule = {name}\n", f"rule = {rule}\n")
    assert rule in respelled
    Path("respelled.rle").write_text(respelled)

    expected = golly.run("respelled.rle", generations - saved_at, many_states)
    if name != rule:
        assert golly.run("saved.rle", generations - saved_at, many_states) == expected
    assert_same(expected, *soup, "-g", generations)
    assert_same(expected, "respelled.rle", "-g", generations - saved_at, "--engine", in_parts)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("background", ["dead", "alive", "strobing"])
@pytest.mark.parametrize("family", FAMILIES)
def test_two_state_soups(family, background, seed):
    chance = random.Random(f"{family} {background} {seed}")
    topology = random_topology(chance, TOPOLOGIES[seed] if seed < 2 else None)
    rule = FAMILIES[family](chance, background, 2)
    assert_same_from_a_soup(chance, f"{rule}:{topology}", chance.randrange(1, 70))


@pytest.mark.parametrize("states", [3, 4, 5, 26, 256])
@pytest.mark.parametrize("family", FAMILIES)
def test_generations_soups(family, states):
    chance = random.Random(f"{family} {states}")
    rule = f"{FAMILIES[family](chance, 'dead', states)}:{random_topology(chance)}"
    assert_same_from_a_soup(chance, rule, chance.randrange(1, states + 30), many_states=True)


@pytest.mark.parametrize("number", [2, 22, 30, 90, 110, 184, 254])
def test_wolfram_soups(number):
    chance = random.Random(number)
    assert_same_from_a_soup(chance, f"W{number}:{random_topology(chance)}", 2)


@pytest.mark.parametrize(
    "size", [(1, 1), (1, 4), (2, 1), (2, 2), (3, 2), (4, 6), (7, 5), (66, 33)], ids=str
)
@pytest.mark.parametrize("form", TOPOLOGIES)
def test_every_edge_and_corner(form, size):
    """A random MAP tells every neighbour from every other, so no wrong join can hide."""
    chance = random.Random(f"{form} {size}")
    rule = FAMILIES["map"](chance, "dead", 2)
    world = f"{rule}:{random_topology(chance, form, size)}"
    assert_same_from_a_soup(chance, world, 5, in_parts="reference")  # a MAP is slow to compile


@pytest.mark.parametrize("form", TOPOLOGIES)
def test_life_in_every_topology(form):
    chance = random.Random(form)
    assert_same_from_a_soup(chance, f"B3/S23:{random_topology(chance, form, (70, 42))}", 150)


@pytest.mark.parametrize("header", ["4, y = 3", "9, y = 6", "0, y = 3", "22, y = 3", "4, y = 15"])
@pytest.mark.parametrize("first_line", ["", "#CXRLE Pos=-7,2\n", "#C\n#P 3 3\n"])
def test_placement(first_line, header):
    Path("placed.rle").write_text(f"{first_line}x = {header}, rule = B3/S23:P21,14\nbo$2bo$4o!\n")
    assert_same(golly.run("placed.rle", 0), "placed.rle")


def test_a_picture_with_counts():
    path = PATTERNS / "reported/dblife_counts.l"
    assert_same(golly.run(path, 4), path, "-g", 4)


def test_golly_goes_on_from_a_gzip_file():
    soup = ["--rule", "HighLife:T50,41", "--soup", 0.4]
    summary(*soup, "-g", 30, "-o", "saved.rle.gz")
    assert_same(golly.run("saved.rle.gz", 15), *soup, "-g", 45)
