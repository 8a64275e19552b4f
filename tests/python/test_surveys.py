"""A survey's rows, against plain NumPy versions of the manual's definitions."""

import zlib
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from helpers import life, program

import cellwarp

DEVICES = ["cpu", *(["cuda"] if len(cellwarp.devices()) > 1 else [])]


def bits_of(items):
    counts = np.array(list(Counter(items).values()))
    return -(counts * np.log2(counts / max(counts.sum(), 1))).sum()


def complexity(picture, states):
    bits = next(bits for bits in (1, 2, 4, 8) if states <= 2**bits)
    per_word = 8 // bits
    padded = np.pad(picture, [(0, 0), (0, -picture.shape[1] % per_word)], "wrap").astype(int)
    words = (padded.reshape(-1, per_word) << bits * np.arange(per_word)).sum(1).tolist()
    guesses, hits = {}, []
    for a, b, c, word in zip([0, 0, 0, *words], [0, 0, *words], [0, *words], words):
        slot = (65536 * a + 256 * b + c) % 4093
        hits.append(guesses.get(slot, 0) == word)
        guesses[slot] = word
    missed = [word for word, hit in zip(words, hits) if not hit]
    coded = bits_of(hits) + bits_of(missed) + len(set(missed))
    raw = padded.size * np.log2(states)
    return min(bits_of(words) / raw, 1), min(coded / raw, 1)


def philox(cell, seed):
    a, b, c, d, low, high = cell, 0, 0, 32, seed, 0
    for _ in range(10):
        x, y = 0xD2511F53 * a, 0xCD9E8D57 * c
        a, b, c, d = y >> 32 ^ b ^ low, y % 2**32, x >> 32 ^ d ^ high, x % 2**32
        low, high = (low + 0x9E3779B9) % 2**32, (high + 0xBB67AE85) % 2**32
    return a


def soup_of(size, states, seed):
    rule = "3D4,5/5" if len(size) == 3 else "B3/S23"
    sides = "x".join(map(str, size if len(size) > 1 else (*size, 1)))
    options = ["--soup", 1 - 1 / states, "--seed", seed, "-o", "soup.npy"]
    program("run", "--rule", rule, "--size", sides, *options)
    alive = np.load("soup.npy").reshape(size[::-1])
    live = [1 + philox(cell, seed) % (states - 1) for cell in range(alive.size)]
    return (alive * np.reshape(live, alive.shape)).astype(np.uint8)


def run(start, step, generations):
    frames = [start]
    for _ in range(generations):
        frames.append(step(frames[-1]))
    return np.array(frames)


