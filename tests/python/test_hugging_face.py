"""Our folders, as Hugging Face's `datasets` and the `webdataset` package open them."""

import json
import os
from pathlib import Path

import pytest
from helpers import program
from numpy.testing import assert_array_equal

from cellwarp import Samples

os.environ.update(HF_HUB_OFFLINE="1", HF_DATASETS_OFFLINE="1", HF_HUB_DISABLE_TELEMETRY="1")

SPLIT = "train=6,held-out=3,no=2,rare=0.001"
MIXED = f"--count 30 --size 6x5 --random-rules --split {SPLIT}"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    datasets = pytest.importorskip("datasets.load")
    return lambda **more: datasets.load_dataset("data", cache_dir="cache", **more)


def write(arguments):
    program("dataset", "-o", "data", *arguments.split())


def check(rows, samples, count):
    wanted = samples.take(count)
    assert sorted(row["json"]["index"] for row in rows) == list(range(count))
    for row in rows:
        found = {**row["json"], "frames": row["frames.npy"]}
        assert found.keys() == wanted.keys()
        for key, column in wanted.items():
            assert_array_equal(found[key], column[found["index"]])


@pytest.mark.parametrize("streaming", [False, True])
def test_tar_loads_as_its_samples_in_their_splits(load, streaming):
    write(f"{MIXED} --format tar --shard-size 4 --measures")
    splits = {name: list(rows) for name, rows in load(streaming=streaming).items()}
    parts = {name: {row["json"]["split"] for row in rows} for name, rows in splits.items()}
    assert parts == {"train": {"train"}, "held_out": {"held-out"}, "no": {"no"}}
    rows = [row for rows in splits.values() for row in rows]
    check(rows, Samples((6, 5), random_rules=True, split=SPLIT, measures=True), 30)


@pytest.mark.parametrize("rule", ["Code777,K3,R1", "3D4,5/5"])
def test_other_dimensions_load_beside_a_readme_of_the_user(load, rule):
    Path("data").mkdir()
    Path("data/README.md").write_text("---\nlicense: mit\n---\nMine")
    write(f"--format tar --count 3 --size 5 --rule {rule} --overwrite")
    check(list(load()["train"]), Samples(5, rule=rule), 3)


def test_packed_cells_have_a_name_of_their_own(load):
    write("--format tar --count 3 --size 9x2 --packed")
    assert load()["train"].with_format("numpy")[0]["packed.npy"].shape == (2, 2, 2)


def test_arc_tasks_load_in_their_splits(load):
    write(f"{MIXED} --format arc")
    files = json.loads(Path("data/manifest.json").read_text())["files"]
    wanted = {}
    for index, entry in enumerate(files):
        task = json.loads(Path("data", entry["name"]).read_text())
        rows = wanted.setdefault(entry["split"].replace("-", "_"), [])
        rows.append({"index": index, "rule": entry["rule"], **task})
    assert {name: list(rows) for name, rows in load().items()} == wanted


def test_a_replaced_dataset_is_not_taken_from_the_cache(load):
    for seed in range(2):
        write(f"--format tar --count 3 --size 5 --seed {seed} --overwrite")
        check(list(load()["train"]), Samples(5, seed=seed), 3)


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("", "--format tar"),
        ("--packed", "--format tar"),
        ("--format tar --shard 0/2", "--join"),
        ("--format arc --shard 0/2", "--join"),
    ],
)
@pytest.mark.parametrize("gone", ["README.md", ".huggingface.yaml"])
def test_other_layouts_are_refused(load, arguments, words, gone):
    write(f"{MIXED} {arguments}")
    Path("data", gone).unlink()
    with pytest.raises(FileNotFoundError, match=words):
        load()


def test_an_unfinished_folder_is_refused(load):
    write(f"{MIXED} --format tar")
    Path("data").rename("hidden")
    Path("data").mkdir()
    Path("hidden").rename("data/.cellwarp-unfinished")
    with pytest.raises(FileNotFoundError):
        load()


def test_webdataset_reads_the_shards():
    webdataset = pytest.importorskip("webdataset")
    write(f"{MIXED} --format tar --shard-size 7")
    shards = sorted(map(str, Path("data").glob("*.tar")))
    rows = list(webdataset.WebDataset(shards, shardshuffle=False).decode())
    check(rows, Samples((6, 5), random_rules=True, split=SPLIT), 30)
