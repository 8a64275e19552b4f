"""Runs the examples of the README and the manual, and follows their links.

In a console block, a line `...` stands for any lines. An sh block that only calls cellwarp is run.
Any other needs a marker on the line above it; CONTRIBUTING.md lists them.
"""

import os
import re
import subprocess
from pathlib import Path

import pytest
from manual import MANUAL, README, scripts_of
from program import PATIENCE, PROGRAM, ROOT


def examples_of(page):
    """Each command of the page, with the lines shown under it."""
    found = []
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S):
        assert block.startswith("$ "), f"{page.name}: {block}"
        for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, *shown = re.split(r"(?<!\\)\n", example.removesuffix("\n"))
            found.append((command, shown))
    return found


def matches(shown, output):
    pattern = "".join(r"(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in shown)
    return re.fullmatch(pattern, output) is not None


def only_calls_cellwarp(script):
    commands = re.sub(r"<<'END'\n.*?^END$|[\\|]\n", "", script, flags=re.M | re.S).splitlines()
    return all(re.match(r"(build/)?cellwarp ", command) for command in commands)


def is_accounted_for(marker, script):
    if marker.startswith("tested by "):
        return (ROOT / marker.removeprefix("tested by ")).is_file()
    if marker.startswith("CI stage "):
        return f"\nstage_{marker.removeprefix('CI stage ')}()" in (ROOT / ".ci/run").read_text()
    return marker == "not run: needs a GPU" if marker else only_calls_cellwarp(script)


def scripts_to_run(page):
    blocks = scripts_of(page.read_text())
    return [script for marker, script in blocks if not marker and only_calls_cellwarp(script)]


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    prose = re.sub(r"`[^`\n]*`", "", prose_of(page))
    links = re.findall(r'(?:\]\(|src=")([^)"\s]+)', prose)
    return [link for link in links if "://" not in link]


PAGES = [page for page in MANUAL if examples_of(page)]


@pytest.fixture
def shell(tmp_path_factory):
    programs = tmp_path_factory.mktemp("programs")
    (programs / "cellwarp").symlink_to(PROGRAM)
    Path("build").symlink_to(programs)
    Path("examples").symlink_to(ROOT / "examples")
    # The pages show what a machine without a GPU prints.
    environment = {
        **os.environ,
        "PATH": f"{programs}:{os.environ['PATH']}",
        "CUDA_VISIBLE_DEVICES": "",
    }
    return lambda command, *options: subprocess.run(
        ["bash", *options, "-o", "pipefail", "-c", command],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=PATIENCE,
    )


def test_only_dots_stand_for_other_lines():
    assert matches(["a", "...", "d"], "a\nb\nc\nd\n")
    assert matches(["...", "a", "..."], "a\n")
    assert not matches(["a", "...", "d"], "a\nbd\n")
    assert not matches(["a.c"], "abc\n")
    assert not matches(["a"], "a\nb\n")


def test_the_main_pages_have_examples():
    assert {"ants.md", "command-line.md", "worlds.md"} <= {page.name for page in PAGES}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, shell):
    for command, shown in examples_of(page):
        done = shell(command)
        assert matches(shown, done.stdout), f"$ {command}\n{done.stdout}"
        shows_a_refusal = any(line.startswith("cellwarp: ") for line in shown)
        assert done.returncode in ((1, 2) if shows_a_refusal else (0,)), command


@pytest.mark.skipif(bool(os.environ.get("CELLWARP_TEST_QUICK")), reason="full-sized runs")
@pytest.mark.parametrize("page", list(filter(scripts_to_run, MANUAL)), ids=lambda page: page.name)
def test_scripts(page, shell):
    for script in scripts_to_run(page):
        done = shell(script, "-e")
        assert done.returncode == 0, f"{script}\n{done.stdout}"


@pytest.mark.parametrize(
    "block, accepted",
    [
        ("```sh\ncellwarp devices\n```", True),
        ("```sh\ncellwarp devices\nmake\n```", False),
        ("<!-- not run: needs a GPU -->\n```sh\nmake\n```", True),
        ("<!-- not run: too slow -->\n```sh\ncellwarp devices\n```", False),
        ("<!-- tested by tests/missing.py -->\n```sh\nmake\n```", False),
        ("<!-- CI stage missing -->\n```sh\nmake\n```", False),
    ],
)
def test_a_block_that_is_not_run_needs_a_true_marker(block, accepted):
    [found] = scripts_of(block)
    assert is_accounted_for(*found) == accepted


def test_every_script_is_run_or_marked():
    unmarked = [
        (page.name, script)
        for page in MANUAL
        for marker, script in scripts_of(page.read_text())
        if not is_accounted_for(marker, script)
    ]
    assert not unmarked


def test_links_lead_somewhere():
    broken = []
    for page in MANUAL:
        for link in links_of(page):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append((page.name, link))
    assert not broken


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")} <= set(links_of(README))


def test_contributing_names_real_files():
    text = (ROOT / "CONTRIBUTING.md").read_text()
    paths = re.findall(r"`((?:src|cli|tests|include|web|docs|scripts|python)/[\w./-]*)`", text)
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []
