"""A dataset's folder: whole or not at all, and never overwritten unasked."""

import contextlib
import json
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from datasets import contents, write
from mpi import mpi_command, needs_mpi
from program import PATIENCE, cellwarp, command, refusal

SMALL = "--count 9 --size 8x8 --shard-size 3"
SLOW = "--count 1e4 --size 64x64 --every 1e6 --packed --shard-size 100 --threads 2"

# Its first shard is finished long before its last.
LONG = "--count 40 --size 32x32 --every 2e4 --shard-size 1 --threads 1"


@contextlib.contextmanager
def writing(folder, *more):
    arguments = command("dataset", "-o", folder, *SLOW.split(), *more)
    with subprocess.Popen(arguments, stderr=subprocess.PIPE) as process:
        try:
            deadline = time.monotonic() + PATIENCE
            while not list(Path(folder).glob(".*/frames-*")):
                assert process.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.005)
            yield process
        finally:
            process.kill()


def test_only_our_own_files_are_replaced_and_only_when_asked():
    write("out", SMALL)
    Path("out/notes.txt").write_text("mine")
    before = contents("out")
    assert "already holds a dataset" in refusal("dataset", "-o", "out", *SMALL.split())
    assert contents("out") == before
    write("out", "--count 2 --size 5x5 --overwrite")
    write("fresh", "--count 2 --size 5x5")
    assert contents("out") == {**contents("fresh"), "notes.txt": b"mine"}


@pytest.mark.parametrize("name", ["manifest.json", "frames-00007.npy"])
def test_other_peoples_files_are_never_replaced(name):
    Path(name).write_text("{}")
    assert "not empty" in refusal("dataset", "-o", ".", *SMALL.split())
    assert "not replaced" in refusal("dataset", "-o", ".", "--overwrite", *SMALL.split())
    assert "Not a directory" in refusal("dataset", "-o", name, "--overwrite", *SMALL.split())
    assert contents(".") == {name: b"{}"}


@pytest.mark.parametrize("name", ["frames-00007.npy", "task-00000.json"])
def test_files_that_the_manifest_does_not_list_are_not_replaced(name):
    write("out", SMALL)
    Path("out", name).write_text("mine")
    before = contents("out")
    assert "not replaced" in refusal("dataset", "-o", "out", "--overwrite", *SMALL.split())
    assert contents("out") == before


def test_a_manifest_is_known_by_its_kind_in_any_layout():
    write("out", "--count 90 --size 4x4 --shard-size 1")
    manifest, dated = Path("out/manifest.json"), Path("out/labels-20240101.csv")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()), sort_keys=True))
    dated.write_text("mine")
    write("out", f"{SMALL} --overwrite")
    assert (len(contents("out")), dated.read_text()) == (10, "mine")
    Path("manifest.json").write_text('{"made by": "cellwarp dataset"}')
    assert "not replaced" in refusal("dataset", "-o", ".", "--overwrite", *SMALL.split())


def test_an_input_as_the_output_loses_nothing():
    write("whole", SMALL)
    for i in range(2):
        write(i, f"{SMALL} --shard {i}/2")
    before = [contents(folder) for folder in ("whole", "0", "1")]
    assert "already holds" in refusal("dataset", "--from", "whole", "-o", "whole")
    assert "already holds" in refusal("dataset", "--join", 0, 1, "-o", 0)
    assert "missing" in refusal("dataset", "--join", 0, "-o", 0, "--overwrite")
    write("whole", "--from whole --overwrite")
    assert [contents(folder) for folder in ("whole", "0", "1")] == before
    write(0, "--join 0 1 --overwrite")
    assert contents("0") == contents("whole")


def stop_after_a_shard(folder, arguments, number, launch=command):
    """Returns the exit status and the message."""
    journal = Path(folder, ".cellwarp-unfinished/journal")
    line = launch("dataset", "-o", folder, *arguments.split())
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        while not (journal.exists() and "labels-00000" in journal.read_text()):
            assert process.poll() is None
            time.sleep(0.001)
        process.send_signal(number)
        return process.wait(PATIENCE), process.stderr.read()


