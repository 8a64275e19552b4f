"""Pictures, frames and statistics, read back by other programs and compared with NumPy's steps."""

import gzip
import io
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from program import cellwarp, needs_ffmpeg, refusal, state, summary

Image = pytest.importorskip("PIL.Image")

SOUP = ["--size", "67x35", "--soup", 0.4, "--device", "cpu"]
GLIDER = b"#CXRLE Pos=0,0\nx = 3, y = 3\nbo$2bo$3o!\n"


def neighbours(cells):
    padded = np.pad(cells, 1)
    height, width = cells.shape
    return sum(padded[y : y + height, x : x + width] for y in range(3) for x in range(3)) - cells


def history(cells, generations):
    states = [cells]
    for _ in range(generations):
        count = neighbours(states[-1])
        states.append(((count == 3) | ((count == 2) & (states[-1] == 1))).astype(np.uint8))
    return np.array(states)


def soup_history(generations):
    """Of start.npy, which it writes."""
    cells = (np.random.default_rng(6).random((35, 67)) < 0.4).astype(np.uint8)
    np.save("start.npy", cells)
    return history(cells, generations)


def glider_history(generations):
    cells = np.zeros((24, 24), np.uint8)
    cells[:3, :3] = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
    return history(cells, generations)


def box_of(states):
    rows, columns = np.nonzero(states.reshape(-1, *states.shape[-2:]).any(axis=0))
    return np.s_[..., rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def enlarge(cells, scale):
    return cells.repeat(scale, -2).repeat(scale, -1)


def pixels(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGB"))


def lit(colours):
    return colours.max(axis=-1) >= 128


def read_gif(path):
    """A frame for each 40 ms, as equal ones may be merged."""
    frames = []
    with Image.open(path) as image:
        assert image.info["loop"] == 0
        for index in range(image.n_frames):
            image.seek(index)
            frames += [np.array(image.convert("RGB"))] * (image.info["duration"] // 40)
    return np.array(frames)


def read_mp4(path):
    probe = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", f"file:{path}"]
    (stream,) = json.loads(subprocess.check_output(probe))["streams"]
    decode = ["ffmpeg", "-v", "error", "-i", f"file:{path}", "-f", "rawvideo", "-pix_fmt", "rgb24"]
    raw = np.frombuffer(subprocess.check_output([*decode, "-"]), np.uint8)
    return stream, raw.reshape(-1, stream["height"], stream["width"], 3)


def test_array_and_statistics_hold_every_kth_state():
    states = soup_history(20)
    outputs = ["--every", 3, "--frames", "f.npy", "--stats", "s.csv"]
    assert state("start.npy", "-g", 20, *outputs) == state("start.npy", "-g", 20)
    frames = np.load("f.npy")
    assert frames.dtype == np.uint8
    assert np.array_equal(frames, states[::3])
    rows = ["generation,population,x,y,width,height"]
    for generation in range(0, 21, 3):
        ys, xs = np.nonzero(states[generation])
        numbers = [
            generation,
            len(xs),
            xs.min() - 33,
            ys.min() - 17,
            np.ptp(xs) + 1,
            np.ptp(ys) + 1,
        ]
        rows.append(",".join(map(str, numbers)))
    assert Path("s.csv").read_text().splitlines() == rows


def test_gif_and_png_show_the_cells():
    states = soup_history(9)
    summary("start.npy", "-g", 9, "--every", 2, "--scale", 3, "--frames", "f.gif", "-o", "o.png")
    assert np.array_equal(lit(read_gif("f.gif")), enlarge(states[::2], 3))
    assert np.array_equal(lit(pixels("o.png")), enlarge(states[-1], 3))


def test_a_series_name_is_no_format_and_higher_numbers_stay():
    states = soup_history(2)
    for number in (1, 3):
        Path(f"5%s%n-00{number}.png").write_text("older")
    summary("start.npy", "-g", 2, "--scale", 1, "--frames", "5%s%n-%03d.png")
    names = [f"5%s%n-00{number}.png" for number in range(4)]
    assert sorted(os.listdir()) == [*names, "start.npy"]
    assert np.array_equal([lit(pixels(name)) for name in names[:3]], states)
    assert Path(names[3]).read_text() == "older"


@needs_ffmpeg
@pytest.mark.parametrize("scale", [1, 4])
def test_mp4_is_what_browsers_play(scale):
    states = enlarge(soup_history(7), scale)
    name = "-a b:$(c);%d.mp4"
    summary("start.npy", "-g", 7, "--scale", scale, "--fps", 12, f"--frames={name}")
    stream, frames = read_mp4(name)
    assert [stream[key] for key in ("codec_name", "pix_fmt", "r_frame_rate")] == [
        "h264",
        "yuv420p",
        "12/1",
    ]
    padded = np.pad(states, ((0, 0), (0, scale % 2), (0, scale % 2)))
    assert np.array_equal(lit(frames), padded)
    assert Path(name).read_bytes().index(b"moov") < Path(name).read_bytes().index(b"mdat")


@pytest.mark.parametrize("source", ["-", "/dev/stdin"])
def test_frames_of_the_plane_show_the_box_of_the_whole_run(source):
    states = glider_history(42)
    ended = state(source, "-g", 42, "--every", 5, "--frames", "f.npy", stdin=GLIDER)
    assert ended == state("-", "-g", 42, stdin=GLIDER)
    assert np.array_equal(np.load("f.npy"), states[::5][box_of(states[::5])])


def test_a_view_crops_and_may_reach_past_the_world():
    states = soup_history(4)
    summary("start.npy", "-g", 4, "--view", "-40,-3,2^5,9", "--frames", "f.npy.gz", "-o", "o.npy")
    expected = np.pad(states, ((0, 0), (0, 0), (7, 0)))[:, 14:23, :32]
    assert np.array_equal(
        np.load(io.BytesIO(gzip.decompress(Path("f.npy.gz").read_bytes()))), expected
    )
    assert np.array_equal(np.load("o.npy"), expected[-1])


@pytest.mark.parametrize("size", ["33001x3", "301x130"])
def test_large_frames_of_many_states(size):
    world = ["--rule", "StarWars", "--size", size, "--soup", 0.5, "-g", 3]
    summary(*world, "--frames", "f.npy", "-o", "o.npy")
    assert np.load("o.npy").max() == 3
    assert np.array_equal(np.load("f.npy")[-1], np.load("o.npy"))


def activity(states):
    return np.stack([states[-1] == 1, states[-1] != states[-2], neighbours(states[-1]) > 3], -1)


@pytest.mark.parametrize("more", [[], ["--frames", "f.gif", "--every", 5]])
def test_an_activity_picture_shows_the_last_step(more):
    states = soup_history(10)
    looks = ["--palette", "activity", "--scale", 1]
    assert state("start.npy", "-g", 10, *looks, "-o", "o.png", *more) == state(
        "start.npy", "-g", 10
    )
    assert np.array_equal(pixels("o.png") >= 128, activity(states))
    if more:
        assert np.array_equal(read_gif("f.gif")[1] >= 128, activity(states[:6]))


def test_an_activity_picture_of_the_plane():
    states = glider_history(20)
    summary("-", "-g", 20, "--palette", "activity", "--scale", 1, "-o", "o.png", stdin=GLIDER)
    assert np.array_equal(pixels("o.png") >= 128, activity(states)[box_of(states[-1])[1:]])


def test_until_stable_ends_the_frames():
    found = summary("-", "--until-stable", "--frames", "f.npy", stdin=GLIDER)
    assert (found["generation"], found["period"]) == (4, 4)
    states = glider_history(4)
    assert np.array_equal(np.load("f.npy"), states[box_of(states)])


def test_3d_frames_and_slices():
    world = ["--rule", "3D4,5/5", "--size", "9x7x6", "--soup", 0.3, "-g", 2]
    summary(*world, "--frames", "f.npy", "-o", "o.npy", "--stats", "s.csv")
    frames = np.load("f.npy")
    assert frames.shape == (3, 6, 7, 9)
    assert np.array_equal(frames[-1], np.load("o.npy"))
    assert Path("s.csv").read_text().splitlines()[:2] == [
        "generation,population,x,y,z,width,height,depth",
        f"0,{frames[0].sum()},-4,-3,-3,9,7,6",
    ]
    summary(*world, "--slice", -1, "--frames", "f.npy", "-o", "o.png", "--scale", 2)
    assert np.array_equal(np.load("f.npy"), frames[:, 2])
    assert np.array_equal(lit(pixels("o.png")), enlarge(frames[-1, 2], 2))
    assert "layers are -3 to 2" in refusal("run", *world, "--slice", 3, "-o", "o.png")


def test_numbers_past_64_bits():
    done = cellwarp("run", "-", "-g", "2^101", "--every", "2^100", "--stats", "-", stdin=GLIDER)
    assert done.stdout.splitlines()[1:] == [
        f"{k * 2**100},5,{k * 2**98},{k * 2**98},3,3" for k in range(3)
    ]
    assert "population  5" in done.stderr
    summary("-", "-g", "2^101", "--every", "2^100", "--frames", "f-%d.png", stdin=GLIDER)
    for k in range(3):
        colours = pixels(f"f-{k}.png")
        middle = (len(colours) - 1) * k // 2
        assert np.argwhere((colours != colours[0, -1]).any(axis=-1)).tolist() == [[middle, middle]]


def test_zooming_out_shows_where_cells_are():
    cells = np.zeros((64, 96), np.uint8)
    cells[[9, 40, 63], [90, 17, 0]] = 1
    np.save("start.npy", cells)
    summary("start.npy", "--scale", "1/8", "-o", "o.png")
    colours = pixels("o.png")
    assert np.array_equal(
        (colours != colours[0, 0]).any(-1), cells.reshape(8, 8, 12, 8).any((1, 3))
    )


def test_a_world_that_dies():
    done = cellwarp("run", "-", "-g", 1, "--stats", "-", "-o", "o.png", stdin=b"x=1,y=1\no!")
    assert done.stdout.splitlines()[2] == "1,0,,,,"
    assert not lit(pixels("o.png")).any()
