"""cellwarp-mpi's ant commands and datasets, against one process."""

import contextlib
import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from datasets import contents
from manual import scripts_tested_by
from mpi import mpi_command, mpirun, needs_mpi, rank_processes
from program import PATIENCE, cellwarp

pytestmark = needs_mpi

JOBS = b"rl\nRLR\nLLRR\n{{{1,2,0},{0,8,0}}}\nRRLLLRLLLRRR\nRNUL\n"


def same_as_one_process(ranks, arguments):
    alone = cellwarp(*arguments.split(), stdin=JOBS)
    spread = mpirun(ranks, *arguments.split(), stdin=JOBS)
    assert (spread.returncode, spread.stderr) == (alone.returncode, alone.stderr)
    assert spread.stdout == alone.stdout
    return spread


@pytest.mark.parametrize(
    ("ranks", "arguments"),
    [
        (3, "sweep - - 1e4 129 --bg-seeds 1..40 --turn-noise 0.01"),
        (1, "sweep 2 5 1e4"),
        (5, "prove 2 6 1e5"),
        (2, "probe 14 512 --bg-seeds 1..3"),
        (2, "sweep 2 4 1e4 257 --engine reference"),
    ],
)
def test_rows_equal_those_of_one_process(ranks, arguments):
    done = same_as_one_process(ranks, f"ants {arguments} --device cpu --stats stats.json")
    assert done.returncode == 0
    if "probe" not in arguments:
        assert json.loads(Path("stats.json").read_text())["jobs"] == done.stdout.count("\n") - 1


@pytest.mark.skipif(bool(os.environ.get("CELLWARP_TEST_QUICK")), reason="full-sized runs")
@pytest.mark.parametrize("script", scripts_tested_by(__file__))
def test_the_manuals_examples(script):
    ranks, arguments = re.fullmatch(r"mpirun -n (\d+) build/cellwarp-mpi (.*)\n", script).groups()
    *work, output = arguments.split()
    assert mpirun(ranks, *work, output).returncode == 0
    assert cellwarp(*work, "alone").returncode == 0
    assert Path(output).read_bytes() == Path("alone").read_bytes()


def test_two_ranks_share_a_gpu():
    if cellwarp("ants", "sweep", 2, 2, 10, 64, "--device", "cuda").returncode:
        pytest.skip("needs a GPU")
    assert same_as_one_process(2, "ants sweep 2 4 2000 129 --device cuda").returncode == 0


def test_a_job_that_does_not_fit_ends_all_ranks_after_the_rows_before_it():
    done = same_as_one_process(3, "ants sweep 2 5 1e6 --pool-tiles 8 --device cpu")
    assert done.returncode == 1


@pytest.mark.parametrize(
    ("ranks", "options"),
    [
        (1, "--size 9x7 --rule Life --rule B2/S345/C4"),
        (2, "--size 9x7 --random-rules --split train=0.5,test=0.5 --part test --packed"),
        (3, "--size 33x5 --rule Life --rule HighLife --soup 0.2..0.7 --frames 3 --resume"),
        (5, "--size 6x5x4 --rule 3D4,5/5 --edges wrap"),
        (2, "--size 9x7 --random-rules --format arc"),
    ],
)
def test_a_dataset_equals_that_of_one_process(ranks, options):
    shards = "" if "arc" in options else "--shard-size 7"
    arguments = f"dataset --count 90 {shards} {options} -o".split()
    assert cellwarp(*arguments, "alone").returncode == 0
    done = mpirun(ranks, *arguments, "spread")
    assert (done.returncode, done.stderr) == (0, "")
    assert contents("spread") == contents("alone")


def test_a_sweep_and_a_dataset_resume_after_a_rank_is_killed(tmp_path):
    for work, output, begun in [
        ("ants sweep 2 9 1e6 256", "rows.csv", "rows.csv.unfinished*"),
        ("dataset --count 4e4 --size 16x16 --every 400 --shard-size 500", "data", "data/.*/*9.csv"),
    ]:
        arguments = [*work.split(), "--device", "cpu", "--resume", "-o"]
        with subprocess.Popen(mpi_command(2, *arguments, output), stdin=subprocess.DEVNULL) as job:
            while not any(tmp_path.glob(begun)) and job.poll() is None:
                time.sleep(0.002)
            with contextlib.suppress(KeyError, ProcessLookupError):  # it may have finished
                os.kill(rank_processes(job)[1], signal.SIGKILL)
            job.wait(PATIENCE)
        assert mpirun(3, *arguments, output).returncode == 0
        assert cellwarp(*arguments, f"alone-{output}").returncode == 0
    assert (tmp_path / "rows.csv").read_bytes() == (tmp_path / "alone-rows.csv").read_bytes()
    assert contents("data") == contents("alone-data")


@pytest.mark.parametrize(("rank", "number"), [(1, signal.SIGKILL), (0, signal.SIGTERM)])
def test_a_signal_to_one_rank_ends_the_job(rank, number):
    command = mpi_command(2, "ants", "sweep", 2, 40, "1e5", "--device", "cpu")
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as job:
        try:
            assert job.stdout.readline().startswith(b"rule,")
            os.kill(rank_processes(job)[rank], number)
            job.communicate(timeout=PATIENCE)
        finally:
            job.terminate()
    assert job.returncode == 128 + number
