"""The program under a 1D rule."""

import os
import platform
from pathlib import Path

import pytest
from program import refusal, state

numpy = pytest.importorskip("numpy")

RULE_30 = ("--rule", "Rule30")


def history(*arguments):
    state(*arguments, "--engine", "reference", "--frames", "rows.npy")
    return numpy.load("rows.npy")


def test_a_run_starts_from_one_cell():
    assert history(*RULE_30, "-g", 2).tolist() == [
        [0, 0, 1, 0, 0],
        [0, 1, 1, 1, 0],
        [1, 1, 0, 0, 1],
    ]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it has one instruction set")
@pytest.mark.parametrize("rule", ["Rule110", "Rule1234567890123,K3", "Code987654,K3,R4"])
def test_the_narrowest_vectors(rule):
    run = ("--rule", rule, "--size", 4321, "--edges", "wrap", "--soup", 0.5, "-g", 40)
    narrow = state(*run, env={**os.environ, "CELLWARP_ISA": "sse2"})
    assert narrow == state(*run, "--engine", "reference")


@pytest.mark.parametrize("size", ["none", 70])
def test_a_checkpoint_goes_on_with_its_diagram(size):
    run = ("--rule", "Code777,K3", "--size", size)
    state(*run, "-g", 30, "--checkpoint", "run.ck", "--frames", "parts.png")
    resumed = state(*run, "-g", 50, "--checkpoint", "run.ck", "--frames", "parts.png")
    assert resumed == state(*run, "-g", 50, "--frames", "whole.png") == state("run.ck", "-g", 0)
    assert Path("parts.png").read_bytes() == Path("whole.png").read_bytes()


def test_an_animation_scrolls():
    image = pytest.importorskip("PIL.Image")
    run = (*RULE_30, "--size", 40, "-g", 50)
    state(*run, "--scale", 1, "--frames", "row-%d.png")
    assert numpy.array_equal(numpy.array(image.open("row-50.png")) > 0, history(*run)[-32:])


@pytest.mark.parametrize("size", ["none", 64])
def test_a_zoomed_diagram_shows_the_mean_of_each_square(size):
    image = pytest.importorskip("PIL.Image")
    look = ("--size", size, "--soup", 1, "--shape", "rect:16x1", "--view", "-8,0,16,1", "-g", 7)
    shades = []
    for rule in ("Rule204", "Rule0"):  # the first keeps its cells, and the second loses them
        state("--rule", rule, *look, "--scale", "1/4", "--frames", "run.png")
        shades.append(numpy.array(image.open("run.png"))[:, 0].tolist())
    (full, later), (quarter, empty) = shades
    assert full == later > quarter > empty


@pytest.mark.parametrize("size", ["none", 78])
def test_watch_scrolls(size):
    pytest.importorskip("pyte")
    from terminal import Terminal

    run = (*RULE_30, "--size", size, "--view", "-40,0,80,1", "-g", 60)
    rows = history(*run)[-48:]
    terminal = Terminal(*run, "--speed", "max", NO_COLOR="1")
    try:
        wanted = {(x - 40, y - 24) for y, x in numpy.argwhere(rows).tolist()}
        terminal.wait(lambda: terminal.cells() == wanted)
    finally:
        terminal.close()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("Rule256", "from 0 to 255"),
        ("Code2187,K3", "below 3^7"),
        ("Rule1,K9,R4", "9^9 entries, and the limit is 131072"),
        ("Code1,K2,R33", "R is outside 1..32"),
        ("Code1,K1", "K is outside 2..256"),
        ("Rule30,X", "write a 1D rule as"),
        ("Rule1", "brings empty space to life"),
        ("Rule30 --size 8x8", "only a length"),
        ("Rule30:K8*,1", "without a twist"),
        ("Rule30 --noise 0.1", "noise only in a bounded world"),
        ("Rule30 --engine hashlife", "needs a 2D rule"),
        ("Rule30 --device cuda", "dense on cpu"),
        ("Rule30 --soup 0.5", "rect:Wx1"),
        ("Rule30 --size 9 --soup 1 --shape text:A", "rect:Wx1"),
        ("Rule30 glider", "more than one row"),
        ("Rule30 --size 9 --region 0,0,2,1", "regions need a 2D rule"),
        ("Rule30 --frames a.gif --loop", "makes no loop"),
        ("Rule30 --frames a.png --palette activity", "for 2D worlds"),
        ("W31 --soup 0.5", "Rule0 to Rule255"),
        ("W30 --size 9x1 --soup 0.5", "Rule30 is the 1D rule"),
    ],
)
def test_refusals_name_the_cause(arguments, cause):
    assert cause in refusal("run", "-g", 1, "--rule", *arguments.split())
