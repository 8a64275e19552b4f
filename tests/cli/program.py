"""Runs the program that the environment variable CELLWARP names."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(Path(os.environ.get("CELLWARP", ROOT / "build/cellwarp")).resolve())
PATTERNS = ROOT / "tests/data/patterns"
GUN = ROOT / "examples/gosper-gun.rle"
PATIENCE = 60  # seconds; only there to turn a hang into a failure

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")


def command(*arguments):
    return [PROGRAM, *map(str, arguments)]


def cellwarp(*arguments, stdin=b"", **settings):
    done = subprocess.run(
        command(*arguments), input=stdin, capture_output=True, timeout=PATIENCE, **settings
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def summary(*arguments, **settings):
    """The JSON of a run that must succeed in silence."""
    done = cellwarp("run", *arguments, "--json", **settings)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def state(*arguments, **settings):
    """The part of the summary that depends only on the world."""
    found = summary(*arguments, **settings)
    return {key: found[key] for key in ("rule", "generation", "population", "bbox", "hash")}


def refusal(*arguments, status=1, **settings):
    """The message of a command that must fail with one line and no output."""
    done = cellwarp(*arguments, **settings)
    assert (done.returncode, done.stdout) == (status, ""), done.stderr
    assert done.stderr.startswith("cellwarp: ")
    assert done.stderr.count("\n") == 1
    return done.stderr
