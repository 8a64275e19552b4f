"""--resume and --shard always end in the bytes of one plain run."""

import json
import os
import random
import subprocess
import time
from pathlib import Path

import pytest
from datasets import checked_fates, contents, write
from program import PATIENCE, ROOT, cellwarp, command, refusal

KILLS = 10 if os.environ.get("CELLWARP_TEST_QUICK") else 50
JOBS = b"RL\nRLR\nRRLL\nRRLR\nRLLR\n"
SWEEP = "ants sweep 2 9 2e4 256 --threads 1 --lanes 4"
PROBE = "ants probe 12 256"
NPY = "dataset --count 95 --size 32x32 --every 200 --shard-size 10"
TAR = f"{NPY} --format tar --random-rules --split"
ARC = "dataset --format arc --count 40 --size 6x6 --random-rules"


def made(arguments, output):
    done = cellwarp(*arguments.split(), "-o", output, stdin=JOBS)
    assert done.returncode == 0, done.stderr
    return contents(output) if Path(output).is_dir() else Path(output).read_bytes()


@pytest.mark.parametrize("arguments", [SWEEP, NPY, TAR, ARC])
def test_killed_runs_resume(arguments):
    start = time.monotonic()
    whole = made(arguments, "whole.gz")
    seconds, moments = time.monotonic() - start, random.Random(1)
    for kill in range(KILLS):
        output = f"{kill}.gz"
        with subprocess.Popen(command(*arguments.split(), "--resume", "-o", output)) as process:
            time.sleep(moments.random() * seconds)
            process.kill()
            process.wait(PATIENCE)
        assert made(f"{arguments} --resume", output) == whole
    assert not list(Path().glob("*.unfinished"))


def test_torn_rows_are_redone_and_other_runs_refused():
    whole, part = made(PROBE, "whole"), made(f"{PROBE} --shard 0/1", "part")
    waiting = Path("out.unfinished")
    for cut in range(0, len(part), 97):
        waiting.write_bytes(part[:cut])
        assert made(f"{PROBE} --shard 0/1 --resume --threads 1", "out") == part
    assert made("ants join out", "joined") == whole
    waiting.write_bytes(part[:-20])
    again = ["--shard", "0/1", "--resume", "-o", "out"]
    assert "grid: 256" in refusal("ants", "probe", 12, 512, *again, stdin=JOBS)
    assert "jobs: a list of 5" in refusal(*PROBE.split(), *again, stdin=b"RL\n")
    assert waiting.read_bytes() == part[:-20]


def test_statistics_do_not_replace_the_rows():
    done = cellwarp(*SWEEP.split(), "--resume", "-o", "out", "--stats", "./out")
    assert done.returncode == 2
    assert "a file of their own" in done.stderr
    assert not Path("out").exists()


@pytest.mark.parametrize("count", [3, 11])
@pytest.mark.parametrize("arguments", [SWEEP, PROBE, "ants prove 2 4 2e4", NPY, ARC])
def test_parts_join(arguments, count):
    parts = [f"part-{i}" for i in range(count)]
    for i, part in enumerate(parts):
        made(f"{arguments} --shard {i}/{count}", part)
    join = ["ants", "join"] if arguments.startswith("ants") else ["dataset", "--join"]
    assert made(" ".join(join + parts[::-1]), "joined") == made(arguments, "whole")
    assert f"part 0/{count} is missing" in refusal(*join, *parts[1:], "-o", "no")
    assert "same part" in refusal(*join, *parts, parts[0], "-o", "no")
    made(f"{arguments} --shard 0/2", "foreign")
    assert "another run" in refusal(*join, *parts[1:], "foreign", "-o", "no")
    assert not Path("no").exists()


@pytest.mark.parametrize("layout", [{"indent": "\t"}, {"separators": ",:", "sort_keys": True}])
@pytest.mark.parametrize("arguments", [NPY, ARC])
def test_manifests_in_another_layout_join_and_resume(arguments, layout):
    for i in range(2):
        made(f"{arguments} --shard {i}/2", str(i))
        path = Path(f"{i}/manifest.json")
        members = json.loads(path.read_text())
        members["format_version"] = members.pop("format_version")  # a number comes last
        path.write_text(json.dumps(members, **layout))
    assert made("dataset --join 1 0", "joined") == made(arguments, "whole")
    before = contents("1")
    assert made(f"{arguments} --shard 1/2 --resume", "1") == before
    path.write_text(path.read_text()[:-1])
    assert "'}' expected" in refusal("dataset", "--join", 0, 1, "-o", "no")


def test_a_version_1_dataset_is_verified_and_made_again():
    fixture = ROOT / "tests/data/dataset-v1"
    assert cellwarp("dataset", "--verify", fixture).returncode == 0
    assert len(checked_fates(fixture, 1, False)) == 5
    assert cellwarp("dataset", "--from", fixture, "-o", "again").returncode == 0
    assert contents("again") == contents(fixture)


def test_another_dataset_is_not_resumed():
    write("out", "--count 2 --size 5x5")
    before = contents("out")
    other = ["dataset", "-o", "out", "--count", 3, "--size", "5x5", "--resume"]
    assert '"count": 2, not "count": 3' in refusal(*other)
    assert contents("out") == before
