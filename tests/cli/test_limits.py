"""Input past the limits of docs/limits.md is refused, under caps on memory and CPU time."""

import gzip
import os
import random
import resource
import shlex
import struct
import subprocess
import zlib
from pathlib import Path

import pytest
from program import PROGRAM, cellwarp, command, refusal, summary

MIB = 1 << 20
CPU_SECONDS = 30  # a guard, not a timing
# These sanitizers reserve terabytes of addresses.
SANITIZED = any(name in Path(PROGRAM).read_bytes() for name in (b"__asan_init", b"__tsan_init"))


def set_caps():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (192 * MIB, 192 * MIB))


def capped_refusal(*arguments, **settings):
    return refusal(*arguments, preexec_fn=set_caps, **settings)


def write_bomb(name, head, filler, gibibytes=4):
    """The filler, a thousand times smaller, as gzip members that follow each other."""
    member = gzip.compress(filler * (MIB // len(filler)))
    Path(name).write_bytes(gzip.compress(head) + member * 1024 * gibibytes)
    return name


RLE = b"x = 3, y = 3\n"
MACROCELL = b"[M2]\n"
NPY = b"\x93NUMPY\x01\x00\x3c\x00{'descr':'|u1','fortran_order':False,'shape':(1,1)}".ljust(70)
TEXT_LIMIT = "longer than the limit of"
GAP_LIMIT = "without a live cell is longer than the limit of 128 MiB"
REMARK = b"#C " + b"a" * 4000 + b"\n"


@pytest.mark.parametrize(
    "head, filler, cause",
    [
        (b"", b" ", TEXT_LIMIT),
        (b"", b"#C a comment\n", TEXT_LIMIT),
        (b"#C ", b"a", TEXT_LIMIT),
        (b"", b"\0", "binary data"),
        (RLE, b" ", TEXT_LIMIT),
        (RLE, b"1000b", TEXT_LIMIT),
        (RLE + b"3o!", b"\0", TEXT_LIMIT),
        (MACROCELL + b"*$\n", b" ", TEXT_LIMIT),
        (NPY, b"\0", TEXT_LIMIT),
        (MACROCELL + b"*$\n", REMARK, GAP_LIMIT),
        (b"#Life 1.05\n*\n", REMARK, GAP_LIMIT),
        (b"#Life 1.06\n0 0\n", REMARK, GAP_LIMIT),
        (b"#MCell 4.0\n#L A\n", REMARK, GAP_LIMIT),
        (b"#Life 1.05\n", b"#P 0 0\n" + b"*" * 60 + b"\n", "2^24 repeats"),
    ],
    ids=lambda value: repr(value[:16]),
)
def test_pattern_bombs(head, filler, cause):
    assert cause in capped_refusal("run", write_bomb("bomb.gz", head, filler), "--threads", 1)


@pytest.mark.parametrize(
    "head, filler, cause",
    [
        (RLE, b"bo", "memory"),
        (RLE, b"o$", "memory"),
        (b"!Name\n", b".O", "holding its cells"),
        (b"!Name\n", b"O", "a run of the pattern"),
        (b"#MCell 4.0\n", b"#L A.A$\n", "holding its cells"),
        (MACROCELL + b"*$\n", b"4 1 1 1 1\n", "the file's nodes"),
    ],
    ids=lambda value: repr(value[:16]),
)
def test_bombs_of_live_cells(head, filler, cause):
    bomb = write_bomb("bomb.gz", head, filler)
    settings = ("--max-memory", "4M", "--engine", "sparse", "--threads", 1)
    assert cause in capped_refusal("run", bomb, *settings)


@pytest.mark.parametrize(
    "head, filler",
    [
        (b"!Name\nO\n", b".\n"),
        (RLE, b"bo"),
        # The count gives up in the noise, and is taken up again behind it.
        (
            b"!Name\nO" + b"." * MIB + b"\n!" + random.Random(1).randbytes(MIB).hex().encode(),
            b"\n.",
        ),
    ],
    ids=["dots", "cells", "noise first"],
)
def test_a_text_is_counted_ahead_of_the_reader(head, filler):
    """A reader that got 64 MiB into the filler would name the stray bytes there."""
    member = gzip.compress(filler * (MIB // len(filler)))
    stray = gzip.compress(b"\n??\n")
    Path("bomb.gz").write_bytes(gzip.compress(head) + member * 64 + stray + member * 256)
    world = ("--size", "4096x4096", "--threads", 1)
    assert f"{TEXT_LIMIT} 192 MiB" in capped_refusal("run", "bomb.gz", *world)


@pytest.mark.skipif(SANITIZED, reason="counts a long text")
def test_a_valid_text_is_counted_no_further_than_the_limit_of_the_plane():
    """Life 1.06 may have 128 GiB, which zlib would count for minutes.

    tests/unit/test_source.c has the other kinds of text, at a lower limit.
    """
    bomb = write_bomb("bomb.gz", b"#Life 1.06\n", b"0 0\n", 17)
    cause = f"{TEXT_LIMIT} 16512 MiB for a file that zips so well"
    assert cause in capped_refusal("run", bomb, "--threads", 1)


def write_zipped(name, head, filler, mebibytes, tail=b""):
    """Returns how often the filler is in the file."""
    count = MIB // len(filler) + 1
    middle = gzip.compress(filler * count) * mebibytes
    Path(name).write_bytes(gzip.compress(head) + middle + gzip.compress(tail))
    return count * mebibytes


@pytest.mark.skipif(SANITIZED, reason="reads a long text")
def test_a_saved_pattern_may_have_more_text_than_the_cap_has_memory():
    """The longest tokens make the most text from the fewest cells."""
    row = b"%dbo$\n" % 10**17
    rows = write_zipped("far.rle.gz", b"x = 1, y = 1\n", row, 138, b"!")
    assert summary("far.rle.gz", "--max-memory", "8M", "--threads", 1)["population"] == rows


@pytest.mark.skipif(SANITIZED, reason="takes a million blocks")
def test_a_thin_pattern_that_hashlife_holds_under_the_cap():
    Path("rows.rle").write_text("x = 1, y = 1\n" + "65536o64$" * 1025)
    assert summary("rows.rle", "--max-memory", "32M", "--threads", 1)["population"] == 65536 * 1025


@pytest.mark.skipif(SANITIZED, reason="reads a long text")
@pytest.mark.parametrize("row", [b".\n", b"." * 4095 + b"\n"], ids=["narrow", "wide"])
def test_dots_are_no_gap(row):
    """A picture as cellwarp saves it, with over 128 MiB between its two cells."""
    ends = b"O" + row[1:]
    rows = write_zipped("far.cells.gz", b"!CXRLE Pos=0,0 Gen=0\n" + ends, row, 129, ends)
    assert summary("far.cells.gz", "--threads", 1)["bbox"] == [0, 0, 1, rows + 2]


@pytest.mark.skipif(SANITIZED, reason="reads a long text")
def test_a_zipped_text_at_its_limit_and_just_past_it():
    """It is counted in advance. The limit is 128 MiB, and 4 bytes for each cell of the world."""
    row = b"o".ljust(MIB - 1) + b"$"
    head = b"x = 1, y = 129, rule = B3/S23:T512,512\n"
    last = b"o!".rjust(MIB - len(head))
    start = gzip.compress(head) + gzip.compress(row) * 128
    Path("full.gz").write_bytes(start + gzip.compress(last))
    assert summary("full.gz", "--threads", 1)["population"] == 129
    Path("over.gz").write_bytes(start + gzip.compress(last + b"\n"))
    assert f"{TEXT_LIMIT} 129 MiB" in capped_refusal("run", "over.gz", "--threads", 1)


def test_a_pipe_that_is_read_twice():
    with open("zeros", "wb+") as zeros:
        zeros.truncate(256 * MIB + 1)
        done = subprocess.run(
            command("run", "-", "--frames", "a.gif"), stdin=zeros, capture_output=True, text=True
        )
    assert "at most 256 MiB" in done.stderr


@pytest.mark.parametrize(
    "filler, cause",
    [
        (b"\n", "2^21 lines"),
        (b"# no\n", "2^21 lines"),
        (b"R", "16384 bytes"),
        (b"\0", "plain text"),
    ],
)
def test_job_list_bombs(filler, cause):
    jobs = Path(write_bomb("jobs.gz", b"", filler)).read_bytes()
    assert cause in capped_refusal("ants", "sweep", "-", "-", 100, stdin=jobs)


@pytest.mark.skipif(SANITIZED, reason="needs the cap on memory")
def test_endless_jobs():
    jobs = Path(write_bomb("jobs.gz", b"", b"RL\n")).read_bytes()
    assert "list of jobs needs" in capped_refusal("ants", "sweep", "-", "-", 100, stdin=jobs)


@pytest.mark.parametrize(
    "use", ["verify -", "sheet - -o a.png --rows 1..1 --steps 1", "prove - - 1"]
)
def test_repeated_rows_may_zip_well(use):
    head = b"rule,outcome,period,dx,dy,onset,proved_at,remark\n"
    write_zipped("proofs.gz", head, b"RLL,unresolved,,,,,," + b"a" * 16000 + b"\n", 24)
    with open("proofs.gz", "rb") as proofs:
        done = subprocess.run(command("ants", *use.split()), stdin=proofs, capture_output=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("filler", [b" ", b"RL,1\n"])
def test_shard_bombs(filler):
    part = cellwarp("ants", "sweep", 2, 2, 100, "--shard", "0/1").stdout
    head = part[: part.index("\n", part.index("\nrule") + 1) + 1]
    bomb = write_bomb("part.gz", head.encode(), filler)
    assert "limit of 16 MiB" in capped_refusal("ants", "join", bomb, "-o", "all.csv")


def test_a_3d_pattern_under_a_2d_rule_names_the_cause():
    Path("cube.rle3").write_text("3D version=1 size=30 pos=14,14,14\nx=2 y=2 z=2\n2o$2o/2o$bo!")
    assert "is 3D, but B3/S23" in capped_refusal(
        "run", "cube.rle3", "--rule", "Life:T64,64", "--threads", 1
    )


def write_mask(width, height, *chunks, interlaced=False):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, interlaced)
    chunks = b"".join(map(chunk, (header, *chunks, b"IEND")))
    Path("mask.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)
    return ("--soup", 1, "--shape", "image:mask.png", "--threads", 1)


@pytest.mark.parametrize(
    "width, height, cause",
    [
        (8193, 8192, "2^26 pixels"),
        (1000001, 1, "1000000 pixels a side"),
        (2**31 - 1, 2**31 - 1, "1000000 pixels a side"),
    ],
)
def test_huge_masks(width, height, cause):
    assert cause in capped_refusal("run", *write_mask(width, height, b"IDAT" + zlib.compress(b"")))


@pytest.mark.parametrize("width, height", [(8, 8), (1, 1), (9, 1), (1, 9), (3, 4)])
@pytest.mark.parametrize("interlaced", [False, True])
def test_mask_with_endless_pixels(width, height, interlaced):
    """The limit is on zipped bytes, which noise reaches without much unzipping."""
    surplus = bytes(MIB) if (width, interlaced) == (8, False) else random.Random(1).randbytes(1024)
    zipper = zlib.compressobj()
    first, more = (
        zipper.compress(data) + zipper.flush(zlib.Z_FULL_FLUSH) for data in (bytes(MIB), surplus)
    )
    assert "unzips to more" in capped_refusal(
        "run", *write_mask(width, height, b"IDAT" + first + more * 999, interlaced=interlaced)
    )


@pytest.mark.parametrize("interlaced", [False, True])
def test_mask_with_some_pixels_too_many(interlaced):
    mask = write_mask(9, 5, b"IDAT" + zlib.compress(bytes(16 * MIB)), interlaced=interlaced)
    assert summary(*mask)["population"] == 45


def test_mask_with_zipped_text():
    text = b"zTXtComment\0\0" + zlib.compress(bytes(7 * MIB))
    mask = write_mask(8, 8, *[text] * 900, b"IDAT" + zlib.compress(bytes(16)))
    assert summary(*mask, preexec_fn=set_caps)["population"] == 64


DATASET = ("--count", 10, "--size", "8x8", "--shard", "0/1", "--threads", 1)


def test_a_huge_file_in_a_dataset_is_not_read():
    assert cellwarp("dataset", "-o", "part", *DATASET).returncode == 0
    os.truncate("part/frames-00000.npy", 1 << 40)
    assert f"has {1 << 40} bytes" in capped_refusal("dataset", "--verify", "part", "--threads", 1)
    assert "damaged" in capped_refusal("dataset", "--join", "part", "-o", "all", "--threads", 1)
    again = cellwarp("dataset", "-o", "part", *DATASET, "--resume", preexec_fn=set_caps)
    assert again.returncode == 0
    os.truncate("part/manifest.json", 1 << 40)
    assert "manifest.json needs" in capped_refusal("dataset", "--verify", "part")


def test_a_checkpoint_with_a_huge_description():
    run = ("run", "xq4_153", "--checkpoint", "run.ckpt", "--threads", 1)
    assert cellwarp(*run).returncode == 0
    size = 100 * MIB + 1
    body = Path("run.ckpt").read_bytes()[:12] + struct.pack("<I", size) + bytes(size)
    body += struct.pack("<Q", len(body) + 12)
    Path("run.ckpt").write_bytes(body + struct.pack("<I", zlib.crc32(body)))
    assert "damaged" in capped_refusal(*run)


def tree(levels, quarters):
    nodes = (f"{level} " + quarters.format(level - 3) for level in range(4, levels + 1))
    return "\n".join(["[M2]", "********$" * 8, *nodes, ""])


def turmite(states, colours):
    return "{" + ",".join(["{" + ",".join(["{0,2,0}"] * colours) + "}"] * states) + "}"


def parts(count):
    return ",".join(f"part{i}=0.0625" for i in range(count))


CORNER, SOLID = "{0} 0 0 0", "{0} {0} {0} {0}"
SOUP, GLIDER = "run --soup 1 --size 8x8", "run xq4_153"
SWEEP, ONE_SAMPLE = "ants sweep - - 10", "dataset -o samples --count 1"
ARC = f"{ONE_SAMPLE} --format arc"

# The command and its input for a number, the limit of that number, and what the refusal says.
EDGES = [
    (lambda n: ("run -", f"x = 1, y = 1\n{n}b!"), 10**18, "10^18"),
    (lambda n: ("run -", f"#Life 1.06\n{n} 0"), 10**18, "10^18"),
    (lambda n: ("run - -o a.rle", f"#Life 1.06\n{n} 0"), 10**18 - 1, "10^18"),
    (lambda n: ("run -", f"#MCell 4.0\n#L {n}.A"), 2**32, "2^32"),
    (lambda n: ("run -", tree(n, CORNER)), 4096, "1..4096"),
    (lambda n: ("run - -g 1", tree(n, CORNER)), 4095, "2^4094"),
    (lambda n: ("run -", "x = 1, y = 1".ljust(n - 13) + ", rule = Life\no!"), 4095, "4095"),
    (lambda n: ("run -", "a title\n" * n + "x = 1, y = 1\no!"), 200, "not a pattern"),
    (lambda n: (f"run --soup 1 --size 20480x8 --shape text:{'a' * n}", ""), 4096, "4096"),
    (lambda n: (f"{SOUP} --shape rect:1x1 --scatter {n}", ""), 10**6, "1000000"),
    (lambda n: (f"{SOUP} --shape rect:{n}x1", ""), 2 * 10**9, "2000000000"),
    (lambda n: (f"{SOUP} --shape circle:{n}", ""), 2 * 10**9, "2000000000"),
    (lambda n: (f"run --soup 1 --rule Life:T8+{n},8", ""), 2 * 10**9, "2000000000"),
    (lambda n: (f"{GLIDER} -g {'9' * n}", ""), 1000, "1e1000"),
    (lambda n: (SOUP + " --region '0,0,1,1 rule=Maze'" * n, ""), 64, "64 regions"),
    (lambda n: (f"{GLIDER} --threads {n}", ""), 1024, "1024"),
    (lambda n: (f"{SOUP} --rule B3/S23/C{n}", ""), 256, "256"),
    (lambda n: (f"{GLIDER} --view 0,0,{n},1 --scale 1 -o a.png", ""), 65535, "65535"),
    (lambda n: (f"{GLIDER} --view 0,0,1,1 --scale {n} -o a.png", ""), 1024, "1024"),
    (lambda n: (f"{GLIDER} --view {n - 1},0,1,1 --frames a.npy", ""), 2**62, "2^62"),
    (lambda n: ("ants sheet - -o a.png --tile 64 --steps 1", "RL\n" * n), 1024, "1024 pictures"),
    (lambda n: (f"ants sheet - -o a.png --tile {n} --steps 1", "RL"), 4096, "4096"),
    (lambda n: (f"{ONE_SAMPLE} --size 4x4 --every {n}", ""), 2**20, "2^20"),
    (lambda n: (f"{ONE_SAMPLE} --size 4x4 --random-rules --split {parts(n)}", ""), 16, "to 16"),
    (lambda n: (f"{ARC} --size {n}x30", ""), 30, "30x30"),
    (lambda n: (f"{ARC} --size 8x8 --rule B2/S/C{n}", ""), 10, "10 colours"),
    (lambda n: (f"{ARC} --size 8x8 --pairs {n}", ""), 32, "32 training pairs"),
    (lambda n: (SWEEP, "R" + "L" * (n - 1)), 128, "128"),
    (lambda n: (SWEEP, turmite(1, n)), 128, "128 colours"),
    (lambda n: (SWEEP, turmite(n, 1)), 128, "128 states"),
    (lambda n: (SWEEP, turmite(16, n)), 16, "256"),
    (lambda n: (f"ants sweep 2 2 {n} 64", ""), 2**62, "2^62"),
    (lambda n: (f"{SWEEP} {n}", "RL"), 131072, "131072"),
    (lambda n: (f"{SWEEP} --bg-seeds 1 --patch {n}", "RL"), 2**30, "2^30"),
    (lambda n: (f"{SWEEP} --slice {n}", "RL"), 2**30, "2^30"),
    (lambda n: (f"{SWEEP} --shard 0/{n}", "RL"), 100000, "100000"),
    (lambda n: (SWEEP, "RL".ljust(n)), 16384, "16384"),
    (lambda n: (SWEEP, "\n" * (n - 1) + "RL"), 2**21, "2^21"),
]

# Limits that cost too much to reach.
JUST_PAST = [
    ("run -", "x = 1, y = 1\n4294967297o!", "2^32"),
    ("run -", "x = 1, y = 1, rule = B3/S23:T2000000001,8\no!", "2000000000"),
    ("run --soup 1 --rule 3D4/5 --size 1x1x2000000001", "", "2000000000"),
    ("run - -o a.rle", tree(17, SOLID), "2^32 live cells"),
    ("run - --engine sparse", tree(4096, SOLID), "over 10^300 B"),
    ("run - --size 64x64", tree(4096, SOLID), "outside the 64x64 grid"),
    ("run - -o a.cells", "#Life 1.06\n0 0\n65536 65535", "2^32 cells"),
    ("run - -o a.npy", "#Life 1.06\n0 0\n65536 65535", "2^32 cells"),
    (f"{SOUP} -g 2^64", "", "2^64 - 1"),
    (f"{SOUP} --rule R501,C2,S2-3,B3", "", "1..500"),
    (f"{GLIDER} --view 0,0,16385,16384 --scale 1 -o a.png", "", "2^28"),
    (f"{GLIDER} --view 0,0,8193,2 --scale 1 --frames a.mp4", "", "8192"),
    (f"{GLIDER} --view 0,0,65537,65536 --frames a.npy", "", "2^32 cells"),
    ("ants sheet - -o a.png --tile 4096", "RL\n" * 16, "2^28"),
    (f"{ONE_SAMPLE} --size 32769x32768", "", "2^30"),
    ("dataset -o samples --count 100001 --size 4x4 --shard-size 1", "", "100000 shards"),
    ("dataset -o samples --count 20000001 --size 30x30 --format arc", "", "20000000"),
    (f"{SWEEP} --lanes {2**20 + 1}", "RL", "2^20"),
    ("ants probe 63", "RL", "62"),
]


def capped_run(line, text):
    threads = () if "--threads" in line else ("--threads", 1)
    return cellwarp(*shlex.split(line), *threads, stdin=text.encode(), preexec_fn=set_caps)


def assert_refused(line, text, cause):
    done = capped_run(line, text)
    assert done.returncode in (1, 2) and done.stdout == ""
    assert cause in done.stderr.split(', not "')[0]


@pytest.mark.parametrize("use, limit, cause", EDGES)
def test_at_a_limit_and_just_past_it(use, limit, cause):
    assert_refused(*use(limit + 1), cause)
    done = capped_run(*use(limit))
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("line, text, cause", JUST_PAST, ids=lambda text: text[:40])
def test_just_past_a_limit(line, text, cause):
    assert_refused(line, text, cause)
