"""cellwarp ants tally, and replicates over noise seeds."""

import collections
import csv
import subprocess

import pytest
from program import cellwarp, command

HEADER = "rule,outcome,period,dx,dy,onset,proved_at\n"
LANGTON = "RL,highway,104,-2,2,9976,9977\n"
MASK = 2**64 - 1
on_gpu = pytest.mark.skipif("cuda:0" not in cellwarp("devices").stdout, reason="no GPU")
DEVICES = ["--device=cpu", pytest.param("--device=cuda", marks=on_gpu)]


def run(*arguments, stdin=""):
    return subprocess.run(command("ants", *arguments), input=stdin, capture_output=True, text=True)


def ants(*arguments, stdin=""):
    done = run(*arguments, stdin=stdin)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def rows(text):
    return list(csv.DictReader(text.splitlines()))


def mix(z):
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK
    z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
    return z ^ z >> 31


def kind_by_definition(row):
    if not row["period"]:
        return ""
    rule, reach = row["rule"], range(-int(row["patch"]), int(row["patch"]) + 1)
    seed = mix(int(row["bg_seed"]) ^ 0x2545F4914F6CDD1D)
    board = {
        (x, y): mix(seed ^ (x % 2**32 << 32 | y % 2**32)) % len(rule) for x in reach for y in reach
    }
    x = y = heading = 0
    turns = ""
    for _ in range(int(row["proved_at"]) + int(row["period"])):
        colour = board.get((x, y), 0)
        board[x, y] = (colour + 1) % len(rule)
        turns += str("NRUL".index(rule[colour]))
        heading = (heading + int(turns[-1])) % 4
        x, y = x + (0, 1, 0, -1)[heading], y + (-1, 0, 1, 0)[heading]
    word = turns[int(row["proved_at"]) :]
    words = word, word.translate(str.maketrans("13", "31"))
    kind = 0xCBF29CE484222325
    for digit in min(w[i:] + w[:i] for w in words for i in range(len(w))).encode():
        kind = (kind ^ digit) * 0x100000001B3 & MASK
    return f"{kind:016x}"


def test_kinds_are_as_defined():
    rules = "RRL RLLL LLLR RLR RRRR NLU RNU LRNU RRLRLL"
    boards = "--bg-seeds=1160..1200", "--patch=5"
    text = ants("prove", "-", "-", 4000, *boards, stdin="\n".join(rules.split()))
    groups = collections.defaultdict(list)
    for row in rows(text):
        groups[row["rule"], kind_by_definition(row)].append(row)
    wanted = [
        {**group[0], "kind": kind, "count": str(len(group)), "share": f"{len(group) / 41:.6g}"}
        for (_, kind), group in groups.items()
    ]
    wanted.sort(key=lambda row: (rules.split().index(row["rule"]), -int(row["count"])))
    assert {row["outcome"] for row in wanted} == {"highway", "cycle", "unresolved"}
    # With little memory, the batches are small and the plain walker does the work.
    for options in (["--threads=1"], ["--threads=3"], ["--threads=2", "--max-memory=300K"]):
        assert rows(ants("tally", "-", *options, stdin=text)) == wanted


def test_highways_of_one_period_and_displacement_are_told_apart():
    text = ants("prove", "-", "-", "1e5", "--bg-seeds=1..2", "--patch=3", stdin="RRRRRL")
    kinds = [row for row in rows(ants("tally", "-", stdin=text)) if row["period"] == "84"]
    assert len({row["kind"] for row in kinds}) == len(kinds) > 1
    assert len({tuple(sorted(abs(int(row[d])) for d in ("dx", "dy"))) for row in kinds}) == 1
    assert [row["kind"] for row in kinds] == [kind_by_definition(row) for row in kinds]


