"""Options, output streams and exit statuses."""

import json
import os
import re
import resource
import shlex
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest
from program import GUN, PATIENCE, PROGRAM, ROOT, cellwarp, command, refusal, state, summary

SOUP = ["--size", "64x48", "--soup", 0.4]
NO_GPU = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}


def test_version():
    release = re.search(r"^## (\d+\.\d+\.\d+)$", (ROOT / "CHANGELOG.md").read_text(), re.M)[1]
    assert cellwarp("--version").stdout == f"cellwarp {release}\n"
    assert f'\nversion = "{release}"\n' in (ROOT / "pyproject.toml").read_text()


@pytest.mark.parametrize("arguments", ["-h", "--help", "run -h", "help run", "devices --help"])
def test_help_leads_with_examples(arguments):
    done = cellwarp(*arguments.split())
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("Examples:\n  cellwarp ")


def test_the_examples_in_the_help_run():
    Path("examples").symlink_to(ROOT / "examples")
    examples = re.findall(r"^  (cellwarp .*)", cellwarp("run", "-h").stdout, re.M)
    assert len(examples) >= 3
    for example in examples:
        shortened = re.sub(r"-g \S+", "-g 3", example).replace("cellwarp", shlex.quote(PROGRAM))
        done = subprocess.run(shortened, shell=True, capture_output=True, timeout=PATIENCE)
        assert done.returncode == 0, done.stderr


def options_of(*words):
    """The command, name, placeholder and help of each option, from this command down."""
    text = cellwarp(*words, "--help").stdout.partition("Usage:")[2]
    if " COMMAND " in text:
        for name in re.findall(r"^  ([a-z]+)  ", text, re.M):
            yield from options_of(*words, name)
    for row in re.findall(r"^(?:  -., |      )--([\w-]+)=?(\S*)(.*(?:\n {7}.*)*)", text, re.M):
        yield " ".join(words), *row[:2], " ".join(row[2].split())


def test_commands_describe_an_option_in_the_same_words():
    rows = list(options_of())
    assert {"run", "survey", "ants tally"} <= {row[0] for row in rows}
    assert [row for row in rows if "the default" in row[3]] == []
    placeholders, texts = defaultdict(set), defaultdict(set)
    for _, name, placeholder, text in rows:
        placeholders[name].add(placeholder)
        texts[name].add(re.split(r" \(default:|, for ", text)[0])
    differ = {name for name, found in placeholders.items() if len(found) > 1}
    assert differ == {"output", "frames", "stats", "slice", "soup"}  # they take other things
    for name in "edges", "symmetry", "shard", "max-memory", "rule-path", "patch", "fps", "exit":
        assert len(texts[name]) == 1, texts[name]


def test_no_command_shows_the_help_as_an_error():
    done = cellwarp()
    assert (done.returncode, done.stdout) == (2, "")
    assert "devices" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("walk", 'unknown command "walk"'),
        ("--fast", 'unknown option "--fast"'),
        ("devices all", 'unexpected argument "all"'),
        ("run", "give a pattern file"),
        ("run a.rle b.rle", 'unexpected argument "b.rle"'),
        ("run a.rle --soup 0.5", "one or the other"),
        ("run a.rle --fast", "--fast: unknown option"),
        ("run a.rle -g", "-g: missing argument"),
        ("run a.rle --size 64x", "--size must be"),
        ("run a.rle --size 0x64", "--size must be"),
        ("run a.rle --size 8x8x", "--size must be"),
        ("run a.rle --edges round", "dead or wrap"),
        ("run a.rle --engine warp", "--engine must be"),
        ("run a.rle --device gpu", "cuda:N"),
        ("run a.rle --device cuda:", "cuda:N"),
        ("run a.rle --threads 0", "--threads must be"),
        ("run a.rle --max-memory 4X", "--max-memory must be"),
        ("run a.rle --size 8x8x0", "--size must be"),
        ("run a.rle --size 8x8x8x8", "--size must be"),
        ("run a.rle --noise 1.5", "from 0 to 1"),
        ("run a.rle --shape circle", "give --soup"),
        ("run --size 8x8 --scatter 3", "give --soup"),
        ("run --soup 1 --scatter 0", "at least 1"),
        ("run --soup 1 --shape star", "--shape must be all, rect:WxH"),
        ("run --soup 1 --shape rect:8", "--shape must be"),
        ("run --soup 1 --shape circle:0", "--shape must be"),
        ("run --soup 1 --shape circles", "--shape must be"),
        ("run --soup 1 --shape text:", "--shape must be"),
        ("run --soup 35", "from 0 to 1"),
        ("run --soup nan", "from 0 to 1"),
    ],
)
def test_bad_usage(arguments, says):
    assert says in refusal(*arguments.split(), status=2)


