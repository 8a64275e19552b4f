"""The record arrays hold what the program prints."""

import csv
import signal

import pytest
from helpers import program

from cellwarp import ants


def assert_equals_csv(records, text):
    rows = list(csv.DictReader(text.splitlines()))
    assert list(records.dtype.names) == list(rows[0])
    assert len(records) == len(rows)
    for record, row in zip(records, rows):
        for name, shown in row.items():
            value = record[name].item()
            if shown == "":
                assert value == (-1 if name == "onset" else 0)
            elif isinstance(value, float):
                assert value == pytest.approx(float(shown), abs=1e-3)
            else:
                assert str(value).lower() == shown.lower()


def test_sweep():
    records = ants.sweep(ants.rules(2, 4), 1e5, 512)
    assert_equals_csv(records, program("ants", "sweep", 2, 4, "1e5", 512))
    assert records.period[0] == 104


def test_seeds():
    records = ants.sweep(["rl", "RRL"], 5000, 64, bg_seeds=range(3, 6), patch=4)
    options = ["--bg-seeds", "3..5", "--patch", 4]
    text = program("ants", "sweep", "-", "-", 5000, 64, *options, input="RL\nRRL\n")
    assert_equals_csv(records, text)


def test_highways_are_checked_unless_heuristic():
    assert ants.sweep("RRRRRLRR", 2e7, 256)[["period", "dy", "onset"]].item() == (0, 0, -1)
    assert ants.sweep("RRRRRLRR", 2e7, 256, heuristic=True).period[0] == 48


@pytest.mark.parametrize(
    ("run", "length", "limit"),
    [
        (ants.sweep, 1e5, {"pool_tiles": 12}),
        (ants.prove, 1e7, {"max_memory": 1 << 20}),
        (ants.probe, 17, {"pool_tiles": 12}),
    ],
)
def test_a_job_that_does_not_fit_leaves_the_other_rows(run, length, limit):
    with pytest.raises(MemoryError, match=r"job 2 \(RRLLLRLLLRRR\)") as failure:
        run(["RRLLL", "RRLLLRLLLRRR", "RRRLL"], length, device="cpu", **limit)
    rows, expected = failure.value.rows, run(["RRLLL", "RRRLL"], length)
    assert rows.rule[rows.out_of_memory].tolist() == ["RRLLLRLLLRRR"]
    assert rows[~rows.out_of_memory][list(expected.dtype.names)].tolist() == expected.tolist()


def test_ctrl_c_keeps_the_finished_rows():
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.3)  # of CPU time; the second job never ends
    try:
        with pytest.raises(KeyboardInterrupt) as stop:
            ants.sweep(["RL", "RR"], 1e15, 512, device="cpu", threads=1)
    finally:
        signal.signal(signal.SIGVTALRM, before)
    assert stop.value.rows[["rule", "period"]].tolist() == [("RL", 104)]


def test_prove():
    assert_equals_csv(ants.prove(ants.rules(2, 3), 1e5), program("ants", "prove", 2, 3, "1e5"))


def test_probe():
    text = program("ants", "probe", 14, 128, input="RLR\nRL\nRRLL\n")
    assert_equals_csv(ants.probe(["RLR", "RL", "RRLL"], 14, 128), text)


@pytest.mark.parametrize("run", [ants.sweep, ants.prove, ants.probe])
def test_no_rules_and_bad_rules(run):
    assert len(run([], 10)) == 0
    with pytest.raises(ValueError, match="X"):
        run(["RL", "RXL"], 10)


def test_noise_seeds_are_replicates():
    rows = ants.sweep(["RL", "RLR"], 3000, 256, bg_seeds=[4, 5], turn_noise=0.1, noise_seeds=[7, 8])
    options = "--bg-seeds=4..5", "--turn-noise=0.1", "--noise-seeds=7..8"
    text = program("ants", "sweep", 2, 3, 3000, 256, *options)
    lines = [line for line in text.splitlines() if not line.startswith(("RLL", "RRL"))]
    assert_equals_csv(rows, "\n".join(lines))
    with pytest.raises(ValueError, match="needs turn_noise"):
        ants.sweep("RL", 10, noise_seeds=[1])


def test_tally(tmp_path):
    proofs = ants.prove(ants.rules(3, 4), 6000, bg_seeds=range(1, 31), patch=2)
    path = tmp_path / "proofs.csv"
    program("ants", "prove", 3, 4, 6000, "--bg-seeds=1..30", "--patch=2", "-o", path)
    kinds = ants.tally(proofs)
    shown = list(csv.DictReader(program("ants", "tally", path).splitlines()))
    assert list(kinds.dtype.names) == list(shown[0])
    assert kinds[["rule", "bg_seed", "kind", "count"]].tolist() == [
        (row["rule"], int(row["bg_seed"]), row["kind"], int(row["count"])) for row in shown
    ]
    assert ants.tally(kinds).tolist() == kinds.tolist()
    assert len(ants.tally(proofs[:0])) == 0
    with pytest.raises(TypeError, match="records of prove"):
        ants.tally(ants.sweep("RL", 10))


@pytest.mark.parametrize(("lattice", "states"), [("hex", 0), ("triangular", 1)])
def test_lattices(lattice, states):
    records = ants.sweep(ants.rules(2, 2, lattice=lattice, states=states), 999, lattice=lattice)
    options = ["--lattice", lattice, *(["--states", states] if states else [])]
    assert_equals_csv(records, program("ants", "sweep", 2, 2, 999, *options))
