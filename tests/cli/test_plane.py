"""The unbounded plane, on every engine."""

import os
import pty
from pathlib import Path

import pytest
from program import GUN, PATTERNS, cellwarp, refusal, state, summary
from test_interrupt import read_until, running, stop

ENGINES = ["auto", "dense", "sparse", "hashlife", "streamlife"]
GLIDER = b"bo$2bo$3o!"
R_PENTOMINO = b"b2o$2o$bo!"
ACORN = b"bo$3bo$2o2b3o!"
SOUP = ["--soup", 0.4, "--shape", "rect:300x200", "--seed", 3]
EXPLOSION = ["--rule", "B2/S", "--soup", 0.3, "--shape", "circle:9"]
HUGE = PATTERNS / "good/mc_population_over_64_bits.mc"
NO_GPU = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}


def cells(*arguments, **settings):
    """The state, but for the topology in its rule."""
    return {**state(*arguments, **settings), "rule": None}


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("pattern", "generation", "population"), [(R_PENTOMINO, 1103, 116), (ACORN, 5206, 633)]
)
def test_methuselahs(engine, pattern, generation, population):
    found = summary("-", "-g", generation, "--engine", engine, stdin=pattern)
    assert (found["rule"], found["population"]) == ("B3/S23", population)
    assert found["engine"] == engine or engine == "auto"


@pytest.mark.parametrize("engine", ["auto", "hashlife"])
@pytest.mark.parametrize(
    ("text", "count"), [("2^100", 2**100), ("1e30", 10**30), ("4e999", 4 * 10**999)]
)
def test_a_glider_goes_far_and_its_place_is_exact(engine, text, count):
    if (engine, text) == ("auto", "4e999") and os.environ.get("CELLWARP_TEST_QUICK"):
        pytest.skip("slow under the sanitizers, which see the same steps with hashlife")
    found = state("-", "-g", text, "--engine", engine, "-o", "far.mc", stdin=GLIDER)
    assert (found["generation"], found["bbox"]) == (count, [count // 4, count // 4, 3, 3])
    assert state("far.mc") == found


@pytest.mark.parametrize("engine", [*ENGINES, "reference"])
@pytest.mark.parametrize("shape", ["rect:131x70", "circle:40"])
def test_a_soup_is_that_of_a_large_bounded_world(engine, shape):
    soup = ["--soup", 0.4, "--shape", shape, "--seed", 5, "-g", 50]
    assert cells(*soup, "--engine", engine) == cells(*soup, "--size", "300x300")


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("rule", ["Life", "345/2/25", "B0123/S13"])
@pytest.mark.parametrize("name", ["part.rle", "part.mc"])
def test_a_run_can_be_saved_and_taken_up(engine, rule, name):
    start = [*SOUP, "--rule", rule, "--engine", engine]
    summary(*start, "-g", 31, "-o", name)
    assert state(name, "-g", 20, "--engine", engine) == state(*start, "-g", 51)


def test_all_engines_write_the_same_file():
    written = {cellwarp("run", *SOUP, "-g", 99, "--engine", e, "-o", "-").stdout for e in ENGINES}
    assert len(written) == 1
    assert state("-", stdin=written.pop().encode()) == state(*SOUP, "-g", 99)


@pytest.mark.parametrize("size", [[], ["--size", "16x16"]])
def test_a_generation_of_any_length(size):
    start = b"#CXRLE Pos=0,0 Gen=%d\nx = 3, y = 1\n3o!" % (2**128 - 1)
    assert summary("-", "-g", 2, *size, stdin=start)["generation"] == 2**128 + 1


def test_a_macrocell_is_never_expanded():
    found = summary(HUGE, "-g", 1000, "--max-memory", "16M")
    assert found["population"] > 2**64
    assert found["engine"] == "hashlife"
    assert "outside HashLife" in refusal("run", HUGE, "--engine", "sparse")


@pytest.mark.parametrize("name", ["out.rle", "out.cells", "out.lif", "out.npy", "-"])
def test_a_pattern_too_large_for_cells_is_refused(name):
    assert ".mc" in refusal("run", HUGE, "-o", name)
    assert os.listdir() == []
    assert ".mc" in refusal("run", "-", "-g", "2^100", "-o", name, stdin=GLIDER)
    (kept,) = os.listdir()
    assert summary(kept)["generation"] == 2**100


@pytest.mark.parametrize("name", ["out.cells", "out.npy"])
def test_a_wide_empty_box_is_refused_only_where_it_costs(name):
    apart = b"o1000000$1000000bo!"
    assert ".rle or .mc" in refusal("run", "-", "-o", name, stdin=apart)
    assert state("-", "-o", "out.rle", stdin=apart) == state("out.rle")


@pytest.mark.parametrize("engine", ENGINES)
def test_a_pattern_that_cannot_fit(engine):
    Path("out.rle").write_text("older")
    capped = ["--engine", engine, "--max-memory", "1M", "-o", "out.rle"]
    assert "the cap" in refusal("run", *EXPLOSION, "-g", "1e6", *capped)
    assert "the soup needs" in refusal("run", "--soup", 0.5, "--shape", "rect:1e9x1e9", *capped)
    assert "the cap" in refusal("run", "-", *capped, stdin=b"4000000000o!")
    assert Path("out.rle").read_text() == "older"


def test_a_tight_cap_changes_no_answer():
    assert state(*SOUP, "-g", "1e5", "--max-memory", "2M") == state(*SOUP, "-g", "1e5")


def test_auto_leaves_an_engine_that_runs_out_of_memory():
    line = b"x = 0, y = 0\n" + b"2o$2o63$" * 20000 + b"!"
    capped = ["-", "-g", 10, "--max-memory", "4M"]
    assert "the cap" in refusal("run", *capped, "--engine", "sparse", stdin=line)
    assert summary(*capped, stdin=line)["population"] == 80000


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ("--soup 0.5", "needs a shape with a size"),
        ("--soup 0.5 --shape circle", "needs a shape with a size"),
        ("--soup 0.5 --shape text:Hi", "needs a shape with a size"),
        ("--soup 0.5 --shape rect:4x4 --scatter 3", "give --size"),
        ("--noise 0.1", "noise needs a bounded world"),
        ("--region 0,0,4,4", "regions need a bounded world"),
        ("xq4_153 --edges wrap", "edges need a bounded world"),
        ("--soup 0.5 --shape rect:4x4 --rule 4555", "needs a depth"),
        ("xq4_153 --size 8x8 --engine sparse", "this world is bounded (:P8,8)"),
        ("xq4_153 --rule Life:T8,8 --engine hashlife", "this world is bounded (:T8,8)"),
        ("xq4_153 --size 8x8 --engine streamlife", "this world is bounded (:P8,8)"),
        ("xq4_153 --engine hashlife --device cuda", "on the CPU only"),
        ("xq4_153 --size 8x8 -g 2^64", "at most 2^64 - 1"),
    ],
)
def test_what_does_not_go_together(options, says):
    assert says in refusal("run", *options.split())


