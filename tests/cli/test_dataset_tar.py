"""WebDataset shards, and the card that every folder gets."""

import io
import json
import tarfile
from pathlib import Path

import numpy as np
import pytest
from datasets import contents, frames_of, labels_of, write
from mpi import mpirun, needs_mpi
from program import ROOT, cellwarp, refusal

MIXED = "--count 23 --size 9x5 --frames 3 --random-rules --split a=6,a-1=2,b=1 --shard-size 4"
TAR = f"{MIXED} --format tar"


def samples_of(folder):
    found = {}
    for entry in json.loads(Path(folder, "manifest.json").read_text())["files"]:
        with tarfile.open(Path(folder, entry["name"])) as shard:
            members = [(member.name, shard.extractfile(member).read()) for member in shard]
        assert len(members) == 2 * entry["samples"] > 0
        for (name, array), (second, labels) in zip(members[::2], members[1::2], strict=True):
            labels = json.loads(labels)
            assert (second, labels["split"]) == (f"{labels['index']:012}.json", entry["split"])
            found[labels["index"]] = (name, np.load(io.BytesIO(array)), labels)
    return [found[index] for index in range(len(found))]


@pytest.mark.parametrize("more, field", [("--measures", "frames"), ("--packed", "packed")])
def test_tar_has_the_samples_of_npy(more, field):
    write("npy", f"{MIXED} {more}")
    write("tar", f"{TAR} {more}")
    wanted = zip(samples_of("tar"), frames_of("npy"), labels_of("npy"), strict=True)
    for (name, array, labels), frames, row in wanted:
        assert name == f"{labels['index']:012}.{field}.npy"
        assert np.array_equal(array, frames)
        labels |= {f"population_{t}": count for t, count in enumerate(labels.pop("population"))}
        assert labels == {key: type(labels[key])(value) for key, value in row.items()}


@pytest.mark.parametrize(
    "arguments", [TAR, "--format arc --count 9 --size 5 --random-rules --split"]
)
def test_every_way_gives_the_same_bytes(arguments):
    write("whole", f"{arguments} --threads 1")
    write("again", "--from whole --threads 3")
    for part in range(2):
        write(f"part-{part}", f"{arguments} --shard {part}/2")
    write("joined", "--join part-0 part-1")
    write("replaced", "--format tar --count 30 --size 4 --random-rules --split x=1,y=1")
    write("replaced", f"{arguments} --overwrite")
    assert contents("whole") == contents("again") == contents("joined") == contents("replaced")

    assert cellwarp("dataset", "--verify", "again").returncode == 0
    damaged = max(Path("again").glob("*s-*"))
    damaged.write_bytes(damaged.read_bytes().replace(b"index", b"Index"))
    assert damaged.name in refusal("dataset", "--verify", "again")
    write("again", f"{arguments} --resume")
    assert contents("again") == contents("whole")


@needs_mpi
def test_ranks_write_the_same_shards():
    write("one", f"{TAR} --burn-in 2 --measures")
    assert mpirun(3, "dataset", "--from", "one", "-o", "three").returncode == 0
    assert contents("three") == contents("one")


def test_version_4_is_made_again():
    write("again", f"--from {ROOT}/tests/data/dataset-v4")
    assert contents("again") == contents(ROOT / "tests/data/dataset-v4")


def test_the_card_says_how_it_was_made():
    write("out", f"{TAR} --seed 77")
    card = Path("out/README.md").read_text()
    count = sum(labels["split"] == "a-1" for *_, labels in samples_of("out"))
    assert all(words in card for words in ('"seed": 77', "(3, 5, 9)", f"| a-1 | {count} |"))


@pytest.mark.parametrize("name", ["README.md", ".huggingface.yaml"])
@pytest.mark.parametrize("edit", ["", "mine", "mine\n{}", "{}mine\n"])
def test_a_card_of_the_user_is_never_replaced(name, edit):
    write("out", MIXED)
    card = Path("out", name)
    card.write_text(mine := edit.format(card.read_text()))
    write("out", f"{TAR} --overwrite")
    write("fresh", TAR)
    assert contents("out") == {**contents("fresh"), name: mine.encode()}


def test_no_card_outlasts_its_dataset():
    write("out", TAR)
    write("out", f"--from {ROOT}/tests/data/dataset-v1 --overwrite")
    assert contents("out") == contents(ROOT / "tests/data/dataset-v1")
