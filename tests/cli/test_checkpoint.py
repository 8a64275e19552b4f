"""run --checkpoint: however a run is stopped, it goes on to the bytes of one that never was."""

import contextlib
import os
import random
import resource
import shlex
import shutil
import signal
import struct
import subprocess
import time
import zlib
from pathlib import Path

import pytest
from program import GUN, PATIENCE, ROOT, cellwarp, command, refusal, state

FILE = Path("run.ckpt")
KEEP = ["--checkpoint", FILE]
FIXTURES = ROOT / "tests/data/checkpoints"
SOUP = "--size 70x50 --soup 0.4 --seed 3"
REGION = "--region '0,-9,20,30 rule=HighLife noise=0.01 soup=0.7'"
GROWING = "--rule B34/S34 --soup 0.5 --shape rect:40x40"  # it never settles, so HashLife toils
ENGINES = [
    f"--size 301x203 --edges wrap --soup 0.4 --noise 1e-4 {REGION} --threads 2",
    "--rule B013/S23:K130*,67 --soup 0.3",
    "--rule 345/2/4 --size 65x33 --soup 0.4 --engine reference",
    "--rule 3D4,5/5 --size 33x18x11 --edges wrap --soup 0.2 --noise 0.01",
    "--rule 3D4,5/5 --size 9x8x7 --soup 0.2 --noise 0.01 --engine reference",
    f"{GROWING} --engine hashlife",
    f"{GROWING} --engine sparse",
    f"{GROWING} --engine dense",
    "--rule B013/S23 --soup 0.5 --shape rect:20x20 --engine reference",
    GROWING,
]


def words(text):
    return [*shlex.split(text), "--device", "cpu"]


def taken():
    """The generations in the checkpoint, read as docs/checkpoints.md lays it out."""
    if not FILE.exists():
        return 0
    content = FILE.read_bytes()
    assert content[:12] == b"\x89CWCKPT\n\1\0\0\0"
    assert struct.unpack("<QI", content[-12:]) == (len(content), zlib.crc32(content[:-4]))
    at = 16 + struct.unpack_from("<I", content, 12)[0]
    return int(content[at + 4 :][: struct.unpack_from("<I", content, at)[0]])


@contextlib.contextmanager
def endless(run, *more):
    arguments = command("run", *run, *KEEP, "-g", "1e15", *more)
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(process, has_happened):
    deadline = time.monotonic() + PATIENCE
    while not has_happened():
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.002)


def assert_ends_uninterrupted(run, generations):
    shutil.copy(FILE, "copy.ckpt")
    name = "rle3" if "3D4,5/5" in run else "mc"
    resumed = state(*run, "-g", generations, "--checkpoint", "copy.ckpt", "-o", f"resumed.{name}")
    assert resumed == state(*run, "-g", generations, "-o", f"whole.{name}")
    assert Path(f"resumed.{name}").read_bytes() == Path(f"whole.{name}").read_bytes()


@pytest.mark.parametrize("text", ENGINES)
def test_a_killed_run_ends_in_the_uninterrupted_bytes(text):
    run, chance = words(text), random.Random(text)
    for kill in range(5):
        before = taken()
        with endless(run, "--checkpoint-every", 0) as process:
            if kill % 2 == 0:  # the others may strike while it resumes
                wait_for(process, lambda before=before: taken() > before)
            time.sleep(chance.uniform(0, 0.012))
        assert process.returncode == -signal.SIGKILL
        assert taken() >= before
        assert_ends_uninterrupted(run, taken() + chance.randrange(20))
        assert {path.name for path in Path().glob(".*")} <= {".run.ckpt.draft"}
    state(*run, *KEEP, "-g", taken())
    assert not list(Path().glob(".*"))


def cpu_ticks(process):
    return int(Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11])


@pytest.mark.parametrize("text", [ENGINES[0], ENGINES[3], ENGINES[5]])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves(text, number):
    run = words(text)
    with endless(run, "--checkpoint-every", 1e6) as process:
        wait_for(process, Path(".run.ckpt.draft").exists)
        ticks = cpu_ticks(process)
        wait_for(process, lambda: cpu_ticks(process) > ticks + 8)
        process.send_signal(number)
        assert process.wait(PATIENCE) == 128 + number
        assert process.stderr.read() == "cellwarp: interrupted\n"
    assert os.listdir() == [FILE.name]
    assert taken() > 0
    assert_ends_uninterrupted(run, taken() + 1)


@pytest.mark.parametrize(
    ("run", "engines"),
    [
        (f"{SOUP} --noise 0.01 {REGION}", ["dense", "reference", "auto"]),
        (
            "--rule B013/S23 --soup .5 --shape rect:9x9",
            ["sparse", "hashlife", "streamlife", "dense", "reference"],
        ),
        ("--soup 0 --shape rect:9x9", ["sparse", "hashlife"]),
        ("--rule 345/2/5 --soup 0.5 --shape circle:20", ["hashlife", "auto", "sparse"]),
    ],
)
def test_engines_and_threads_take_turns(run, engines):
    for turn, engine in enumerate(engines, 1):
        found = state(*words(run), *KEEP, "-g", 7 * turn, "--engine", engine, "--threads", turn)
    assert found == state(*words(run), "-g", 7 * len(engines))


