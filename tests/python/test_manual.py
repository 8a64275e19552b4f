"""Runs the examples of the pages on Python. One that imports a missing library is
skipped."""

import doctest
import re
from pathlib import Path

import pytest
from helpers import ROOT, program, python

PAGES = "".join(
    (ROOT / "docs" / name).read_text()
    for name in (
        "python.md",
        "training.md",
        "search.md",
        "survey.md",
        "one-dimension.md",
        "own-rules.md",
        "random-rules.md",
        "ants.md",
        "ant-boards.md",
        "ant-tally.md",
    )
)
BLOCKS = re.findall(r"^```pycon\n(.*?)^```", PAGES, re.M | re.S)


@pytest.mark.parametrize("block", BLOCKS, ids=range(len(BLOCKS)))
def test_example(block):
    for library in re.findall(r">>> (?:import|from) (torch|jax)", block):
        pytest.importorskip(library)
    Path("examples").symlink_to(ROOT / "examples")
    if "Dataset(" in block:
        program("dataset", "-o", "soups", "--count", 100, "--size", "32x32", "--frames", 4)
    source = ">>> import cellwarp, numpy as np\n" + block
    example = doctest.DocTestParser().get_doctest(source, {}, "python.md", None, 0)
    result = doctest.DocTestRunner().run(example)
    assert result.attempted > 1 and not result.failed


def test_the_readme_feeds_a_pytorch_loop():
    pytest.importorskip("torch")
    readme = (ROOT / "README.md").read_text()
    program(*re.search(r"^build/cellwarp (dataset .*)", readme, re.M)[1].split())
    names = {}
    exec(re.search(r"^```python\n(.*?)^```", readme, re.M | re.S)[1], names)
    assert names["before"].shape == names["after"].shape == (1000 % 64, 32, 32)


def test_a_network_learns_the_rules_that_it_is_shown():
    pytest.importorskip("torch")
    output = python((ROOT / "examples/predict_rule.py").read_text())
    network, copying = map(float, re.findall(r"([\d.]+)%", output))
    assert network > 90 and network > copying + 20
