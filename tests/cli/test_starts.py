"""Shapes, noise and regions on the command line. Expected cells are compared by their hash."""

import math
import struct
import zlib
from itertools import accumulate, product
from pathlib import Path

import pytest
from program import GUN, refusal, state

PRIME = 2**61 - 1
BASES = (0x0D413CCCFE779921, 0x176CF5D0B09954E7, 0x078DDE6E5FD29F0A)
MASK = ["##....", "#.####", "#....#", "###..#"]
MASK_CELLS = [(x - 3, y - 2) for y, x in product(range(4), range(6)) if MASK[y][x] == "#"]


def hash_of(cells):
    terms = (math.prod(pow(BASES[i], at, PRIME) for i, at in enumerate(cell)) for cell in cells)
    return f"{sum(terms) % PRIME:016x}"


def solid(shape, size, *more, **settings):
    return state("--soup", 1, "--size", size, "--shape", shape, *more, **settings)


def chunk(name, body):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def png(rows, colour_type, bits, inside, outside, extra=b"", size=None, interlaced=False):
    """`inside` and `outside` are a pixel's samples."""
    lines = b""
    for row in rows:
        samples = [sample for dot in row for sample in (inside if dot == "#" else outside)]
        digits = "".join(f"{sample:0{bits}b}" for sample in samples)
        digits += "0" * (-len(digits) % 8)
        lines += b"\0" + int(digits, 2).to_bytes(len(digits) // 8, "big")
    header = struct.pack(
        ">IIBB2xB", *(size or (len(rows[0]), len(rows))), bits, colour_type, interlaced
    )
    pixels = chunk(b"IDAT", zlib.compress(lines))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + extra + pixels + chunk(b"IEND", b"")


def black_on_white(rows, **settings):
    return png(rows, 0, 8, [0], [255], **settings)


PALETTE = chunk(b"PLTE", bytes([250, 240, 200, 0, 0, 90]))
PICTURES = {
    "1-bit grey": (0, 1, [0], [1]),
    "grey": (0, 8, [120], [135]),
    "16-bit grey": (0, 16, [120 * 257], [135 * 257]),
    "colour": (2, 8, [200, 0, 0], [255, 255, 0]),
    "16-bit colour": (2, 16, [0, 0, 65535], [65535] * 3),
    "palette": (3, 2, [1], [0], PALETTE),
    "light on a clear palette entry": (3, 8, [0], [1], PALETTE + chunk(b"tRNS", b"\xff\0")),
    "white on clear": (4, 8, [255, 255], [255, 0]),
    "black on clear": (6, 8, [0, 0, 0, 255], [0, 0, 0, 0]),
    "opaque with an alpha channel": (6, 8, [0, 0, 0, 255], [255] * 4),
}


@pytest.mark.parametrize("kind", PICTURES)
def test_every_kind_of_png_gives_the_same_shape(kind):
    Path("a mask.png").write_bytes(png(MASK, *PICTURES[kind]))
    assert solid("image:a mask.png", "40x30")["hash"] == hash_of(MASK_CELLS)


@pytest.mark.parametrize("bits", [8, 16])
def test_an_interlaced_png_gives_the_same_shape(bits):
    adam7 = ["0088", "4088", "0448", "2044", "0224", "1022", "0112"]  # x, y, and their steps
    passes = [map(int, digits) for digits in adam7]
    rows = [row[x::across] for x, y, across, down in passes for row in MASK[y::down]]
    picture = png(rows, 0, bits, [0], [2**bits - 1], size=(6, 4), interlaced=True)
    assert solid("image:-", "40x30", stdin=picture)["hash"] == hash_of(MASK_CELLS)


@pytest.mark.parametrize("size", ["6x4", "6x50", "50x4"])
def test_a_large_picture_shrinks_to_fit(size):
    large = ["".join(dot * 7 for dot in row) for row in MASK for _ in range(7)]
    assert solid("image:-", size, stdin=black_on_white(large))["hash"] == hash_of(MASK_CELLS)


def test_a_picture_in_3d():
    found = solid("image:-", "9x9x9", "--rule", "4555", stdin=black_on_white(MASK))
    assert found["hash"] == hash_of((*cell, z) for cell in MASK_CELLS for z in range(-2, 2))


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (None, "No such file"),
        (b"", "ends too soon"),
        (b"<html>Not found</html>", "cannot be read as a PNG"),
        (black_on_white(MASK)[:-25], "ends too soon"),
        (black_on_white(MASK, size=(6, 9)), "cannot be read as a PNG"),
        (black_on_white(MASK, size=(900000, 900000)), "900000x900000 is too large"),
        (black_on_white(MASK, size=(8000, 8000)), "cap is 16 MiB"),
        (black_on_white(["..."]), "dark part, and it has none"),
    ],
    ids=range(8),
)
def test_bad_pictures(content, says):
    if content is not None:
        Path("mask.png").write_bytes(content)
    options = "--size 8x8 --soup 1 --shape image:mask.png --max-memory 16M"
    message = refusal("run", *options.split())
    assert message.startswith("cellwarp: mask.png: ")
    assert says in message


def test_shapes_are_spelt_as_people_type_them():
    assert solid("ALL", "8x6")["population"] == 48
    assert solid("Rect:2^2X1e1", "64x64")["bbox"] == [-2, -5, 4, 10]
    assert solid("rect:4x3x2", "9x9x9", "--rule", "4555")["bbox"] == [-2, -1, -1, 4, 3, 2]
    assert solid("circle:1", "64x64")["population"] == 5
    assert solid("circle", "64x9")["bbox"] == [-4, -4, 9, 9]
    assert solid("text::", "1x5")["hash"] == hash_of([(0, -2), (0, 2)])


