"""Runs with pictures, frames or statistics that are refused, fail or stop, and lose no file."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from program import GUN, PATIENCE, command, needs_ffmpeg, refusal

SOUP = ["--size", "67x35", "--soup", 0.4, "--device", "cpu"]
ENDLESS = ["--size", "256x256", "--soup", 0.4, "--noise", 0.01, "-g", "1e12", "--scale", 1]
MOVIES = ["f.gif", "f.npy", "f-%d.png", pytest.param("f.mp4", marks=needs_ffmpeg)]


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def write_older_files(name):
    for path in (name.replace("%d", "0"), "s.csv", "o.rle"):
        Path(path).write_text("older")
    return contents()


@pytest.mark.parametrize(
    ("arguments", "status", "says"),
    [
        ("--frames f.avi", 1, ".gif, .mp4 or .npy"),
        ("--frames f.png", 1, "%06d"),
        ("--frames f%d-%d.png", 1, "%06d"),
        ("--frames no/f-%d.png", 1, "No such file"),
        ("--frames no/f.gif", 1, "No such file"),
        ("--frames f.gif --stats no/s.csv", 1, "No such file"),
        ("--frames f.gif --fps 60", 1, "50 frames a second"),
        ("--frames f.mp4 --scale 200", 1, "too large"),
        ("-o o.png --scale 1000", 1, "too large"),
        ("-o o.npy --view 0,0,2^40,2^40", 1, "2^32"),
        ("-o o.png --slice 0", 1, "3D"),
        ("--frames f.gif --every 0", 2, "at least 1"),
        ("--frames f.gif --scale 1/3", 2, "power of two"),
        ("--frames f.gif --view 0,0,0,5", 2, "X,Y,W,H"),
        ("--frames f.npy --scale 1/2", 2, "--view"),
        ("--frames f.npy -o ./f.npy", 2, "of their own"),
        ("--stats - -o -", 2, "of their own"),
        ("--every 2", 2, "--frames"),
        ("-o o.rle --view 0,0,5,5", 2, ".png"),
    ],
)
def test_refusals_come_before_the_run(arguments, status, says):
    assert says in refusal("run", *SOUP, "-g", "1e15", *arguments.split(), status=status)
    assert os.listdir() == []


def test_a_folder_in_the_way_of_a_series():
    os.mkdir("f-77.png")
    assert "f-77.png" in refusal("run", *ENDLESS, "--frames", "f-%d.png")
    assert os.listdir() == ["f-77.png"]


def test_a_scale_too_large_for_the_plane():
    assert "too large" in refusal("run", GUN, "-g", "2^30", "--scale", 1, "-o", "o.png")
    assert os.listdir() == []


@pytest.mark.parametrize("name", MOVIES)
def test_a_file_size_limit_leaves_older_files(name):
    before = write_older_files(name)
    message = refusal(
        *["run", *ENDLESS, "--frames", name, "--stats", "s.csv", "-o", "o.rle"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)),
    )
    assert f"cannot write {name.replace('%d', '0')}: " in message
    assert "File too large" in message
    assert contents() == before


@pytest.mark.parametrize("name", MOVIES)
@pytest.mark.parametrize("option", ["--stats", "-o"])
def test_one_full_disk_holds_back_every_file(name, option):
    before = write_older_files(name)
    assert "No space left" in refusal(
        "run", *SOUP, "-g", 3, "--scale", 2, "--frames", name, option, "/dev/full"
    )
    assert contents() == before


@pytest.mark.parametrize("name", ["f.gif", "f.npy", MOVIES[-1]])
def test_frames_to_a_full_device(name):
    os.symlink("/dev/full", name)
    assert "No space left" in refusal(
        "run", *SOUP, "-g", 3, "--scale", 2, "--frames", name, "-o", "o.png"
    )
    assert os.listdir() == [name]


@pytest.mark.parametrize(
    ("script", "says"),
    [
        (None, "needs ffmpeg"),
        ("echo Unknown encoder >&2; exit 1", "ffmpeg failed: Unknown encoder"),
        ('case "$*" in *faststart*) exit 3;; esac; /bin/cat >/dev/null', "status 3"),
        ("/bin/cat >/dev/null", "wrote nothing"),
    ],
)
def test_an_ffmpeg_that_is_missing_or_fails(tmp_path_factory, script, says):
    tools = tmp_path_factory.mktemp("tools")
    if script:
        (tools / "ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
        (tools / "ffmpeg").chmod(0o755)
    before = write_older_files("f.mp4")
    environment = {**os.environ, "PATH": str(tools)}
    assert says in refusal("run", *SOUP, "-g", 3, "--frames", "f.mp4", env=environment)
    assert contents() == before


def stop_midway(arguments, stop):
    """Returns the exit status and the message."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command("run", *arguments, "--stats", "-"), **pipes) as process:
        try:
            for _ in range(4):
                assert process.stdout.readline()
            stop(process)
            return process.wait(PATIENCE), process.stderr.read().decode()
        finally:
            process.kill()


@pytest.mark.parametrize("name", MOVIES)
def test_ctrl_c_leaves_older_files(name):
    before = write_older_files(name)
    arguments = [*ENDLESS, "--frames", name, "-o", "o.rle"]
    ending = stop_midway(arguments, lambda process: process.send_signal(signal.SIGINT))
    assert ending == (130, "cellwarp: interrupted\n")
    assert contents() == before


def test_a_closed_pipe():
    def close(process):
        process.stdout.close()

    assert stop_midway([*SOUP, "-g", "1e12"], close) == (-signal.SIGPIPE, "")
    ending = stop_midway([*ENDLESS, "--frames", "f-%d.png"], close)
    assert ending == (1, "cellwarp: cannot write standard output: Broken pipe\n")
    assert os.listdir() == []


def test_a_series_that_cannot_move_in_is_taken_back():
    Path("f-0.png").write_text("older")
    os.mkfifo("held")

    def obstruct(_):
        os.mkdir("f-2.png")
        Path("held").read_bytes()  # the series waits for -o

    status, message = stop_midway([*SOUP, "-g", 3, "--frames", "f-%d.png", "-o", "held"], obstruct)
    assert status == 1
    assert "f-2.png" in message
    assert sorted(os.listdir()) == ["f-0.png", "f-2.png", "held"]
    assert Path("f-0.png").read_text() == "older"