def row_of(starts, step, states, generations, window):
    rows = []
    for start in starts:
        twin, middle = start.copy(), tuple(side // 2 for side in start.shape)
        twin[middle] = (int(twin[middle]) + 1) % states
        frames, shown = run(start, step, generations), window if start.ndim == 1 else 1
        picture, before = frames[-shown:], frames[-shown - 1 : -1]
        repeats = (p for p in range(1, window + 1) if (frames[-1] == frames[-1 - p]).all())
        measures = complexity(picture.reshape(-1, start.shape[-1]), states)
        damage = (run(twin, step, generations)[-1] != frames[-1]).mean()
        shares = (picture != 0).mean(), (picture != before).mean()
        rows.append([*shares, *measures, damage, next(repeats, 0)])
    rows = np.array(rows)
    return pytest.approx([*rows[:, :5].mean(0), rows[:, 5].max() * rows[:, 5].all()], abs=2e-6)


def elementary(number):
    table = (number >> np.arange(8) & 1).astype(np.uint8)
    return lambda line: table[4 * np.roll(line, 1) + 2 * line + np.roll(line, -1)]


@pytest.mark.parametrize("device", DEVICES)
def test_elementary_rules(device):
    rows = cellwarp.survey("elementary", size=37, generations=25, soups=2, seed=5, device=device)
    assert [row.rule for row in rows] == [f"Rule{number}" for number in range(256)]
    starts = [soup_of((37,), 2, seed) for seed in (5, 6)]
    for number in range(0, 256, 3):
        assert rows[number][1:] == row_of(starts, elementary(number), 2, 25, 13), number


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(("size", "edges"), [((67, 9), "wrap"), ((8, 8), "dead")])
def test_lifelike_rules(device, size, edges):
    chosen = np.random.default_rng(1).random((20, 2, 9)) < 0.3
    counts = [[np.flatnonzero(half) for half in rule] for rule in chosen]
    names = ["B{}/S{}".format(*("".join(map(str, half)) for half in rule)) for rule in counts]
    settings = {"generations": 20, "window": 6, "soups": 2, "device": device}
    rows = cellwarp.survey(names, size=size, edges=edges, **settings)
    starts = [soup_of(size, 2, seed) for seed in (0, 1)]
    assert [row.rule for row in rows] == names
    for row, rule in zip(rows, counts, strict=True):
        step = lambda cells, rule=rule: life(cells, 1, edges, *rule)  # noqa: E731
        assert row[1:] == row_of(starts, step, 2, 20, 6), row.rule


@pytest.mark.parametrize("device", DEVICES)
def test_a_list_of_many_families(device):
    kinds = {
        "B2/S/C3": (3, 2),
        "Code777,K3,R1": (3, 1),
        "3D4,5/5": (2, 3),
        "B2/S345/C40": (40, 2),
        "WireWorld": (4, 2),
        "R2,C2,S6-9,B7-8,NM": (2, 2),
        "B2-a/S12": (2, 2),
        "B34/S12/C7": (7, 2),
    }
    size = (13, 10, 5)
    rows = cellwarp.survey(kinds, size=size, generations=9, soups=1, device=device)
    for row, (rule, (states, axes)) in zip(rows, kinds.items(), strict=True):
        step = lambda cells, rule=rule: cellwarp.step(cells, rule=rule, edges="wrap")  # noqa: E731
        assert row[1:] == row_of([soup_of(size[:axes], states, 0)], step, states, 9, 5), rule


@pytest.mark.parametrize("device", DEVICES)
def test_tables_share_a_batch(device):
    tables = np.random.default_rng(2).integers(0, 3, (2, 3, 3, 3, 3, 3))
    rules = [*map(cellwarp.Rule.from_table, tables), "Random7,K3,NN", "Random8,K3,NN"]
    settings = {"size": (9, 6), "generations": 7, "soups": 1, "device": device}
    rows, start = cellwarp.survey(rules, **settings), soup_of((9, 6), 3, 0)
    for row, rule in zip(rows, rules, strict=True):
        step = lambda cells, rule=rule: cellwarp.step(cells, rule=rule, edges="wrap")  # noqa: E731
        assert row[1:] == row_of([start], step, 3, 7, 4)
    assert cellwarp.survey(rules[0], **settings) == rows[:1]


def test_wolframs_four_classes_differ():
    dead, still, chaos, gliders = cellwarp.survey([f"Rule{n}" for n in (0, 204, 30, 110)])
    assert dead[1:] == (0, 0, 0, 0, 0, 1)
    assert cellwarp.survey(["Rule255"])[0][1:] == pytest.approx((1, 0, 0, 0, 0, 1), abs=0.005)
    assert (still.activity, still.period) == (0, 1)
    assert still.compression < 0.1 < 0.5 < still.entropy
    assert 0.3 < gliders.compression < 0.9 < chaos.compression
    assert still.damage < 0.1 < gliders.damage < 0.35 < chaos.damage


def test_compression_follows_gzip():
    numbers = range(0, 256, 2)
    rows = cellwarp.survey([f"Rule{n}" for n in numbers], generations=128, soups=1)
    start = soup_of((251,), 2, 0)
    pictures = [np.packbits(run(start, elementary(n), 128)[-64:], axis=1) for n in numbers]
    sizes = [len(zlib.compress(picture.tobytes(), 9)) for picture in pictures]
    assert np.corrcoef(sizes, [row.compression for row in rows])[0, 1] > 0.9


def test_files_and_refusals():
    Path("rules.txt").write_text("Life\nRule30\n")
    rows = cellwarp.survey(Path("rules.txt"), size=16, output="rows.csv", sheet=Path("rows.png"))
    assert cellwarp.survey("rows.csv", size=16) == rows
    assert Path("rows.csv").read_text() == program("survey", "rules.txt", "--size", 16)
    assert Path("rows.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(ValueError, match="file of rules"):
        cellwarp.survey("rules.txt", output="rules.txt")
    with pytest.raises(FileNotFoundError):
        cellwarp.survey("missing.txt")
    with pytest.raises(ValueError, match="needs one of"):
        cellwarp.survey([])


def test_one_rule_needs_no_list_but_a_file_comes_first():
    assert cellwarp.survey("B3/S23", size=16) == cellwarp.survey(["Life"], size=16)
    assert "\nRule30," in program("survey", "rule30", "--size", 16)
    Path("Life").write_text("Rule30\n")
    assert [row.rule for row in cellwarp.survey("Life", size=16)] == ["Rule30"]
