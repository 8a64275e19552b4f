"""The ant commands on hexagons and triangles, and the rules that MIN MAX lists."""

import csv

import pytest
from program import cellwarp, refusal

on_gpu = pytest.mark.skipif("cuda:0" not in cellwarp("devices").stdout, reason="no GPU")
WALKERS = ["--device=cpu", "--engine=reference", pytest.param("--device=cuda", marks=on_gpu)]


def ants(*arguments, stdin=""):
    done = cellwarp("ants", *arguments, stdin=stdin.encode())
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def columns(text, *names):
    return [tuple(row[name] for name in names) for row in csv.DictReader(text.splitlines())]


@pytest.mark.parametrize("walker", WALKERS)
def test_the_highways_that_golly_lists(walker):
    """From Tim Hutton's notes in HexTurmite-gen.py and TriTurmite-gen.py."""
    jobs = """lattice;rule
        hex;{{{1,16,0},{0,8,0}}}
        hex;{{{1,8,1},{1,1,0}},{{1,8,0},{1,2,0}}}
        hex;{{{1,4,0},{1,8,1}},{{1,2,0},{1,16,0}}}
        triangular;{{{1,1,1},{1,2,0},{2,1,1}},{{2,2,1},{2,2,1},{1,4,0}}}
    """
    rows = ants("sweep", "-", "-", "1e6", 2048, walker, stdin=jobs)
    assert columns(rows, "period", "onset") == [
        ("8", "1"),  # "a period-8 glider"
        ("61", "41884"),  # "after 40k"
        ("62", "306323"),  # "after 300k"
        ("408", "15684"),  # "makes a highway"
    ]
    proofs = ants("prove", "-", "-", "1e6", walker, stdin=rows)
    same = ("rule", "lattice", "period", "dx", "dy")
    assert columns(proofs, *same) == columns(rows, *same)
    assert ants("verify", "-", stdin=proofs) == "4 proved and accepted, 0 unresolved\n"


def test_a_period_too_long_for_the_sweep_is_proved_on_hexagons():
    """Those notes give this ant a highway after about 5 million steps."""
    proof = ants("prove", "-", "-", "2e7", "--lattice", "hex", stdin="R2L1")
    assert columns(proof, "period", "onset") == [("62976", "5528571")]
    assert ants("verify", "-", stdin=proof) == "1 proved and accepted, 0 unresolved\n"


def test_a_lattice_is_recorded_unless_all_are_square():
    rows = ants("sweep", 2, 2, 100, "--lattice", "hex", "--bg-seeds", 1)
    assert rows.startswith("rule,lattice,bg_seed,n,")
    assert ants("sweep", "-", "-", 100, stdin=rows) == rows
    square = ants("sweep", 2, 2, 100, "--lattice", "square")
    assert square.startswith("rule,n,")
    mixed = ants("sweep", "-", "-", 100, stdin=square + rows)
    assert columns(mixed, "lattice")[:2] == [("square",), ("hex",)]
    typed = ants("sweep", "-", "-", 100, "--lattice", "hex", stdin="r1l2 1\n")
    assert typed.splitlines()[1] in rows.splitlines()


def test_the_order_of_words():
    rows = ants("sweep", 1, 2, 0, "--turns", "LRNU")
    assert [rule for (rule,) in columns(rows, "rule")] == ["RL", "RU", "NU", "UR", "NR", "UN", "RN"]


def test_only_parts_of_one_set_of_rules_are_joined(tmp_path):
    def part(number, *options):
        path = tmp_path / f"{number}{''.join(options)}.csv"
        ants("sweep", 2, 2, 500, *options, "--shard", f"{number}/2", "-o", path)
        return path

    options = ("--lattice=triangular", "--turns=LRU")
    first = part(0, *options)
    assert ants("join", first, part(1, *options)) == ants("sweep", 2, 2, 500, *options)
    for others in (options[:1], ("--lattice=hex",), (*options, "--states=1")):
        assert "jobs" in refusal("ants", "join", first, part(1, *others))


@pytest.mark.parametrize(
    ("arguments", "jobs", "cause"),
    [
        ("sweep - - 9 --lattice triangular", "RL\nRLN", "line 2: rule \"RLN\": letter 3 is 'N'"),
        ("sweep - - 9 --lattice hex", "R1L", "letter 3 is 'L', not a turn of the hex lattice"),
        ("sweep - - 9", "R1L1", "such turns need the hex lattice"),
        ("sweep - - 9 --lattice triangular", "{{{0,1,0},{0,8,0}}}", "on colour 1: the turn is 8"),
        ("sweep - - 9 --lattice triangular", "{{{0,0,0}}}", "halt or split"),
        ("sweep - - 9", "rule,lattice\nRL,cubic", 'line 2: the lattice is "cubic"'),
        ("sweep 2 2 9 --lattice triangular --turns LN", "", "letter 2 is 'N'"),
        ("sweep - - 9 --states 2", "RL", "not of a list"),
        ("probe 9 --lattice hex", "R1L1", "only on the square lattice"),
        ("probe 9", "rule,lattice\nRL,triangular", "line 2: a probe measures only on the square"),
    ],
)
def test_refusals(arguments, jobs, cause):
    done = cellwarp("ants", *arguments.split(), stdin=jobs.encode())
    assert done.returncode and not done.stdout
    assert cause in done.stderr