def test_the_seed_chooses_the_places():
    found = [solid("rect:2x2", "999x999", "--scatter", 5, "--seed", seed) for seed in (1, 1, 2)]
    assert found[0] == found[1] != found[2]
    assert found[0]["population"] == 20


def philox(counter, key):
    a, b, c, d = (word % 2**32 for word in counter)
    low, high = (word % 2**32 for word in key)
    for _ in range(10):
        first, second = divmod(0xD2511F53 * a, 2**32), divmod(0xCD9E8D57 * c, 2**32)
        a, b, c, d = second[0] ^ b ^ low, second[1], first[0] ^ d ^ high, first[1]
        low, high = (low + 0x9E3779B9) % 2**32, (high + 0xBB67AE85) % 2**32
    return [a, b, c, d]


def documented_flips(chance, seed, generation, reach, z):
    """The noise of docs/soups.md, for x and y from -reach to reach - 1."""
    per_cell = -math.log1p(-chance)
    area = max(2**n for n in range(15) if n == 0 or per_cell * 2**n <= 4)
    mean = per_cell * area
    chances = accumulate(math.exp(-mean) * mean**k / math.factorial(k) for k in range(22))
    if chance > 0.75:
        area, chances = 1, [1 - chance]
    limits = [round(no_more * 2**32) for no_more in chances]
    width = min(area, 1024)
    height = area // width
    key = (seed ^ 0x9E3779B9, seed >> 32 ^ z)
    flips = set()
    for i, j in product(*(range(-reach // n, (reach - 1) // n + 1) for n in (width, height))):
        counters = ((i, j, generation, 4 * (generation >> 32) + n) for n in range(3))
        first, *words = (word for counter in counters for word in philox(counter, key))
        places = [half for word in words for half in (word % 2**16, word >> 16)]
        for place in places[: sum(first >= limit for limit in limits)]:
            flips.add((i * width + place % width, j * height + place // width % height, z))
    return {cell for cell in flips if -reach <= min(cell[:2]) and max(cell[:2]) < reach}


@pytest.mark.parametrize(("chance", "reach"), [(1e-4, 400), (0.002, 90), (0.3, 20), (0.9, 9)])
def test_noise_is_as_documented(chance, reach):
    seed, generation = 0x123456789ABCDEF, 2**40 + 5
    options = ["--noise", chance, "--seed", seed, "-g", 1]
    empty = f"#CXRLE Pos=0,0 Gen={generation}\nx = 0, y = 0, rule = B/S:P{2 * reach}\n!".encode()
    flat = documented_flips(chance, seed, generation, reach, 0)
    assert flat
    assert state("-", *options, stdin=empty)["hash"] == hash_of(flat)
    deep = [cell for z in (-1, 0, 1) for cell in documented_flips(chance, seed, 0, reach, z)]
    size = f"{2 * reach}x{2 * reach}x3"
    assert state("--rule", "4555", "--size", size, *options)["hash"] == hash_of(deep)


def test_a_noisy_run_goes_on_from_its_file():
    noise = ["--noise", 0.01, "--seed", 3, "--region", "0,0,20,20 rule=Maze noise=0.1"]
    state(GUN, "--size", "64x64", *noise, "-g", 7, "-o", "half.rle")
    assert state("half.rle", *noise, "-g", 8) == state(GUN, "--size", "64x64", *noise, "-g", 15)


def test_a_region_over_everything_is_the_world():
    run = ["--size", "70x50", "-g", 20]
    whole = state(*run, "--rule", "HighLife", "--soup", 0.3, "--noise", 0.01)["hash"]
    for region in (
        "-35,-25,70,50 rule=HighLife noise=0.01 soup=0.3",
        " -1e3, -1e3, 2^40, +2^40  SOUP=.3\tNoise=1e-2 rule=b36s23 ",
    ):
        assert state(*run, "--region", "0,0,9,9 rule=Maze", "--region", region)["hash"] == whole


def test_a_regions_soup_joins_a_file():
    found = state(GUN, "--size", "64x64", "--region", "-32,20,10,10 soup=1")
    assert found["population"] == 36 + 100


@pytest.mark.parametrize(
    ("region", "status", "says"),
    [
        ("", 2, "must start with X,Y,W,H"),
        ("1,2,3", 2, "must start with X,Y,W,H"),
        ("1,2,3,4,5", 2, "must start with X,Y,W,H"),
        ("1,2,0,4", 2, "at least 1"),
        ("1,2,3,4 speed=2", 2, "only rule=R, noise=P and soup=D"),
        ("1,2,3,4 rule=", 2, "only rule=R, noise=P and soup=D"),
        ("1,2,3,4 noise=2", 2, "noise must be"),
        ("1,2,3,4 soup=-1", 2, "soup must be"),
        ("1,2,3,4 soup=0 soup=1", 2, "twice"),
        ("1,2,3,4 rule=" + "B" * 300, 1, "region 1: unknown rule"),
        ("32,0,3,4", 1, "region 1: it lies outside the world, which has x from -32 to 31"),
        ("1,2,3,4 rule=B9", 1, "region 1: "),
        ("1,2,3,4 rule=/2/3", 1, "has 3 states"),
    ],
)
def test_bad_regions(region, status, says):
    assert says in refusal("run", "--size", "64x64", "--region", region, status=status)


def test_the_most_regions():
    regions = [f"--region={x},0,1,1 soup=1" for x in range(65)]
    assert state("--size", "200x2", *regions[:64])["population"] == 64
    assert "at most 64" in refusal("run", "--size", "200x2", *regions, status=2)