@pytest.mark.parametrize("device", DEVICES)
def test_the_rare_highway_is_found_drawn_and_added_up(device, tmp_path):
    text = ants("prove", "-", "-", "1e8", "--bg-seeds=1..1e4", "--patch=5", device, stdin="LLLR")
    tally = ants("tally", "-", stdin=text)
    counts = collections.Counter(row["period"] for row in rows(text))
    assert [(row["period"], int(row["count"])) for row in rows(tally)] == counts.most_common()
    assert list(counts) == ["52", "156"]
    assert ants("verify", "-", stdin=tally) == "2 proved and accepted, 0 unresolved\n"
    ants("sheet", "-", "--tile=64", "-o", tmp_path / "kinds.png", stdin=tally)
    doubled = [{**row, "count": str(2 * int(row["count"]))} for row in rows(tally)]
    assert rows(ants("tally", "-", stdin=tally + text)) == doubled


def test_a_mirror_image_and_another_spelling_have_the_same_kind():
    text = ants("prove", "-", "-", "1e5", stdin="RL\nLR\n{{{1,2,0},{0,8,0}}}")
    kinds = [row["kind"] for row in rows(ants("tally", "-", stdin=text))]
    assert len(kinds) == 3 and len(set(kinds)) == 1


@pytest.mark.parametrize("lattice", ["hex", "triangular"])
def test_other_lattices(lattice):
    text = ants("prove", 2, 4, 3000, "--lattice", lattice, "--bg-seeds=1..2", "--patch=1")
    tally = ants("tally", "-", stdin=text)
    assert tally == ants("tally", "-", "--max-memory=1M", stdin=text)
    assert sum(int(row["count"]) for row in rows(tally)) == len(rows(text))
    assert {row["lattice"] for row in rows(tally)} == {lattice}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "there is no header of ants prove"),
        ("RL\n", "line 1: there is no column outcome"),
        (HEADER + LANGTON + "RL,highway,104,-2", "line 3: the row is cut short"),
        (HEADER + LANGTON + LANGTON.replace("RL", "RLR"), "job 2 (RLR): the ant does not repeat"),
        (HEADER + LANGTON.replace("104", "0"), "job 1: a period is at least 1"),
        (HEADER + LANGTON.replace("highway", "cycle"), "does not go with the displacement"),
    ],
)
def test_bad_rows_are_refused_and_the_old_tally_stays(text, cause, tmp_path):
    path = tmp_path / "kinds.csv"
    path.write_text("older")
    done = run("tally", "-", "-o", path, stdin=text)
    assert done.returncode == 1 and cause in done.stderr and done.stderr.count("\n") == 1
    assert path.read_text() == "older"


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("question", [("sweep", "-", "-", 3000, 256), ("probe", 10, 256)])
def test_noise_seeds_are_replicates(question, device):
    noisy, jobs = (*question, "--turn-noise=0.1", "--bg-seeds=1..2"), "RL\nRLR 9"
    text = ants(*noisy, "--noise-seeds=7..9", device, stdin=jobs)
    wanted = [
        {**row, "noise_seed": str(seed)}
        for seed in (7, 8, 9)
        for row in rows(ants(*noisy, "--noise-seed", seed, "--engine=reference", stdin=jobs))
    ]
    assert rows(text) == sorted(wanted, key=lambda row: row["bg_seed"])
    assert ants(*noisy, "--noise-seeds=1..2", device, stdin=text) == text
    assert "needs --turn-noise" in run(*question, "--noise-seeds=1..2", stdin=jobs).stderr


def test_a_sheet_draws_each_replicate_with_its_own_noise(tmp_path):
    def draw(*noise):
        text = ants("sweep", 2, 2, 500, "--turn-noise=0.1", *noise)
        ants("sheet", "-", "--turn-noise=0.1", *noise[1:], "-o", tmp_path / "a.png", stdin=text)
        return (tmp_path / "a.png").read_bytes()

    assert draw("--noise-seeds=5") == draw("--heuristic", "--noise-seed=5") != draw()
