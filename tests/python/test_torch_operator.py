"""`step` and `trajectory` inside PyTorch's compiled programs, on the CPU and on a GPU."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import life, python, soup
from numpy.testing import assert_array_equal

import cellwarp

torch = pytest.importorskip("torch")

START = soup(3, 4, 13, 21)
RULES = ["B3/S23", "B36/S23"]
PICKS = soup(3, 4, seed=1).astype(np.int64)
BY_PICK = np.where(PICKS[..., None, None], life(START, born=(3, 6)), life(START))
TABLE = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:permute\n0,1,0,0,0,2\n"

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="PyTorch has no CUDA")


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=needs_gpu)])
def put(request):
    torch.compiler.reset()
    return lambda array: torch.as_tensor(array, device=request.param)


def compiled(function, **options):
    """All of tracing, without the seconds that generating code takes."""
    return torch.compile(function, fullgraph=True, backend="aot_eager", **options)


def same(tensor, expected):
    assert_array_equal(tensor.float().cpu().numpy(), expected)


def captured(work):
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        return graph, work()


def test_opcheck(put):
    cells = put(START)
    cellwarp.step(cells)
    for arguments in [
        (cells, None, None, RULES[:1], [], 1, None, 1, "dead", 0.0),
        (cells.float().mT, put(PICKS), None, RULES, [], 0, 3, 2, "wrap", 0.0),
        (cells.bool(), None, put(7), RULES[:1], [], 2, None, 1, "wrap", 0.25),
    ]:
        torch.library.opcheck(torch.ops.cellwarp.step.default, (*arguments, None, 0))


@pytest.mark.parametrize("order", ["cellwarp, torch", "torch, cellwarp"])
def test_the_first_call_is_compiled(order):
    output = python(f"""
        import sys, {order}
        step = torch.compile(lambda x: cellwarp.step(x), fullgraph=True, backend="eager")
        print(int(step(torch.ones(5, 5)).sum()), "jax" in sys.modules)
    """)
    assert output == "4 False\n"


def test_generated_code(put):
    @torch.compile(fullgraph=True)
    def work(cells, picks):
        after = cellwarp.step(1 - cells.mT, RULES, rule_index=picks).mT
        return after * 2, cellwarp.trajectory(cells, TABLE, frames=3)

    after, frames = work(put(1 - START).float(), put(PICKS))
    same(after, 2 * BY_PICK)
    same(frames, cellwarp.trajectory(1 - START, TABLE, frames=3))


def test_sizes_may_change(put):
    work = compiled(lambda cells: cellwarp.trajectory(cells, frames=2, every=3), dynamic=True)
    for start in (soup(2, 9, 11), soup(5, 17, 8)):
        same(work(put(start)), np.stack([start, life(start, 3)], axis=1))


def test_each_way_to_name_rules(put):
    Path("Fade.rule").write_text(TABLE)
    nested, file = np.array(RULES)[PICKS].tolist(), Path("Fade.rule")
    if torch.__version__ < "2.11":  # which cannot trace a Path
        file = str(file)
    cells = put(START)
    same(compiled(lambda x: cellwarp.step(x, nested))(cells), BY_PICK)
    same(
        compiled(lambda x: cellwarp.step(x, RULES, rule_index=[1, 0] * 6))(cells)[0, 1],
        life(START[0, 1]),
    )
    for rule, path in [(file, None), ("Fade", "."), ("Rule110", None), ("3D4,5/5", None)]:
        after = compiled(cellwarp.step)(cells, rule, rule_path=path)
        same(after, cellwarp.step(START, rule, rule_path=path))


def test_a_rule_of_ones_own(put):
    rule = cellwarp.Rule.from_function(lambda cell, around: (cell + sum(around)) % 2)
    same(compiled(lambda x: cellwarp.step(x, rule))(put(START)), cellwarp.step(START, rule))
    both = compiled(lambda x, picks: cellwarp.step(x, [rule, "B3/S23"], rule_index=picks))
    same(both(put(START), put(PICKS)), cellwarp.step(START, [rule, "B3/S23"], rule_index=PICKS))


def test_gradients_pass_by(put):
    weight = put(2.0).requires_grad_()
    work = compiled(lambda cells: (cellwarp.step(cells * weight / 2) * weight).sum())
    work(put(START).float()).backward()
    assert weight.grad == life(START).sum()


def test_out(put):
    for step in (cellwarp.step, compiled(cellwarp.step)):
        cells, other = put(START.copy()), put(np.zeros((3, 4, 21, 13), np.uint8)).mT
        step(cells, out=other)
        version = cells._version
        assert step(cells, out=cells) is cells and cells._version > version
        same(cells, life(START))
        same(other, life(START))


def test_vmap(put):
    cells, picks = put(START), put(PICKS)

    def step(cells, picks):
        return cellwarp.step(cells, RULES, rule_index=picks)

    same(torch.vmap(cellwarp.step, 2, 2)(cells.movedim(0, 2)).movedim(2, 0), life(START))
    same(torch.vmap(step)(cells, picks), BY_PICK)
    same(compiled(torch.vmap(torch.vmap(step)))(cells, picks), BY_PICK)
    same(torch.vmap(step)(cells[None], picks.reshape(1, 12))[0], BY_PICK)
    same(torch.vmap(step, (None, 0))(cells[0, 0], put([0, 1]))[1], life(START[0, 0], born=(3, 6)))
    same(torch.vmap(step, (0, None))(cells, put([0] * 4)), life(START))
    with pytest.raises(ValueError, match="shaped"):
        torch.vmap(cellwarp.step)(cells[0, 0])


def test_noise_is_the_same_everywhere(put):
    def step(cells, seed):
        return cellwarp.step(cells, generations=2, noise=0.2, seed=seed)

    cells, work = put(START), compiled(step)
    for seed in range(-1, 12):  # more than torch.compile would compile anew for
        same(work(cells, seed), step(START, seed))
    for seed in (put(-5), put(5).int(), 2**64 - 1):
        same(work(cells, seed), step(START, int(seed)))
        same(step(cells, seed), step(START, int(seed)))
    same(torch.vmap(step)(cells, put([4, 5, 6])), [step(START[i], 4 + i) for i in range(3)])
    for fresh in (step, work):
        torch.manual_seed(1)
        first, second = fresh(cells, None), fresh(cells, None)
        torch.manual_seed(1)
        assert torch.equal(first, fresh(cells, None)) and not torch.equal(first, second)


def test_bad_numbers_on_the_cpu():
    cells = torch.from_numpy(START)
    with pytest.raises(ValueError, match="state"):
        compiled(lambda x: cellwarp.step(x * 2))(cells)
    with pytest.raises(ValueError, match="rule_index"):
        compiled(lambda x, i: cellwarp.step(x, RULES, rule_index=i))(cells, torch.full((12,), 2))


@needs_gpu
@pytest.mark.parametrize(
    "rules",
    [RULES, ["B2/S/C3", "B2a/S1e/C3"], [TABLE] * 2, ["R2,C3,S3-5,B4-5"] * 2, ["Rule7,K3,R1"] * 2],
)
def test_bad_numbers_on_a_gpu_spoil_only_their_worlds(rules):
    cells, picks = START.astype(np.int32), PICKS.copy()
    expected = cellwarp.step(cells, rules[0], 3)
    cells[0] = np.random.default_rng(0).integers(-300, 300, cells[0].shape)
    picks[:2], picks[2] = [-1, 2, 2**31 - 1, 2**40], 0
    picks = torch.tensor(picks).cuda()
    if "Rule" in rules[0]:
        picks = picks[..., None].expand(3, 4, 13)
    torch.compiler.reset()
    work = compiled(lambda x, i: cellwarp.step(x, rules, 3, rule_index=i))
    same(work(torch.tensor(cells).cuda(), picks)[1:], expected[1:])


@needs_gpu
@pytest.mark.parametrize("shape", [(5, 19, 23), (2, 700, 900)])  # the second needs scratch
def test_a_graph_with_the_first_call(shape):
    start, picks = soup(*shape), np.arange(shape[0]) % 2
    cells, index, seed = (torch.tensor(each).cuda() for each in (start, picks, 0))

    def step(cells, index, seed):
        return cellwarp.step(cells, RULES, 20, rule_index=index, noise=0.01, seed=seed)

    graph, after = captured(lambda: step(cells, index, seed.add_(1)))
    for side in range(1, 40):  # these push the graph's batch out of the cache
        cellwarp.step(np.zeros((side, 3), np.uint8))
    for turn in (1, 2):
        graph.replay()
        same(after, step(start, picks, turn))
    same(step(cells, index, 9), step(start, picks, 9))


@needs_gpu
def test_a_compiled_loop_copies_nothing_to_the_host():
    @torch.compile(fullgraph=True, mode="reduce-overhead")
    def step(cells, picks, seed):
        return cellwarp.step(cells, RULES, rule_index=picks, noise=0.1, seed=seed), seed + 1

    def loop(cells, seed):
        for _ in range(5):
            torch.compiler.cudagraph_mark_step_begin()
            cells, seed = (each.clone() for each in step(cells, picks, seed))
        return cells

    cells, picks, seed = (torch.tensor(each).cuda() for each in (START, PICKS, 0))
    loop(cells, seed)
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        after = loop(cells, seed)
        torch.cuda.synchronize()
    expected = START
    for turn in range(5):
        expected = cellwarp.step(expected, RULES, rule_index=PICKS, noise=0.1, seed=turn)
    same(after, expected)
    profile.export_chrome_trace("trace.json")
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    if not any(event.get("cat") == "kernel" for event in events):
        pytest.skip("the profiler cannot see this GPU")
    names = [event.get("name", "") for event in events]
    assert names.count("step_batch") == names.count("cudaGraphLaunch") == 5
    assert not [name for name in names if "DtoH" in name or "HtoD" in name]
