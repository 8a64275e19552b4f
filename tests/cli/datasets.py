"""Writes and reads datasets, and works out with NumPy alone what they should hold."""

import csv
import itertools
from pathlib import Path

import numpy as np
from program import cellwarp

# Births, survivals and states of the rules that are not spelt B.../S...
OTHER_RULES = {
    "345/2/4": ([2], [3, 4, 5], 4),
    "/2/3": ([2], [], 3),
    "3D4,5/5": ([5], [4, 5], 2),
    "3D5,7/6": ([6], [5, 7], 2),
}


def write(folder, arguments):
    done = cellwarp("dataset", "-o", folder, *arguments.split())
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def without_card(folder):
    """The contents as they were before datasets had cards."""
    files = contents(folder)
    del files["README.md"], files[".huggingface.yaml"]
    files["manifest.json"] = files["manifest.json"].replace(b'  "card": "README.md",\n', b"")
    return files


def labels_of(folder):
    texts = [path.read_text() for path in sorted(Path(folder).glob("labels-*.csv"))]
    return [row for text in texts for row in csv.DictReader(text.splitlines())]


def frames_of(folder):
    return np.concatenate([np.load(path) for path in sorted(Path(folder).glob("frames-*.npy"))])


def step(cells, rule, wrap):
    if rule in OTHER_RULES:
        births, survivals, states = OTHER_RULES[rule]
    else:
        births, survivals = ([int(digit) for digit in half[1:]] for half in rule.split("/"))
        states = 2
    live = cells == 1
    padded = np.pad(live, 1, mode="wrap" if wrap else "constant")
    count = -live.astype(int)
    for corner in itertools.product(range(3), repeat=cells.ndim):
        count += padded[tuple(map(slice, corner, np.add(corner, cells.shape)))]
    by_count = np.zeros((2, 27), bool)
    by_count[0, births] = by_count[1, survivals] = True
    lives = (cells < 2) & by_count[live.astype(int), count]
    return np.where(lives, 1, np.where(cells, (cells + 1) % states, 0)).astype(np.uint8)


def fate(history, rule, wrap):
    """When the world died, when its cycle began, and its period."""
    empty = [g for g, cells in enumerate(history) if not cells.any()]
    died = empty[0] if empty and not step(history[empty[0]], rule, wrap).any() else -1
    seen = {}
    for generation, cells in enumerate(history):
        first = seen.setdefault(cells.tobytes(), generation)
        if first < generation:
            return died, first, generation - first
    return died, -1, -1


def checked_fates(folder, every, wrap):
    """Compares all frames and labels with the stepper above."""
    fates = []
    for index, (frames, row) in enumerate(zip(frames_of(folder), labels_of(folder), strict=True)):
        history = [frames[0]]
        for _ in range((len(frames) - 1) * every):
            history.append(step(history[-1], row["rule"], wrap))
        assert int(row["index"]) == index
        assert np.array_equal(frames, history[::every])
        populations = [int(row[f"population_{t}"]) for t in range(len(frames))]
        assert populations == [np.count_nonzero(frame) for frame in frames]
        fates.append(fate(history, row["rule"], wrap))
        assert (int(row["died"]), int(row["cycle_start"]), int(row["period"])) == fates[-1]
    return fates
