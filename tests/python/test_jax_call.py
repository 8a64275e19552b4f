"""`step` and `trajectory` inside JAX's compiled programs, on the CPU and on a GPU."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from helpers import life, python, soup
from numpy.testing import assert_array_equal

import cellwarp

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
jax = pytest.importorskip("jax")
jnp = jax.numpy

START = soup(3, 4, 13, 21)
RULES = ["B3/S23", "B36/S23"]
PICKS = soup(3, 4, seed=1).astype(np.int32)
BY_PICK = np.where(PICKS[..., None, None], life(START, born=(3, 6)), life(START))
TABLE = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:permute\n0,1,0,0,0,2\n"

needs_gpu = pytest.mark.skipif(jax.default_backend() != "gpu", reason="JAX has no CUDA")


@pytest.fixture(params=["cpu", pytest.param("gpu", marks=needs_gpu)])
def platform(request):
    with jax.default_device(jax.devices(request.param)[0]):
        yield request.param


def pick(cells, picks):
    return cellwarp.step(cells, RULES, rule_index=picks)


@pytest.mark.parametrize("name", ["bool", "uint8", "int32", "bfloat16", "float32"])
def test_jit(platform, name):
    cells = jnp.asarray(START).astype(name)
    frames = jax.jit(lambda x: cellwarp.trajectory(x.mT, every=3, edges="wrap").mT)(cells)
    assert (frames.dtype, frames.devices()) == (cells.dtype, cells.devices())
    assert_array_equal(frames.astype(int), np.stack([START, life(START, 3, "wrap")], axis=2))
    assert jax.jit(cellwarp.step)(cells[:0]).shape == (0, 4, 13, 21)


def test_each_way_to_name_rules(platform):
    Path("Fade.rule").write_text(TABLE)
    for rule in [
        Path("Fade.rule"),
        "Rule110",
        "3D4,5/5",
        "R2,C2,S3-5,B4-5",
        np.array(RULES)[PICKS],
    ]:
        step = partial(cellwarp.step, rule=rule, generations=2)
        assert_array_equal(jax.jit(step)(START), step(START))
    assert_array_equal(jax.jit(pick)(START, PICKS.ravel()), BY_PICK)
    assert_array_equal(jax.jit(lambda picks: pick(START, picks))(PICKS), BY_PICK)
    assert_array_equal(jax.jit(lambda: cellwarp.step(jnp.asarray(START)))(), life(START))


def test_vmap(platform):
    assert_array_equal(jax.vmap(cellwarp.step, 1, 1)(START), life(START))
    assert_array_equal(jax.vmap(pick)(START, PICKS), BY_PICK)
    assert_array_equal(jax.jit(jax.vmap(jax.vmap(pick)))(START, PICKS), BY_PICK)
    assert_array_equal(jax.vmap(pick, (0, None))(START, np.zeros(4, int)), life(START))
    by_rule = jax.vmap(pick, (None, 0))(START[0, 0], jnp.arange(2))
    assert_array_equal(by_rule, [life(START[0, 0]), life(START[0, 0], born=(3, 6))])


def test_gradients_pass_by(platform):
    slope = jax.grad(lambda w: (cellwarp.step(START * w / 2) * w).sum())(2.0)
    assert slope == life(START).sum()


def noisy(cells, seed):
    return cellwarp.step(cells, RULES, rule_index=PICKS, noise=0.1, seed=seed)


def scan(cells, seeds):
    return jax.lax.scan(lambda cells, seed: (noisy(cells, seed), None), cells, seeds)[0]


@pytest.mark.parametrize("seeds", [np.arange(-2, 3), "keys"])
def test_scan_with_a_seed_for_each_turn(platform, seeds):
    if isinstance(seeds, str):
        seeds = jax.random.split(jax.random.key(0), 5)
    expected = START
    for seed in seeds:
        expected = noisy(expected, seed)
    assert_array_equal(jax.jit(scan)(START, seeds), expected)


def test_noise_under_vmap_is_that_of_a_loop(platform):
    def step(cells, seed):
        return cellwarp.step(cells, noise=0.3, seed=seed)

    assert_array_equal(jax.vmap(step)(START, jnp.arange(3)), [step(START[i], i) for i in range(3)])
    assert_array_equal(jax.jit(lambda x: step(x, 2**63 + 5))(START), step(START, 2**63 + 5))


def test_more_kinds_than_are_kept_from_several_threads():
    def check(side):
        with jax.default_device(jax.devices("cpu")[0]):
            starts = [soup(side, width) for width in range(1, 19)]
            results = jax.jit(lambda each: list(map(cellwarp.step, each)))(starts)
        return all(map(np.array_equal, results, map(life, starts)))

    assert all(ThreadPoolExecutor(4).map(check, [2, 3, 4, 5]))


def test_bad_numbers(platform):
    cells, picks = START.copy(), PICKS.copy()
    cells[0], picks[1] = 200, [-1, 2, 2**31 - 1, 7]
    if platform == "gpu":
        after = jax.jit(pick)(cells, picks)
        assert_array_equal(after[1:], [life(START[1]), BY_PICK[2]])
        return
    for arguments, cause in [((cells, PICKS), "state"), ((START, picks), "rules are 0 to 1")]:
        with pytest.raises((ValueError, jax.errors.JaxRuntimeError), match=cause):
            jax.jit(pick)(*arguments).block_until_ready()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rule": "B9"}, "B9"),
        ({"rule": ["B3/S23", "B2/S/C3"] * 6}, "same number of states"),
        ({"rule": RULES}, "a rule each"),
        ({"noise": 0.5}, "needs a seed"),
        ({"noise": 0.5, "seed": 0.5}, "integer"),
        ({"out": START}, "no out"),
    ],
)
def test_refusals_come_with_tracing(options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        jax.eval_shape(partial(cellwarp.step, **options), START)


@pytest.mark.parametrize("order", ["cellwarp, jax", "jax, cellwarp"])
def test_the_first_call_is_compiled_and_sharded(order):
    output = python(f"""
        import os
        os.environ.update(XLA_FLAGS="--xla_force_host_platform_device_count=2", JAX_PLATFORMS="cpu")
        import sys, {order}
        mesh, split = jax.sharding.Mesh(jax.devices(), "worlds"), jax.P("worlds")
        step = jax.shard_map(cellwarp.step, mesh=mesh, in_specs=split, out_specs=split)
        print(int(jax.jit(step)(jax.numpy.ones((4, 5, 5))).sum()), "torch" in sys.modules)
    """)
    assert output == "16 False\n"


@needs_gpu
def test_a_compiled_loop_copies_nothing_to_the_host():
    loop, arguments = jax.jit(scan), (jnp.asarray(START), jnp.arange(5))
    loop(*arguments).block_until_ready()
    with jax.profiler.trace("trace"):
        loop(*arguments).block_until_ready()
    profile = jax.profiler.ProfileData.from_file(str(next(Path("trace").rglob("*.xplane.pb"))))
    on_gpu = [plane for plane in profile.planes if plane.name.startswith("/device:GPU")]
    names = [event.name for plane in on_gpu for line in plane.lines for event in line.events]
    if not names:
        pytest.skip("the profiler cannot see this GPU")
    assert names.count("step_batch") == 5
    assert not [name for name in names if "D2H" in name or "H2D" in name]


def test_our_declarations_of_xla_match_its_header():
    """Those of the GPU's calls, which no other test reaches without one."""
    places = [
        ("xla_api, get_stream", "XLA_FFI_Api, XLA_FFI_Stream_Get"),
        ("xla_api, get_device", "XLA_FFI_Api, XLA_FFI_DeviceOrdinal_Get"),
        ("xla_call, context", "XLA_FFI_CallFrame, ctx"),
        ("xla_stream_query, context", "XLA_FFI_Stream_Get_Args, ctx"),
        ("xla_stream_query, stream", "XLA_FFI_Stream_Get_Args, stream"),
        ("xla_device_query, context", "XLA_FFI_DeviceOrdinal_Get_Args, ctx"),
        ("xla_device_query, device", "XLA_FFI_DeviceOrdinal_Get_Args, device_ordinal"),
    ]
    source = '#include <xla/ffi/api/c_api.h>\n#include "xla.h"\n' + "".join(
        f'_Static_assert(XLA_SIZE({ours}) == XLA_FFI_STRUCT_SIZE({theirs}), "{ours}");\n'
        for ours, theirs in places
    )
    folders = [f"-I{jax.ffi.include_dir()}", f"-I{Path(__file__).parents[2] / 'python'}"]
    subprocess.run(["cc", "-fsyntax-only", *folders, "-xc", "-"], input=source.encode(), check=True)
