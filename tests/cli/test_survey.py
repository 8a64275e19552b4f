"""cellwarp survey: its lists, files and parts. The package's tests check the numbers."""

import csv
import gzip
import json
import signal
import subprocess
import time
from pathlib import Path

import pytest
from mpi import mpirun, needs_mpi
from PIL import Image
from program import PATIENCE, cellwarp, command, refusal

SMALL = ["--size", 12, "-g", 8, "--soups", 1]
TABLE = "@RULE Odd\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:permute\n0,1,0,0,0,2,\n"
MIXED = "Life\n3D4,5/5\nRule30\nB2/S/C3\nB36/S23\n"


def survey(*arguments, **settings):
    done = cellwarp("survey", *arguments, **settings)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def names(text):
    return [row["rule"] for row in csv.DictReader(text.splitlines())]


@pytest.mark.parametrize(
    "saved",
    [
        b"life\n3D4,5/5",
        b"\xef\xbb\xbfB3/S23\r\n\r\n  3D4,5/5  \r\n",
        b'# mine\n23/3 # Conway\'s\n"3D4,5/5"\n',
        b',Rule,note\n0,B3/S23,"a, b"\n1,"3D4,5/5",\n,,\n',
        b"rule;density\nB3/S23;0,5\n3D4,5/5;0,1\n",
        b"n\trule\n\tB3/S23\n2\t3D4,5/5\n",
        gzip.compress(b"B3/S23\n3D4,5/5\n", mtime=0),
    ],
)
def test_lists_as_they_are_saved(saved):
    assert names(survey("-", *SMALL, stdin=saved)) == ["B3/S23", "3D4,5/5"]


def test_a_table_keeps_its_path_as_text():
    Path('=a,"b".rule').write_text(TABLE)
    rows = survey('=a,"b".rule', *SMALL)
    assert names(rows) == ['\'=a,"b".rule']
    assert survey("-", *SMALL, stdin=rows.encode()) == rows


def test_tables_are_found_beside_the_list():
    Path("mine").mkdir()
    Path("mine/Odd.rule").write_text(TABLE)
    Path("mine/list.txt").write_text("Odd\n")
    assert names(survey("mine/list.txt", *SMALL)) == ["Odd"]


def test_lifelike_rules_are_spelt_and_run_as_a_list_of_them_is():
    rows = survey("lifelike", *SMALL, "--shard", "3/200")
    assert len(rows.splitlines()) > 2600
    again = survey("-", *SMALL, "--sheet", "map.png", stdin=rows.encode())
    assert again.splitlines() == [line for line in rows.splitlines() if line[0] != "#"]
    assert Image.open("map.png").size == (1584, 1668)


def test_threads_and_memory_change_nothing():
    rows = survey("elementary", *SMALL, "--threads", 1)
    assert survey("elementary", *SMALL, "--threads", 5, "--max-memory", "1K") == rows


def test_parts_join():
    Path("list.txt").write_text(MIXED)
    for i in range(2):
        survey("list.txt", *SMALL, "--shard", f"{i}/2", "-o", f"{i}.part")
    assert survey("--join", "1.part", "0.part", "--sheet", "map.png") == survey("list.txt", *SMALL)
    assert "missing" in refusal("survey", "--join", "1.part")
    survey("list.txt", *SMALL, "--seed", 1, "--shard", "0/2", "-o", "0.part")
    assert "--seed" in refusal("survey", "--join", "0.part", "1.part")


def test_it_goes_on_from_its_journal():
    Path("list.txt").write_text(MIXED)
    whole = survey("list.txt", *SMALL, "--sheet", "whole.png")
    job = ["list.txt", *SMALL, "--shard", "0/1", "-o", "rows.part"]
    survey(*job)
    part = Path("rows.part").read_text()
    Path("rows.part.unfinished").write_text(part[: part.index("Rule30") + 9])
    assert "--soups" in refusal("survey", *job, "--soups", 2)
    assert json.loads(survey(*job, "--resume", "--json"))["kept"] == 2
    assert survey("--join", "rows.part") == whole
    assert not Path("rows.part.unfinished").exists()


def test_an_interruption_keeps_the_rows():
    job = command("survey", "lifelike", "--device", "cpu", "--threads", 1, "-o", "rows.csv")
    journal, deadline = Path("rows.csv.unfinished"), time.monotonic() + PATIENCE
    with subprocess.Popen([*job, "--size", "256", "--soups", "1"], stderr=subprocess.PIPE) as run:
        while time.monotonic() < deadline and not (
            journal.exists() and "B1/S," in journal.read_text()
        ):
            time.sleep(0.02)
        run.send_signal(signal.SIGINT)
        assert b"kept in rows.csv.unfinished" in run.communicate(timeout=PATIENCE)[1]
    assert run.returncode == 130
    assert not Path("rows.csv").exists()


def test_a_sheet_has_space_time_pictures():
    survey("-", "--size", 128, "-g", 200, "--sheet", "sheet.png", stdin=b"Rule170\nRule0\n")
    sheet = Image.open("sheet.png")
    lines = [sheet.crop((12, y, 140, y + 1)).tobytes() for y in range(12, 140)]
    assert len(set(lines[0])) == 2
    assert lines == [lines[0][y:] + lines[0][:y] for y in range(128)]
    assert len(set(sheet.crop((152, 13, 280, 140)).tobytes())) == 1


@pytest.mark.parametrize(
    ("saved", "options", "cause"),
    [
        (b"Life\n\nB9/S\n", [], "line 3"),
        (b"# none\n", [], "no rules"),
        (b"a,rule\n1\n", [], "line 2 has no rule"),
        (b"B3/S23:T8,8\n", [], "own size"),
        (b"Life\0\n", [], "not text"),
        (b"3D4,5/5\n", ["--size", "8x8"], "needs 3 sides"),
        (b"Life\n", ["--size", "2e9"], "2^24"),
        (b"Life\n", ["-g", 4, "--window", 5], "window"),
        (b"Life\n", ["--soups", 0], "soups"),
        (b"Life\n", ["--max-memory", "1K"], "needs"),
    ],
)
def test_refusals_leave_nothing(saved, options, cause):
    assert cause in refusal("survey", "-", "-o", "rows.csv", *options, stdin=saved)
    assert not list(Path().iterdir())


@needs_mpi
def test_ranks_give_the_same_rows():
    done = mpirun(2, "survey", "elementary", *SMALL, "-o", "rows.csv")
    assert done.returncode == 0, done.stderr
    assert Path("rows.csv").read_text() == survey("elementary", *SMALL)