@pytest.mark.parametrize(
    ("text", "count"),
    [("010", 10), ("1e3", 1000), ("2.5E+2", 250), ("2^10", 1024), ("7^0", 1), ("3.0", 3)],
)
def test_counts(text, count):
    assert summary(*SOUP, "-g", text)["generation"] == count


@pytest.mark.parametrize(
    "text",
    [
        "",
        "-1",
        "1.5",
        "1e",
        "1e-3",
        "1e1000",
        "2^4000",
        "9^9^9",
        "1e99999999999999999999",
        "0x10",
        "1,000",
        "1\n2",
    ],
)
def test_what_is_no_count(text):
    assert "--generations must be" in refusal("run", *SOUP, "-g", text, status=2)


@pytest.mark.parametrize("text", ["1e20", "2^64", str(2**64)])
def test_most_counts_have_64_bits(text):
    assert "--seed must be" in refusal("run", *SOUP, "--seed", text, status=2)


def test_large_counts_are_exact():
    assert state(*SOUP, "--seed", "2^63") == state(*SOUP, "--seed", 2**63)
    assert state(*SOUP, "--seed", 2**64 - 1) != state(*SOUP, "--seed", 2**64 - 2)
    assert state(*SOUP) == state(*SOUP, "--seed", 0)


def test_the_json_summary():
    found = summary(GUN, "--size", "2^8x256", "-g", 30, "--device", "cpu")
    assert re.fullmatch("[0-9a-f]{16}", found.pop("hash"))
    assert found.pop("step_seconds") >= 0
    assert found == {
        "rule": "B3/S23:P256,256",
        "generation": 30,
        "population": 36 + 5,
        "bbox": [-18, -4, 36, 12],
        "engine": "dense",
        "device": "cpu",
    }
    assert summary("--size", "8x8", "--soup", 0)["bbox"] is None


def test_the_readable_summary():
    lines = cellwarp("run", *SOUP, "-g", 9).stdout.splitlines()
    shown = dict(line.split(maxsplit=1) for line in lines)
    expected = state(*SOUP, "-g", 9)
    for key in ("rule", "generation", "population", "hash"):
        assert shown[key] == str(expected[key])


def test_size_and_edges_are_the_suffixes():
    soup = ["--soup", 0.4, "-g", 20]
    assert state(*soup, "--size", "40x30") == state(*soup, "--rule", "Life:P40,30")
    assert state(*soup, "--size", "40x30", "--edges", "wrap") == state(
        *soup, "--rule", "23/3:T40,30"
    )


