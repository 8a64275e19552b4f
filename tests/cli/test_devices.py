"""Which GPUs are offered and taken, and when kernels are compiled, with mocks of CUDA."""

import json
import os
import shutil
import signal
import subprocess
import time

import mock_cuda
import pytest
from program import PROGRAM, cellwarp, refusal

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")

SOUP = ["run", "--size", "256x256", "--soup", 0.4, "-g", 2]


@pytest.fixture
def machine(tmp_path):
    def make(driver, cards, nvrtc, **card):
        return {
            **os.environ,
            "LD_LIBRARY_PATH": str(mock_cuda.driver(tmp_path, driver, cards, **card)),
            "CELLWARP_NVRTC": str(mock_cuda.nvrtc(tmp_path, *nvrtc)),
            "CELLWARP_CACHE": str(tmp_path / "cache"),
        }

    return make


def gpu_lines(variables):
    done = cellwarp("devices", env=variables)
    assert done.returncode == 0
    return done.stdout.splitlines()[1:]


@pytest.mark.parametrize(
    ("driver", "card", "nvrtc", "cause"),
    [
        (13000, 61, (13, 0), "NVRTC 13.0 does not support compute capability 6.1, and NVRTC 12"),
        (12040, 37, (12, 4), "compute capability 3.7 is too old"),
        (11040, 80, (12, 4), "driver is for CUDA 11.4; update it"),
        (12040, 80, (13, 0), "NVRTC 13.0 is newer than the NVIDIA driver"),
    ],
)
def test_a_gpu_that_cannot_be_used_is_not_offered(driver, card, nvrtc, cause, machine):
    variables = machine(driver, [card], nvrtc)
    [line] = gpu_lines(variables)
    assert line.startswith("cuda    none: ")
    assert cause in line
    assert cause in refusal(*SOUP, "--device", "cuda", env=variables)


def test_an_old_driver_is_not_told_to_get_nvrtc(machine):
    variables = {**machine(11080, [80], (12, 4)), "CELLWARP_NVRTC": ""}
    assert "NVRTC" not in gpu_lines(variables)[0]


def test_other_gpus_keep_their_numbers(machine):
    old, new = gpu_lines(machine(13000, [61, 80], (13, 0)))
    assert old.startswith("cuda    left out: GPU 0 (Mock): NVRTC 13.0 does not")
    assert new.startswith("cuda:1  Mock; sm_80, NVRTC 13.0;")


# Hours on the CPU, and no time on a mock GPU.
LONG = ["run", "--size", "2048x2048", "--soup", "0.4", "-g", "1e7", "--threads", "1"]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def starts_cuda_and_lives(variables, has_seen_enough=lambda: True):
    """Interrupts the long run after some steps. Also says if cells live, as none do on a mock."""
    with subprocess.Popen(
        [PROGRAM, *LONG, "--stats", "-", "--every", "100"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env={**variables, "MOCK_TELLS": "1"},
    ) as run:
        try:
            generation, population = [run.stdout.readline() for _ in range(4)][-1].split(",")[:2]
            assert generation == "200"
            wait_until(has_seen_enough)
        finally:
            run.send_signal(signal.SIGINT)
        complaints = run.communicate(timeout=60)[1]
    assert run.returncode == 128 + signal.SIGINT
    return "started" in complaints, int(population) > 0


@pytest.mark.parametrize("has_cache", [True, False])
def test_auto_moves_to_a_gpu(has_cache, machine):
    variables = machine(13000, [80], (13, 0))
    if not has_cache:
        variables["CELLWARP_CACHE"] = "/dev/null/cache"
    done = cellwarp(*LONG, "--json", env=variables)
    assert json.loads(done.stdout)["device"] == "cuda:0"


def test_auto_goes_on_without_a_gpu_that_it_cannot_use(machine):
    assert starts_cuda_and_lives(machine(13000, [61], (13, 0))) == (True, True)


def test_a_run_ends_before_the_compiler_which_then_fills_the_cache(machine, tmp_path):
    hold, cache = tmp_path / "hold", tmp_path / "cache"
    hold.touch()
    variables = {**machine(13000, [80], (13, 0)), "MOCK_HOLD": str(hold)}

    def compiling():
        return {path.stem for path in cache.glob("*.lock")}

    try:
        # One kernel steps, and one counts.
        assert starts_cuda_and_lives(variables, lambda: len(compiling()) == 2) == (True, True)
        kernels = compiling()
        assert not list(cache.glob("*.kernel"))
    finally:
        hold.unlink()
    wait_until(lambda: not compiling())
    assert len(kernels) == 2
    assert {path.name for path in cache.glob("*.kernel")} == kernels


def test_a_slow_card_is_remembered_and_not_started_again(machine, tmp_path):
    variables = machine(13000, [80], (13, 0), processors=1)
    cellwarp("devices", env=variables)
    assert starts_cuda_and_lives(variables) == (False, True)
    [card] = (tmp_path / "cache").glob("*.card")
    card.write_bytes(card.read_bytes()[:-1])
    assert starts_cuda_and_lives(variables) == (True, True)


def test_a_cached_kernel_serves_only_its_nvrtc(machine):
    for nvrtc, compiles in [((12, 4), True), ((12, 4), False), ((12, 5), True), ((12, 4), False)]:
        done = cellwarp(*SOUP, "--device", "cuda", env=machine(13000, [80], nvrtc))
        assert (done.returncode, "compiled" in done.stderr) == (0, compiles), done.stderr