def test_a_start_file_counts_by_its_cells_and_generation():
    state(GUN, "-g", 11, "-o", "start.rle")
    state("start.rle", "-o", "start.mc")
    state("start.rle", *KEEP, "-g", 20)
    assert state("start.mc", *KEEP, "-g", 50, "-o", "a.png") == state(GUN, "-g", 61, "-o", "b.png")
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes()
    assert "resumed     after 50 " in cellwarp("run", "start.mc", *KEEP, "-g", 50).stdout
    assert '"start pattern: ' in refusal("run", GUN, *KEEP, "-g", 50)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("--rule HighLife", '"rule: B3/S23", not "rule: B36/S23"'),
        ("--size 50x70", '"size: 70x50", not "size: 50x70"'),
        ("--edges wrap", '"edges: dead", not "edges: wrap"'),
        ("--soup 0.41", '"soup: 0.4", not "soup: 0.41"'),
        ("--seed 4", '"seed: 3", not "seed: 4"'),
        ("--shape rect:9x9", '"shape: all", not "shape: rect:9x9"'),
        ("--scatter 2", '"scatter: 0", not "scatter: 2"'),
        ("--noise 1e-5", '"noise: 0", not "noise: 1e-05"'),
        (REGION, '"regions: 0", not "regions: 1"'),
        ("-g 9", "already taken 10 generations, more than the 9 asked for"),
    ],
)
def test_a_different_run_is_refused(change, message):
    run = [*words(SOUP), *KEEP, "-g", 10]
    state(*run)
    before = FILE.read_bytes()
    assert message in refusal("run", *run, *shlex.split(change))
    assert (os.listdir(), FILE.read_bytes()) == ([FILE.name], before)


def test_an_image_counts_by_its_bytes():
    state(GUN, "-o", "shape.png")
    run = [*words(SOUP), *KEEP, "--shape"]
    state(*run, "image:shape.png")
    os.rename("shape.png", "moved.png")
    state(*run, "image:moved.png", "-g", 1)
    state(GUN, "-g", 1, "-o", "moved.png")
    assert '"shape: image' in refusal("run", *run, "image:moved.png", "-g", 1)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("--stats run.ckpt", "a file of their own"),
        ("--until-stable", "--until-stable needs earlier generations"),
        ("-o a.png --palette activity", "--palette activity needs earlier generations"),
        ("-o ./run.ckpt", "a file of their own"),
        ("--checkpoint-every -1", "a number of seconds"),
    ],
)
def test_what_cannot_resume_is_refused_before_any_work(more, message):
    assert message in refusal("run", *words(SOUP), *KEEP, *more.split(), status=2)
    assert not os.listdir()


def test_a_bad_file_is_refused_before_the_world_is_made():
    vast = ["run", "--size", "2e9x2e9", "--soup", 0.5, "--checkpoint"]
    state(GUN, *KEEP)
    for content, message in [(FILE.read_bytes()[:-1], "damaged"), (b"notes", "not a checkpoint")]:
        FILE.write_bytes(content)
        assert message in refusal(*vast, FILE)
        assert (os.listdir(), FILE.read_bytes()) == ([FILE.name], content)
    assert "ordinary file" in refusal(*vast, "-")
    assert "cannot write missing/run.ckpt" in refusal(*vast, "missing/run.ckpt")


@pytest.mark.parametrize("room", [100, 9000])
def test_a_full_disk_keeps_the_previous_checkpoint(room):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    run = words("--size 512x256 --soup 0.4")
    state(*run, *KEEP, "-g", 5)
    before = FILE.read_bytes()
    assert "cannot write run.ckpt" in refusal("run", *run, *KEEP, "-g", 9, preexec_fn=fill_disk)
    assert (os.listdir(), FILE.read_bytes()) == ([FILE.name], before)
    assert_ends_uninterrupted(run, 9)


VERSION_1 = {
    "regions": (f"{SOUP} --edges wrap --noise 0.001 {REGION}", 25),
    "generations": ("--rule 345/2/5 --size 70x20 --soup 0.4 --shape text:Hi", 25),
    "3d": ("--rule 3D4,5/5 --size 12x10x8 --soup 0.3 --shape circle --noise 0.01", 25),
    "plane": ("xq4_153 --engine hashlife", 2**70 + 1),
}


@pytest.mark.parametrize("name", VERSION_1)
def test_version_1_files_still_resume(name):
    """These files are never made again: every release must open them."""
    text, generations = VERSION_1[name]
    shutil.copyfile(FIXTURES / f"v1-{name}.ckpt", FILE)
    assert taken() == generations
    assert_ends_uninterrupted(words(text), generations + 10)


@pytest.mark.parametrize("option", ["--checkpoint", "-o"])
def test_a_link_to_a_new_file_stays_a_link(option):
    for folder in ("home", "scratch"):
        Path(folder).mkdir()
    Path("home/a.rle").symlink_to("b.rle")
    Path("home/b.rle").symlink_to("../scratch/c.rle")
    state("--size", "9x9", "--soup", 0.5, "-g", 1, option, "home/a.rle")
    assert all(path.is_symlink() for path in Path("home").iterdir())
    assert [path.name for path in Path("scratch").iterdir()] == ["c.rle"]