@pytest.mark.parametrize(
    ("options", "rule"),
    [
        ("--rule Life:K30*+1,20 --edges wrap", "B3/S23:T30,20"),
        ("--rule Life:T30+5,20 --edges wrap", "B3/S23:T30,20"),
        ("--rule Life:S20 --edges dead --size 8x9", "B3/S23:P8,9"),
        ("--rule Life:K30,20* --size 8x9", "B3/S23:K8,9*"),
        ("--rule Life:T30+5,20 --size 40x9", "B3/S23:T40+5,9"),
        ("--rule 4555 --size 8x7x6 --edges wrap", "3D4,5/5:T8,7,6"),
    ],
)
def test_size_and_edges_override_their_part(options, rule):
    assert summary("--soup", 0.3, *options.split())["rule"] == rule


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ("--rule 4555", "needs a depth"),
        ("--rule 4555 --size 8x8", "needs a depth"),
        ("--size 8x8x8", "needs a 3D rule"),
        ("--rule 4555:K8*,8 --size 8x8x8", "without a twist"),
        ("--rule Life:S8 --size 8x9", "must be equal"),
        ("--rule 4555 --size 8x8x8 --region 0,0,2,2", "a 3D world has none"),
        ("--rule 4555 --size 8x8x3e9", "8x8x3000000000 world is too large"),
        ("--rule 4555 --size 2e9x2e9x2e9", "needs"),
    ],
)
def test_worlds_that_cannot_be(options, says):
    assert says in refusal("run", "--soup", 0.3, *options.split())


def test_the_summary_in_3d():
    full = ["--rule", "4555", "--size", "5x4x3", "--soup", 1]
    assert summary(*full)["bbox"] == [-2, -2, -1, 5, 4, 3]
    assert "-2, -2, -1, 5, 4, 3 (x, y, z, width, height, depth)" in cellwarp("run", *full).stdout


def test_a_rule_without_a_topology_keeps_the_files():
    pattern = b"x = 3, y = 1, rule = Life:T8,9\n3o!"
    assert summary("-", "--rule", "HighLife", stdin=pattern)["rule"] == "B36/S23:T8,9"


@pytest.mark.parametrize(
    "options",
    ["--engine reference", "--engine dense --threads 3", "--device cpu --max-memory 1.5G"],
)
def test_compute_options_change_no_cell(options):
    assert state(*SOUP, "-g", 33, *options.split()) == state(*SOUP, "-g", 33)


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_cells_on_standard_output_stand_alone(name):
    done = cellwarp("run", *SOUP, "-o", name, "--json")
    assert done.stdout.startswith("#CXRLE")
    assert done.stdout.endswith("!\n")
    assert summary("-", stdin=done.stdout.encode())["hash"] == json.loads(done.stderr)["hash"]


@pytest.mark.parametrize(
    ("path", "says"), [("missing/out.rle", "No such file"), ("out.jpg", "must end in .rle")]
)
def test_the_output_is_checked_before_the_run(path, says):
    assert says in refusal("run", *SOUP, "-g", "1e18", "-o", path)


def test_a_failed_save_leaves_the_older_file():
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    Path("out.rle").write_text("older")
    assert "File too large" in refusal("run", *SOUP, "-o", "out.rle", preexec_fn=limit_file_size)
    assert os.listdir() == ["out.rle"]
    assert Path("out.rle").read_text() == "older"


@pytest.mark.parametrize("options", [[], ["-o", "-"]])
def test_a_full_standard_output_is_a_failure(options):
    with open("/dev/full", "w") as full:
        done = subprocess.run(command("run", *SOUP, *options), stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1
    assert b"No space left" in done.stderr


def test_a_bad_rule():
    assert "9 is outside 0..8" in refusal("run", *SOUP, "--rule", "B39/S23")
    assert 'unknown rule "B3?/S23"' in refusal("run", *SOUP, "--rule", "B3\n/S23")


@pytest.mark.parametrize("engine", ["dense", "reference"])
@pytest.mark.parametrize("options", ["--size 2e9x2e9", "--size 2^15x2^15 --max-memory 16M"])
def test_a_world_too_large_for_memory(options, engine):
    message = refusal("run", "--soup", 0.5, "--engine", engine, *options.split())
    assert re.search(r"needs .*B", message)


def test_cuda_without_a_gpu():
    assert re.search("CUDA|NVIDIA|GPU", refusal("run", *SOUP, "--device", "cuda", env=NO_GPU))
    assert summary(*SOUP, env=NO_GPU)["device"] == "cpu"


def test_devices_says_why_there_is_no_gpu():
    done = cellwarp("devices", env=NO_GPU)
    assert done.returncode == 0
    assert re.fullmatch(r"cpu +.*thread.*GiB\ncuda +none: .+\n", done.stdout)
