"""A world that is cut into slabs gives what the single process gives."""

import contextlib
import json
import os
import shlex
import signal
import subprocess
import time

import pytest
from mpi import mpi_command, mpirun, needs_mpi, rank_processes
from program import GUN, PATIENCE, ROOT, cellwarp, summary

pytestmark = needs_mpi

QUICK = "CELLWARP_TEST_QUICK" in os.environ
full = pytest.mark.skipif(QUICK, reason="left out of a quick run")

REGIONS = "--region='-20,-60,50,70 rule=Maze noise=0.02' --region='0,20,90,90 soup=0.2 noise=0'"
NOISY = f"--size 131x103 --soup 0.4 --seed 5 --noise 0.003 {REGIONS} -g 45"
GENERATIONS = 20_000  # of a run that is stopped on its way
VOLUME = "--rule 3D4,5/5 --size 67x9x23 --soup 0.3 --noise 0.01 -g 7"
# Ranks, and the run. No height divides evenly, and no count of generations fills its last round.
RUNS = [
    (3, f"{NOISY} --edges wrap -o end.rle --frames all.gif --every 9 --stats all.csv"),
    (2, f"{VOLUME} --edges wrap -o end.rle3"),
    (1, f"{NOISY} -o end.rle"),
    (5, f"{NOISY} --rule B013/S02 -o end.rle --stats all.csv --every 7"),
    (2, "--rule B03/S23 --size 70x31 --edges wrap --soup 0.5 --noise 0.01 -g 21 -o end.rle"),
    (5, "--rule 345/2/6 --size 200x77 --edges wrap --soup 0.5 --noise 0.001 -g 30 -o end.rle"),
    (3, f"{VOLUME} --shape circle:12 --threads 2 -o end.rle3"),
    (5, "--size 90x7 --edges wrap --soup 0.4 --noise 0.01 -g 9 --engine reference -o end.rle"),
    (2, "--size 90x3 --edges wrap --soup 0.4 -g 9 -o end.rle"),
    (3, f"{GUN} --size 41x29 --edges wrap -g 250 -o end.png"),
    (2, "--size 9001x4099 --edges wrap --soup 0.4 --shape text:Slab --threads 2 -g 37 -o end.png"),
    (3, "--size 21x20 --soup 0.4 --until-stable"),
    (3, "--size 20x24 --edges wrap --soup 0.3 --rule BriansBrain --until-stable"),
    (5, "--rule R5,C2,S33-57,B34-45 --size 50x37 --edges wrap --soup 0.4 -g 9 -o end.rle"),
    (3, "--rule R2,C2,S9-19,B10-14,NL:T30,43 --soup 0.4 --noise 0.01 -g 9 -o end.rle"),
    (2, f"--rule R9,C2,S99-299,B180-260,NW{'0112' * 90}1:P40,50 --soup 0.5 -g 2 -o end.rle"),
]


def results(done, folder):
    assert (done.returncode, done.stderr) == (0, "")
    told = {key: value for key, value in json.loads(done.stdout).items() if "second" not in key}
    return told, {path.name: path.read_bytes() for path in folder.iterdir()}


def assert_agree(tmp_path, ranks, arguments, device="cpu"):
    alone, spread = tmp_path / "alone", tmp_path / "spread"
    alone.mkdir()
    spread.mkdir()
    words = ["run", *shlex.split(arguments), "--json", "--device"]
    expected, files = results(cellwarp(*words, "cpu", cwd=alone), alone)
    assert expected["population"] > 0
    found, spread_files = results(mpirun(ranks, *words, device, cwd=spread), spread)
    assert found.pop("device").startswith(device)
    del expected["device"]
    assert (found, spread_files) == (expected, files)


@pytest.mark.parametrize(("ranks", "arguments"), RUNS[: 2 if QUICK else None])
def test_ranks_agree_with_one_process(tmp_path, ranks, arguments):
    assert_agree(tmp_path, ranks, arguments)


@pytest.mark.parametrize(
    ("name", "edges"),
    [("table-permute", "wrap"), ("tree", "dead"), ("super", "wrap"), ("jvn29", "dead")],
)
def test_ranks_agree_on_tables_and_many_states(tmp_path, name, edges):
    path = ROOT / f"tests/data/rules/{name}.rle"
    assert_agree(tmp_path, 3, f"{path} --size 67x47 --edges {edges} -g 21 -o end.rle")


# The last two keep the GPU busy for long enough that its streams overlap.
CUDA_RUNS = [
    (2, f"{NOISY} --edges wrap -o end.rle"),
    (3, "--rule 345/2/6 --size 150x301 --soup 0.4 --noise 0.001 -g 170"),
    (2, f"{VOLUME} --edges wrap"),
    (2, "--rule B03/S23 --size 30x17 --edges wrap --soup 0.5 -g 21 --stats all.csv --every 9"),
    (3, f"{ROOT}/tests/data/rules/table-permute.rle --size 67x47 --edges wrap -g 21"),
    (2, f"{ROOT}/tests/data/rules/jvn29.rle --size 67x47 -g 31"),
    (3, "--rule R5,C2,S33-57,B34-45 --size 150x401 --edges wrap --soup 0.5 -g 29 -o end.rle"),
    (2, "--rule R3,C4,S8-16,B9-12,NC --size 130x90 --soup 0.4 --noise 0.002 -g 19"),
    (2, "--rule R2,C2,S9-19,B10-14,NL:T30,43 --soup 0.4 --noise 0.01 -g 9 -o end.rle"),
    (2, "--size 16001x8003 --edges wrap --soup 0.4 -g 700"),
    (2, "--rule R5,C2,S33-57,B34-45 --size 4001x3001 --edges wrap --soup 0.5 -g 100"),
]


