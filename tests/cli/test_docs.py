"""Runs the console examples of the README and the manual. A line `...` stands for any lines."""

import os
import re
import subprocess
from pathlib import Path

import pytest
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


PAGES = [
    page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if examples_of(page)
]


def test_only_dots_stand_for_other_lines():
    assert matches(["a", "...", "d"], "a\nb\nc\nd\n")
    assert matches(["...", "a", "..."], "a\n")
    assert not matches(["a", "...", "d"], "a\nbd\n")
    assert not matches(["a.c"], "abc\n")
    assert not matches(["a"], "a\nb\n")


def test_the_main_pages_have_examples():
    assert {"ants.md", "command-line.md", "worlds.md"} <= {page.name for page in PAGES}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path_factory):
    programs = tmp_path_factory.mktemp("programs")
    (programs / "cellwarp").symlink_to(PROGRAM)
    Path("examples").symlink_to(ROOT / "examples")
    # The pages show what a machine without a GPU prints.
    environment = {
        **os.environ,
        "PATH": f"{programs}:{os.environ['PATH']}",
        "CUDA_VISIBLE_DEVICES": "",
    }
    for command, shown in examples_of(page):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=PATIENCE,
        )
        assert matches(shown, done.stdout), f"$ {command}\n{done.stdout}"
        shows_a_refusal = any(line.startswith("cellwarp: ") for line in shown)
        assert done.returncode in ((1, 2) if shows_a_refusal else (0,)), command
