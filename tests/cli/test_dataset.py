"""What a dataset holds."""

import hashlib
import json
import re
from pathlib import Path

import numpy as np
import pytest
from datasets import checked_fates, contents, frames_of, labels_of, step, without_card, write
from program import ROOT, cellwarp, refusal

MIXED = "--size 13x7 --frames 3 --every 2 --random-rules --split --soup 0.1..0.9 --seed 5"


@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.parametrize(
    ("every", "arguments"),
    [
        (1, "--count 20 --size 5x4 --frames 9 --random-rules --soup 0..1"),
        (1, "--count 3 --size 1x1 --frames 1"),
        (2, "--count 6 --size 67x9 --frames 3 --rule B36/S23 --rule B0123/S8 --shard-size 4"),
        (3, "--count 8 --size 3x3 --frames 3 --rule B01/S --rule B/S --soup 0..0.3"),
        (3, "--count 6 --size 6x5 --frames 4 --rule 345/2/4"),
        (1, "--count 6 --size 9x5 --frames 6 --rule 345/2/4 --rule /2/3 --rule Life"),
        (2, "--count 4 --size 9x4x3 --frames 3 --rule 3D4,5/5 --rule 3D5,7/6 --soup 0.2"),
        (5, "--count 2 --size 520x260 --frames 2"),  # takes more than one window
    ],
)
def test_frames_and_labels_equal_numpy(every, arguments, edges):
    write("out", f"{arguments} --every {every} --edges {edges}")
    assert checked_fates("out", every, edges == "wrap")


def test_deaths_and_cycles_between_frames_are_found():
    write("out", "--count 60 --size 5x5 --frames 3 --every 6 --soup 0.3")
    fates = checked_fates("out", 6, False)
    assert any(died > 0 and died % 6 for died, _, _ in fates)
    assert {period for _, _, period in fates} >= {-1, 1, 2}


def test_seeded_samples_never_change():
    write("out", f"--count 50 {MIXED} --filter")
    digests = {
        name: hashlib.sha256(data).hexdigest()[:16] for name, data in without_card("out").items()
    }
    assert digests == {
        "frames-00000.npy": "4b40268716c0cb8b",
        "labels-00000.csv": "a5dd7dd5c290287b",
        "manifest.json": "c7f2f3d745bf639b",
    }


def test_a_sample_depends_only_on_its_number():
    write("few", f"--count 30 {MIXED} --shard-size 7")
    write("many", f"--count 1100 {MIXED}")
    assert np.array_equal(frames_of("few"), frames_of("many")[:30])
    assert labels_of("few") == labels_of("many")[:30]
    write("other", f"--count 30 {MIXED} --seed 6")
    assert not np.array_equal(frames_of("few"), frames_of("other"))


@pytest.mark.parametrize("shards", ["", "--shard-size 300"])
def test_threads_change_no_byte(shards):
    for threads in (1, 5):
        write(threads, f"--count 2500 {MIXED} {shards} --threads {threads}")
    assert contents("1") == contents("5")


@pytest.mark.parametrize("size", ["13x7", "16x3", "3x1", "5x3x2 --rule 3D4,5/5"])
def test_packed_cells_are_the_same_cells(size):
    write("plain", f"--count 9 --frames 3 --size {size}")
    write("packed", f"--count 9 --frames 3 --size {size} --packed")
    assert np.array_equal(frames_of("packed"), np.packbits(frames_of("plain"), -1, "little"))
    assert labels_of("packed") == labels_of("plain")


def test_starts_have_their_labelled_density():
    write("out", "--count 40 --size 100x100 --frames 1 --soup 0.2..0.7")
    densities = np.array([float(row["density"]) for row in labels_of("out")])
    assert 0.2 <= densities.min() < 0.3 < 0.6 < densities.max() <= 0.7
    assert np.abs(frames_of("out").mean(axis=(1, 2, 3)) - densities).max() < 0.02


def test_the_filter_keeps_lively_rules():
    def settled(arguments):
        write("out", f"--count 60 --size 32x32 --every 30 --edges wrap --overwrite {arguments}")
        ends = zip(frames_of("out")[:, -1], labels_of("out"), strict=True)
        return sum(np.array_equal(cells, step(cells, row["rule"], True)) for cells, row in ends)

    assert settled("--random-rules") > 2
    assert settled("--random-rules --filter") == 0


def test_parts_share_no_rule_whatever_the_seed():
    common = "--count 2000 --size 1x1 --frames 1 --random-rules"
    write("a", f"{common} --split train=8,check=1,test=1")
    write("b", f"{common} --split train=0.8,check=0.1,test=0.1 --seed 1 --part test")
    first, second = labels_of("a"), labels_of("b")
    assert {row["split"] for row in second} == {"test"}
    assert 1500 < sum(row["split"] == "train" for row in first) < 1700
    assert {row["rule"] for row in first} & {row["rule"] for row in second}
    pairs = {(row["rule"], row["split"]) for row in first + second}
    assert len(pairs) == len(dict(pairs))


@pytest.mark.parametrize("rules", ["--random-rules", "--rule B3/S23 --rule B26/S4678"])
def test_parts_share_no_soup_and_no_density(rules):
    boards, densities = [], []
    for i, part in enumerate(["", "--part train", "--part test", "--part test --seed 1"]):
        write(i, f"--count 50 --size 16x16 --frames 1 --soup 0.45..0.55 --split {rules} {part}")
        boards.append(frames_of(str(i)).reshape(50, -1))
        densities += [row["density"] for row in labels_of(str(i))]
    cells = np.concatenate(boards)
    alike = (cells[:, None] == cells[None]).mean(axis=2) - np.eye(200)
    assert alike.max() < 0.7  # the same numbers at another density would give 0.9
    assert len(set(densities)) > 195


def test_one_side_and_percentages():
    for rule, size in [("Life", "5x5"), ("3D4,5/5", "5x5x5")]:
        write(f"short{size}", f"--count 3 --rule {rule} --size 5 --soup 20%..50%")
        write(size, f"--count 3 --rule {rule} --size {size} --soup 0.2..0.5")
        assert contents(f"short{size}") == contents(size)


def test_a_memory_cap_changes_no_byte():
    rules = " ".join(f"--rule B3/S23/C{states}" for states in range(2, 40))
    write("free", f"--count 200 --size 64x64 {rules}")
    write("capped", f"--count 200 --size 64x64 {rules} --max-memory 600K")
    assert contents("capped") == contents("free")


def test_the_memory_cap_covers_lists_and_manifests():
    many = ["dataset", "-o", "no", "--size", "4x4", "--max-memory", "1M", "--count"]
    assert "list of shards" in refusal(*many, 100000, "--shard-size", 1)
    assert "list of rules" in refusal(*many, 1, *["--rule=Life"] * 2000)
    assert "memory" in refusal(*many, 1, "--size", "1x30000", "--frames", 1)  # a vector a row
    write("tasks", "--format arc --count 2000 --size 4x4")
    for reading in (["--verify", "tasks"], ["--from", "tasks", "-o", "no"]):
        assert "manifest.json needs" in refusal("dataset", *reading, "--max-memory", "1M")
    assert not Path("no").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        f"{MIXED} --filter --part test --packed --shard-size 4 --edges wrap",
        "--size 4x4x4 --rule 3D4,5/5 --soup 0.1234567 --seed 18446744073709551615",
        "--size 6x6 --rule highlife --rule 345/2/4",
        "--size 6x6 --random-rules --split 0.25",
    ],
)
def test_a_manifest_makes_the_same_bytes_again(arguments):
    write("first", f"--count 9 {arguments}")
    write("again", "--from first/manifest.json")
    assert contents("again") == contents("first")
    resaved = json.dumps(json.loads(contents("first")["manifest.json"]), indent=1, sort_keys=True)
    Path("saved.json").write_text(resaved, encoding="utf-8-sig", newline="\r\n")
    write("third", "--from saved.json")
    assert contents("third") == contents("first")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"format_version": 1', '"format_version": 5', "format version 5"),
        ('"count": 3', '"count": -3', '"count" is missing or malformed'),
        ('"count": 3', '"count": 0', "at least 1"),
        ('"count": 3', '"noise": 1, "count": 3', "a parameter that"),
        ('"count": 3', '"count" 3', "line 7"),
        ("cellwarp dataset", "other", "not the manifest"),
    ],
)
def test_a_bad_manifest_is_refused(old, new, words):
    write("out", "--count 3 --size 4x4")
    Path("bad.json").write_text(Path("out/manifest.json").read_text().replace(old, new))
    assert words in refusal("dataset", "--from", "bad.json", "-o", "again")
    assert not Path("again").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("--count 0", 2, "at least 1"),
        ("--soup 0.6..0.2", 2, "--soup must be"),
        ("--rule Life --random-rules", 2, "not both"),
        ("--filter", 2, "needs --random-rules"),
        ("--pairs 3", 2, "needs --format arc"),
        ("--from x.json", 2, "every parameter"),
        ("--rule nonsense", 1, "unknown rule"),
        ("--rule Life:T8,8", 1, "topology"),
        ("--rule 3D4,5/5", 1, "WxHxD"),
        ("--rule /2/3 --packed", 1, "two states"),
        ("--split", 1, "none of the rules"),
        ("--random-rules --split a=1,a=2", 1, "different names"),
        ("--random-rules --split --part c", 1, 'no part "c"'),
        ("--random-rules --split a=0.9,b=10%", 1, "in percent"),
        ("--rule Life --rule W110 --size 100x1", 1, "down the world"),
        ("--rule W110 --size 20x1 --format arc", 1, "down the world"),
        ("--frames 2^63 --every 4", 1, "2^20"),
        ("--size 1e6x1e6", 1, "2^30"),
        ("--count 1e18", 1, "shards"),
        ("--count 1e18 --shard-size 1e17", 1, "GB free"),
        ("--size 4096x4096 --max-memory 1M", 1, "memory"),
    ],
)
def test_refusals_leave_nothing(arguments, status, words):
    given = f"dataset -o new/out --count 3 --size 8x8 {arguments}".split()
    assert words in refusal(*given, status=status)
    assert not list(Path().iterdir())


def test_the_python_examples_of_the_manual():
    page = (ROOT / "docs/datasets.md").read_text()
    for folder in ("life", "train"):
        write(folder, re.search(rf"^\$ cellwarp dataset -o {folder} (.*)", page, re.M)[1])
    names = {}
    exec("".join(re.findall(r"^```python\n(.*?)^```", page, re.M | re.S)), names)
    assert np.array_equal(names["after"], frames_of("life")[:500, 1])
    assert names["cells"][0, 1].sum() == int(labels_of("train")[0]["population_1"])


@pytest.mark.skipif("cuda:0" not in cellwarp("devices").stdout, reason="no GPU")
@pytest.mark.parametrize(
    "arguments", [MIXED, "--size 70x33 --frames 4 --packed", "--size 9x9 --rule 345/2/4"]
)
def test_a_gpu_changes_no_byte(arguments):
    for device in ("cpu", "cuda"):
        write(device, f"--count 500 --shard-size 200 {arguments} --device {device}")
    assert contents("cuda") == contents("cpu")
