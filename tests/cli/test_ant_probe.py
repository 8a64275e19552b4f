"""cellwarp ants probe."""

import csv

import pytest
from program import ROOT, cellwarp, refusal

KNOWN = (ROOT / "tests/data/ants/probe_20_2048.csv").read_text()
on_gpu = pytest.mark.skipif("cuda:0" not in cellwarp("devices").stdout, reason="no GPU")
DEVICES = ["--device=cpu", pytest.param("--device=cuda", marks=on_gpu)]


def probe(jobs, *arguments):
    done = cellwarp("ants", "probe", *arguments, stdin=jobs.encode())
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def rows(text):
    return list(csv.DictReader(text.splitlines()))


@pytest.mark.parametrize("walker", [*DEVICES, "--engine=reference"])
def test_the_known_probe(walker):
    assert probe("RLR\nRRLL\nRLRLLRRLRLR\n", 20, 2048, walker) == KNOWN


@pytest.mark.parametrize("device", DEVICES)
def test_lanes_slices_and_pool_change_nothing(device):
    sizes = "--lanes=2", "--slice=30011", "--pool-tiles=36"
    assert probe(KNOWN, 20, 2048, device, *sizes) == KNOWN


@pytest.mark.parametrize("device", DEVICES)
def test_seeds_turmites_and_noise(device):
    jobs = "RLR\nRNLU\n{{{1,8,1},{1,8,1}},{{1,2,1},{0,1,0}}}\n"
    arguments = 12, 1000, "--bg-seeds=1..2", "--turn-noise=0.05", "--noise-seed=3"
    found = probe(jobs, *arguments, device)
    assert found == probe(jobs, *arguments, "--engine=reference")
    assert found != probe(jobs, *arguments[:3], device)
    assert found.startswith("rule,bg_seed,k,")
    assert [row["bg_seed"] for row in rows(found) if row["k"] == "12"] == ["1", "2"] * 3


def test_an_escape_marks_all_rows_of_its_job():
    found = [(row["rule"], row["k"], row["escaped"]) for row in rows(probe("RL\nN\nR\n", 14, 200))]
    assert found[:5] == [("RL", str(k), "true") for k in range(9, 14)]
    assert found[5:] == [("R", str(k), "false") for k in range(9, 15)]


@pytest.mark.parametrize("arguments", [[], [8], [63], ["1e8"], ["many"]])
def test_bad_octaves(arguments):
    assert "MAX_LOG2" in refusal("ants", "probe", *arguments, stdin=b"RL\n", status=2)


def test_a_job_without_rows_repeats_no_other():
    assert [row["rule"] for row in rows(probe("N\nRL\nN\nN", 9, 64))] == ["RL"]