@pytest.mark.parametrize(("ranks", "arguments"), CUDA_RUNS)
def test_cuda_ranks_agree_with_the_cpu(tmp_path, ranks, arguments):
    if "cuda:0" not in cellwarp("devices").stdout:
        pytest.skip("needs a GPU")
    assert_agree(tmp_path, ranks, arguments, "cuda")


@full
@pytest.mark.parametrize(
    ("rule", "world"), [("Life", "the unbounded plane"), ("LifeHistory:T0,21", "a tube or a strip")]
)
def test_unbounded_worlds_stay_on_rank_0(rule, world):
    run = [GUN, "--rule", rule, "-g", 100]
    done = mpirun(2, "run", *run, "--json")
    assert f"{world} is not cut into slabs" in done.stderr
    assert json.loads(done.stdout)["hash"] == summary(*run)["hash"]


@full
def test_the_memory_cap_is_for_each_rank():
    world = ["run", "--size", "4096x16384", "--soup", 0.5, "--device", "cpu", "--threads", 1]
    assert cellwarp(*world, "--max-memory", "12M").returncode == 1
    assert mpirun(2, *world, "--max-memory", "12M").returncode == 0
    refused = mpirun(2, *world, "--max-memory", "6M")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "rank 0: its slab needs" in refused.stderr


@full
def test_a_failure_on_another_rank_ends_the_job():
    run = ["run", "--size", "64x64", "--soup", "0.5", "--device", "cpu"]
    first = mpi_command(1, *run)
    second = ["-n", "1", "-x", "CELLWARP_ISA=none", *first[-len(run) - 1 :]]
    done = subprocess.run([*first, ":", *second], capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, done.stdout) == (1, "")
    assert "rank 1: CELLWARP_ISA" in done.stderr


@contextlib.contextmanager
def running_past_a_checkpoint(words, path, stderr=subprocess.DEVNULL):
    """Yields the process once it has replaced the checkpoint twice."""
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=stderr) as job:
        try:
            seen, deadline = set(), time.monotonic() + PATIENCE
            while len(seen) < 3:
                assert job.poll() is None
                assert time.monotonic() < deadline
                seen.add(path.read_bytes() if path.exists() else None)
                time.sleep(0.002)
            yield job
            job.wait(PATIENCE)
        finally:
            job.kill()


@full
def test_stopped_ranks_resume_on_fewer(tmp_path):
    path = tmp_path / "world.checkpoint"
    run = ["run", *shlex.split(NOISY), "--edges", "wrap", "--device", "cpu", "-g", GENERATIONS]
    kept = [*run, "--checkpoint", path, "--checkpoint-every", 0]

    with running_past_a_checkpoint(mpi_command(3, *kept), path) as job:
        os.kill(rank_processes(job)[2], signal.SIGKILL)
    assert job.returncode != 0
    of_three = path.read_bytes()

    with running_past_a_checkpoint(mpi_command(2, *kept), path) as job:
        for process in rank_processes(job).values():
            os.kill(process, signal.SIGTERM)
    assert job.returncode == 128 + signal.SIGTERM

    expected = summary(*run[1:])["hash"]
    resumed = [*run, "--checkpoint", path, "--json"]
    assert json.loads(mpirun(2, *resumed).stdout)["hash"] == expected
    path.write_bytes(of_three)
    assert json.loads(cellwarp(*resumed).stdout)["hash"] == expected


SLOW_DISK = """
#include <time.h>
#include <unistd.h>
int fsync(int descriptor) {
    struct timespec left = {unlink("slow") == 0 ? 3 : 0};
    while (nanosleep(&left, &left) != 0)
        continue;
    return 0;
}
"""


@full
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_to_mpirun_leaves_time_for_a_slow_save(number, tmp_path):
    """Unguarded, mpirun kills the ranks two seconds after the signal."""
    compile = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", "slow_disk.so"]
    subprocess.run(compile, input=SLOW_DISK.encode(), check=True)
    path, log = tmp_path / "world.checkpoint", tmp_path / "log"
    run = ["run", "--size", "64x64", "--soup", 0.4, "--device", "cpu", "-g", "1e15"]
    launcher, *words = mpi_command(2, *run, "--checkpoint", path, "--checkpoint-every", 0)
    words = [launcher, "-x", f"LD_PRELOAD={tmp_path}/slow_disk.so", *words]
    with log.open("w") as stderr, running_past_a_checkpoint(words, path, stderr) as job:
        (tmp_path / "slow").touch()
        job.send_signal(number)
    assert "interrupted" in log.read_text()  # rank 0 says that after the save
    assert not (tmp_path / "slow").exists()
    assert not list(tmp_path.glob(".cellwarp*"))
