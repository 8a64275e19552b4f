"""What the release stored, in which the parts of a split draw the same soups."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest
from datasets import contents, without_card, write
from mpi import mpirun, needs_mpi
from program import ROOT, cellwarp, refusal

STORED = ROOT / "tests/data/dataset-v1-more"
PART = "--random-rules --split --part test"
TEST = f"--count 6 --size 5x4 {PART} --soup 0.2..0.7 --shard-size 3"


def version_of(folder):
    return json.loads(Path(folder, "manifest.json").read_text())["format_version"]


@pytest.mark.parametrize("name", ["test", "arc", "one-row"])
def test_version_1_is_verified_and_made_again(name):
    assert cellwarp("dataset", "--verify", STORED / name).returncode == 0
    write("again", f"--from {STORED / name}")
    assert contents("again") == contents(STORED / name)


def test_version_1_parts_are_joined_and_made_again():
    write("joined", f"--join {STORED}/part-0 {STORED}/part-1")
    assert contents("joined") == contents(STORED / "test")
    write("again", f"--from {STORED}/part-0 --shard 1/2")
    assert contents("again") == contents(STORED / "part-1")
    write("new", f"{TEST} --shard 1/2")
    assert "format_version" in refusal("dataset", "--join", STORED / "part-0", "new", "-o", "no")


def test_an_unfinished_version_1_dataset_resumes():
    shutil.copytree(STORED / "unfinished", "out")
    arguments = f"--count 4 --size 16x16 --every 3e5 {PART} --shard-size 1"
    assert "--resume" in refusal("dataset", "-o", "out", *arguments.split())
    write("out", f"{arguments} --resume")
    # That of the release, when it went on. The manifest has every file's checksum.
    assert hashlib.sha256(contents("out")["manifest.json"]).hexdigest()[:16] == "af209f782e3eb2fb"


def test_a_finished_version_1_dataset_is_replaced_only_when_asked():
    shutil.copytree(STORED / "test", "out")
    write("out", f"{TEST} --resume")
    assert contents("out") == contents(STORED / "test")
    write("out", f"{TEST} --resume --overwrite")
    assert version_of("out") == 2


def test_version_2_is_made_again():
    write("again", f"--from {ROOT}/tests/data/dataset-v2")
    write("new", TEST)
    assert contents("again") == without_card("new") == contents(ROOT / "tests/data/dataset-v2")
    assert version_of("new") == 2


@needs_mpi
@pytest.mark.parametrize("stored", [STORED / "test", STORED.with_name("dataset-v2")])
def test_ranks_keep_the_version(stored):
    assert mpirun(2, "dataset", "--from", stored, "-o", "again").returncode == 0
    assert contents("again") == contents(stored)
