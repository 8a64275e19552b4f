"""The pictures in the docs equal what their commands make, and GIFs are as the docs say."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
from golly import COLLECTION
from program import PATIENCE, PROGRAM, ROOT, summary

Image = pytest.importorskip("PIL.Image")
ImageSequence = pytest.importorskip("PIL.ImageSequence")

FOLDER = ROOT / "docs/images"
PAGES = (
    "README.md",
    "docs/pictures.md",
    "docs/gallery.md",
    "docs/ant-pictures.md",
    "docs/larger-than-life.md",
)
TEXT = "".join((ROOT / page).read_text() for page in PAGES)
NOT_REMADE = {"studio.png", "rare-finds.png"}  # a screenshot, and a long search on a GPU
SHOWN = sorted(FOLDER / name for name in {*re.findall(r"images/([\w.-]+)", TEXT)} - NOT_REMADE)


def pixels(path):
    with Image.open(path) as image:
        return image.size, [
            frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(image)
        ]


def test_the_pictures_stay_small():
    assert SHOWN
    assert sum(image.stat().st_size for image in FOLDER.iterdir()) <= 600_000


@pytest.mark.parametrize("image", SHOWN, ids=lambda image: image.name)
def test_a_picture_is_what_its_command_makes(image):
    lines = TEXT.replace("\\\n", "").replace("|\n    ", "| ").replace("build/cellwarp", "cellwarp")
    [command] = re.findall(rf"^(?:cellwarp|printf) .* {re.escape(image.name)}$", lines, re.M)
    if str(COLLECTION) in command and not COLLECTION.is_dir():
        pytest.skip("Golly's patterns are not installed")
    Path("examples").symlink_to(ROOT / "examples")
    script = command.replace("cellwarp ", f"{shlex.quote(PROGRAM)} ")
    subprocess.run(["bash", "-o", "pipefail", "-c", script], check=True, timeout=PATIENCE)
    is_same = pixels(image.name) == pixels(image)
    assert is_same, f"make docs/images/{image.name} again: {command}"


def test_a_gif_keeps_its_rate_and_stores_only_what_changed():
    blinker = b"x = 3, y = 1\n3o!"
    summary(
        "-",
        "--size",
        "40x40",
        "-g",
        29,
        "--scale",
        1,
        "--fps",
        30,
        "--frames",
        "a.gif",
        stdin=blinker,
    )
    with Image.open("a.gif") as image:
        frames = [(f.info["duration"], f.dispose_extent) for f in ImageSequence.Iterator(image)]
    assert [delay for delay, _ in frames] == [30, 40, 30] * 10
    assert {(x1 - x0, y1 - y0) for _, (x0, y0, x1, y1) in frames[1:]} == {(3, 3)}