@pytest.mark.parametrize("engine", ENGINES)
def test_ctrl_c(engine):
    terminal, far_end = pty.openpty()
    with running(*EXPLOSION, "-g", "1e30", "--engine", engine, stderr=far_end) as process:
        read_until(terminal, rb"stepping")
        assert stop(process) == 130
        read_until(terminal, rb"\rcellwarp: interrupted")
    os.close(terminal)
    os.close(far_end)


def test_cuda_is_never_a_silent_run_on_the_cpu():
    message = refusal("run", GUN, "--device", "cuda", env=NO_GPU)
    assert any(word in message for word in ("CUDA", "NVIDIA", "GPU"))


@pytest.mark.skipif("cuda:0" not in cellwarp("devices").stdout, reason="no GPU")
class TestOnTheGpu:
    @pytest.mark.parametrize("rule", ["Life", "345/2/4", "B0123/S13"])
    def test_the_grid_grows_there(self, rule):
        run = [*SOUP, "--rule", rule, "-g", 3001]
        found = summary(*run, "--device", "cuda")
        assert (found["engine"], found["device"]) == ("dense", "cuda:0")
        assert found["hash"] == summary(*run, "--engine", "sparse")["hash"]

    def test_a_large_busy_soup_gets_there(self):
        busy = ["--rule", "B3678/S34678", "--soup", 0.5, "--shape", "rect:16384x16384"]
        assert summary(*busy, "-g", 5000, "--threads", 2)["device"] == "cuda:0"
