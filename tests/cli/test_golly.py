"""The same cells as bgolly, in the same places."""

import gzip
import random
import re
from dataclasses import dataclass
from pathlib import Path

import golly
import pytest
from program import summary

pytestmark = golly.needs_bgolly

HEADER = re.compile(r"^x = (\d+), y = (\d+), rule = (B[1-8]*/S[0-8]*)(:\S+)?[ \t]*$", re.M)
LARGEST_SIDE = 700


@dataclass
class Sample:
    path: Path
    text: str
    header: re.Match

    @property
    def generation(self):
        found = re.match(r"#CXRLE .*Gen=(\d+)", self.text)
        return int(found[1]) if found else 0

    @property
    def snug_size(self):
        """The least world that holds the header's box where the file puts it."""
        sides = int(self.header[1]), int(self.header[2])
        found = re.match(r"#CXRLE Pos=(-?\d+),(-?\d+)", self.text)
        if not found:
            return sides
        starts = zip(map(int, found.groups()), sides, strict=True)
        return tuple(2 * max(-start, start + side) for start, side in starts)


def life_like_samples():
    for path in sorted(golly.COLLECTION.rglob("*.rle*")):
        if path.name.endswith((".rle", ".rle.gz")):
            zipped = path.read_bytes().startswith(b"\x1f\x8b")  # not all named .gz are
            opener = gzip.open if zipped else open
            with opener(path, "rt", encoding="latin-1") as file:
                text = file.read()
            if header := HEADER.search(text):
                yield Sample(path, text, header)


SAMPLES = list(life_like_samples())
BOUNDED = [s for s in SAMPLES if re.fullmatch(r":[PT][1-9]\d*,[1-9]\d*", s.header[4] or "")]
UNBOUNDED = [s for s in SAMPLES if not s.header[4] and max(s.snug_size) <= LARGEST_SIDE]


def assert_same(golly_result, *arguments):
    found = summary(*arguments, "-o", "ours.rle")
    rule, cells = golly_result
    assert found["rule"] == rule
    assert found["population"] == len(cells)
    assert not golly.rle_cells(Path("ours.rle").read_text()) ^ cells


@pytest.mark.skipif(not golly.COLLECTION.is_dir(), reason="Golly's patterns are not installed")
def test_the_collection_is_found():
    assert len(BOUNDED) >= 4
    assert len(UNBOUNDED) >= 50


@pytest.mark.parametrize("generations", [0, 1, 211])
@pytest.mark.parametrize("sample", BOUNDED, ids=lambda sample: sample.path.name)
def test_bounded_patterns_of_the_collection(sample, generations):
    expected = golly.run_to(sample.generation + generations, sample.path)
    for engine in ("dense", "reference"):
        assert_same(expected, sample.path, "-g", generations, "--engine", engine)


@pytest.mark.parametrize("sample", UNBOUNDED, ids=lambda sample: sample.path.name)
def test_unbounded_patterns_of_the_collection_in_a_snug_world(sample):
    chance = random.Random(sample.path.name)
    width, height = (side + chance.randrange(4) for side in sample.snug_size)
    edges, letter = chance.choice([("dead", "P"), ("wrap", "T")])
    end = sample.header.end(3)
    bounded = f"{sample.text[:end]}:{letter}{width},{height}{sample.text[end:]}"
    Path("bounded.rle").write_text(bounded, encoding="latin-1")

    expected = golly.run_to(sample.generation + 37, "bounded.rle")
    assert_same(expected, sample.path, "--size", f"{width}x{height}", "--edges", edges, "-g", 37)


def random_rule(chance):
    birth = "".join(count for count in "12345678" if chance.random() < 0.35)
    survival = "".join(count for count in "012345678" if chance.random() < 0.45)
    return f"B{birth}/S{survival}"


@pytest.mark.parametrize("seed", range(48))
def test_random_soups_and_rules(seed):
    chance = random.Random(seed)
    width = chance.choice([1, 2, 3, 31, 63, 64, 65, 130, 257])
    height = chance.choice([1, 2, 3, 17, 40, 65])
    rule = f"{random_rule(chance) if seed % 3 else 'Life'}:{chance.choice('PT')}{width},{height}"
    soup = ["--rule", rule, "--soup", chance.uniform(0.2, 0.6), "--seed", seed]
    generations = chance.randrange(1, 70)

    summary(*soup, "-o", "soup.rle")
    assert_same(golly.run_to(generations, "soup.rle"), *soup, "-g", generations)


@pytest.mark.parametrize("header", ["4, y = 3", "9, y = 6", "0, y = 3", "22, y = 3", "4, y = 15"])
@pytest.mark.parametrize(
    "first_line", ["", "#CXRLE Pos=-7,2\n", "#C\n#CXRLE Pos=-7,2\n", "#C\n#P 3 3\n"]
)
def test_placement(first_line, header):
    Path("placed.rle").write_text(f"{first_line}x = {header}, rule = B3/S23:P21,14\nbo$2bo$4o!\n")
    assert_same(golly.run_to(0, "placed.rle"), "placed.rle")


def test_golly_goes_on_from_a_saved_generation():
    soup = ["--rule", "HighLife:T50,41", "--soup", 0.4]
    summary(*soup, "-g", 30, "-o", "saved.rle.gz")
    assert_same(golly.run_to(45, "saved.rle.gz"), *soup, "-g", 45)