@pytest.mark.parametrize(
    ("number", "again"), [(signal.SIGINT, "--resume"), (signal.SIGTERM, ""), (signal.SIGKILL, "")]
)
def test_finished_shards_are_always_kept(number, again):
    status, message = stop_after_a_shard("out", LONG, number)
    if number != signal.SIGKILL:
        assert (status, message.count("\n")) == (128 + number, 1)
        assert "kept in out" in message and "--resume" in message
    Path("kept").hardlink_to("out/.cellwarp-unfinished/frames-00000.npy")
    assert "unfinished dataset" in refusal("dataset", "-o", "out", *SMALL.split())
    write("out", f"{LONG} {again}")
    assert Path("out/frames-00000.npy").samefile("kept")
    write("fresh", LONG)
    assert contents("out") == contents("fresh")


@needs_mpi
def test_a_terminated_mpi_job_keeps_its_shards():
    arguments = f"{LONG} --count 600 --every 2e3 --threads 2"
    stop_after_a_shard("out", arguments, signal.SIGTERM, lambda *words: mpi_command(2, *words))
    Path("kept").hardlink_to(next(Path("out").glob("**/frames-00000.npy")))
    write("out", f"{arguments} --resume")
    assert Path("out/frames-00000.npy").samefile("kept")
    assert cellwarp("dataset", "--verify", "out").stdout.startswith("whole: 1200 files")


def test_overwriting_gives_up_another_runs_shards():
    stop_after_a_shard("out", LONG, signal.SIGINT)
    write("out", f"{SMALL} --overwrite")
    write("fresh", SMALL)
    assert contents("out") == contents("fresh")


def test_a_failed_write_keeps_the_finished_shards():
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500))  # which the journal outgrows

    arguments = "--count 30 --size 4x4 --shard-size 1 --threads 1"
    assert "kept in out" in refusal(
        "dataset", "-o", "out", *arguments.split(), preexec_fn=limit_files
    )
    Path("kept").hardlink_to("out/.cellwarp-unfinished/frames-00000.npy")
    write("out", arguments)
    assert Path("out/frames-00000.npy").samefile("kept")
    assert cellwarp("dataset", "--verify", "out").stdout.startswith("whole: 60 files")


def test_a_failed_write_leaves_the_old_dataset():
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    write("out", SMALL)
    before = contents("out")
    larger = ["dataset", "-o", "out", "--count", 100, "--size", "8x8", "--overwrite"]
    assert "out/frames-00000.npy: File too large" in refusal(*larger, preexec_fn=limit_files)
    assert contents("out") == before


def test_a_directory_in_the_way_is_refused():
    write("out", "--count 2 --size 5x5")
    before = contents("out")
    Path("out/frames-00002.npy").mkdir()
    assert "directory" in refusal("dataset", "-o", "out", "--overwrite", *SMALL.split())
    Path("out/frames-00002.npy").rmdir()
    assert contents("out") == before


def test_ctrl_c_before_the_first_shard_leaves_all_as_it_was():
    write("old", SMALL)
    before = contents("old")
    for folder in ("old", "new"):
        with writing(folder, "--overwrite") as process:
            process.send_signal(signal.SIGINT)
            assert process.wait(PATIENCE) == 130
    assert contents("old") == before
    assert not Path("new").exists()


def test_a_killed_run_leaves_no_dataset_and_is_cleared_away():
    with writing("out"):
        assert "another process" in refusal("dataset", "-o", "out", *SMALL.split())
    assert "no whole dataset" in refusal("dataset", "--verify", "out")
    assert [path.name for path in Path("out").iterdir()] == [".cellwarp-unfinished"]
    write("out", SMALL)
    write("fresh", SMALL)
    assert contents("out") == contents("fresh")


def test_verifying_finds_damage():
    write("out", SMALL)
    assert cellwarp("dataset", "--verify", "out").stdout == "whole: 6 files match the manifest\n"
    shard = Path("out/frames-00001.npy")
    whole = shard.read_bytes()
    shard.write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
    assert f"{shard} is damaged: its checksum" in refusal("dataset", "--verify", "out")
    shard.write_bytes(whole[:-1])
    assert "bytes, not" in refusal("dataset", "--verify", "out/manifest.json")
    shard.unlink()
    assert f"cannot read {shard}" in refusal("dataset", "--verify", "out")


def test_a_second_folder_is_refused():
    assert "--output" in refusal("dataset", "-o", "one", "-o", "two", *SMALL.split(), status=2)
    assert not list(Path().iterdir())
