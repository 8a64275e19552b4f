"""The command line on a real GPU."""

import os
import pty
import random
from pathlib import Path

import pytest
from program import GUN, cellwarp, refusal, state, summary
from test_interrupt import read_until, running, stop

pytestmark = pytest.mark.skipif("cuda:0" not in cellwarp("devices").stdout, reason="no GPU")

SOUP = ["--size", "1000x700", "--edges", "wrap", "--soup", 0.4, "-g", 777]


def test_a_file_gives_the_same_file():
    for device in ("cpu", "cuda"):
        summary(GUN, "--size", "300x200", "-g", 1000, "--device", device, "-o", f"{device}.rle")
    assert Path("cuda.rle").read_bytes() == Path("cpu.rle").read_bytes()


@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_large_regions_give_the_same_cells(edges):
    world = ["--size", "16001x12007", "--edges", edges, "--soup", 0.4, "-g", 99]
    world += ["--region", "-8000,-6003,7777,9001 rule=B36/S23"]
    world += ["--region", "-3000,1001,9000,5003 rule=B03/S23"]
    assert state(*world, "--device", "cuda") == state(*world, "--device", "cpu")


def test_auto_takes_the_gpu_only_for_long_runs():
    assert summary(*SOUP)["device"] == "cpu"
    assert summary("--size", "8192x8192", "--soup", 0.4, "-g", "1e5")["device"] == "cuda:0"


@pytest.mark.parametrize("shape", ["", ":T0,130", ":P67,0", ":K300*,200"])
@pytest.mark.parametrize("rule", ["WireWorld", "LifeHistory", "LifeSuper", "JvN29"])
def test_many_states_on_the_plane_in_tubes_and_with_a_twist(rule, shape):
    chance = random.Random(rule + shape)
    letters = "..AAABC" if rule == "WireWorld" else "...AAABCDEF" + "IJKLMN" * (rule == "JvN29")
    body = "$\n".join("".join(chance.choices(letters, k=67)) for _ in range(130))
    Path("in.rle").write_text(f"x = 67, y = 130, rule = {rule}{shape}\n{body}!\n")
    run = ["in.rle", "-g", 500]
    assert state(*run, "--device", "cuda") == state(*run, "--device", "cpu")


def test_auto_takes_the_gpu_for_a_long_run_of_many_states():
    world = ["--rule", "LifeSuper", "--soup", 0.4, "--edges", "wrap", "--threads", 2]
    assert summary(*world, "--size", "300x300", "-g", 100)["device"] == "cpu"
    assert summary(*world, "--size", "4096x4096", "-g", "1e4")["device"] == "cuda:0"


def test_a_damaged_or_unwritable_cache_changes_nothing():
    expected = state(*SOUP, "--device", "cpu")
    on_gpu = [*SOUP, "--device", "cuda"]
    cached = {**os.environ, "CELLWARP_CACHE": "cache"}
    assert state(*on_gpu, env=cached) == expected
    whole = {entry: entry.read_bytes() for entry in Path("cache").iterdir()}
    assert whole
    assert state(*on_gpu, env=cached) == expected
    for entry, content in whole.items():
        entry.write_bytes(content[:500] + bytes(100) + content[600:])
    assert state(*on_gpu, env=cached) == expected
    for entry, content in whole.items():
        assert entry.read_bytes() == content or entry.suffix == ".card"  # that one is timed anew
    assert state(*on_gpu, env={**os.environ, "CELLWARP_CACHE": "/dev/null/cache"}) == expected


def test_refusals():
    assert "the GPU has" in refusal("run", "--size", "4e6x4e6", "--soup", 0.5, "--device", "cuda")
    assert "cuda:99" in refusal("run", *SOUP, "--device", "cuda:99")
    no_compiler = {**os.environ, "CELLWARP_CACHE": "cache", "CELLWARP_NVRTC": "/none"}
    assert "NVRTC" in refusal("run", *SOUP, "--device", "cuda", env=no_compiler)


@pytest.mark.parametrize("size", ["32x32", "4096x4096"])
def test_ctrl_c(size):
    terminal, far_end = pty.openpty()
    endless = ["--size", size, "--soup", 0.4, "-g", "1e15", "--device", "cuda"]
    with running(*endless, stderr=far_end) as process:
        read_until(terminal, rb"stepping")
        assert stop(process) == 130
        read_until(terminal, rb"cellwarp: interrupted")
    os.close(terminal)
    os.close(far_end)
