"""Ctrl-C and the progress bar. Each test waits for a sign that the work has begun."""

import contextlib
import os
import pty
import re
import select
import signal
import subprocess
import time
from pathlib import Path

import pytest
from program import PATIENCE, command

# Small, so that it notices a signal within the grace even under a sanitizer on a busy machine.
ENDLESS = ["--size", "128x128", "--edges", "wrap", "--soup", 0.4, "-g", "1e15", "--device", "cpu"]


@contextlib.contextmanager
def running(*arguments, stderr=subprocess.PIPE):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr}
    with subprocess.Popen(command("run", *arguments), **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(terminal, pattern):
    shown = b""
    while not re.search(pattern, shown):
        assert select.select([terminal], [], [], PATIENCE)[0], shown
        shown += os.read(terminal, 4096)
    return shown


def stop(process, number=signal.SIGINT):
    process.send_signal(number)
    return process.wait(PATIENCE)


@pytest.mark.parametrize("engine", ["dense", "reference"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_long_run_shows_a_bar_and_can_be_stopped(engine, number):
    Path("out.rle").write_text("older")
    terminal, far_end = pty.openpty()
    with running(*ENDLESS, "--engine", engine, "-o", "out.rle", stderr=far_end) as process:
        shown = read_until(terminal, rb"stepping \[-+\] +0% .* generations/s .* left")
        assert stop(process, number) == 128 + number
        # The message shows that the run was cancelled, and not cut off when its grace ran out.
        shown += read_until(terminal, rb"\rcellwarp: interrupted")
        assert process.stdout.read() == b""
    os.close(terminal)
    os.close(far_end)
    assert b"\x1b" not in shown
    assert os.listdir() == ["out.rle"]
    assert Path("out.rle").read_text() == "older"


def test_ctrl_c_while_waiting_for_standard_input():
    with running("-", "--size", "8x8") as process:
        # More than a pipe holds, so the write ends only once the program is reading.
        process.stdin.write(b"#C " + b"-" * 2**21)
        process.stdin.flush()
        assert stop(process) == 130


def test_ctrl_c_while_standard_output_is_blocked():
    with running("--size", "2048x2048", "--soup", 0.5, "-o", "-") as process:
        assert process.stdout.read(6) == b"#CXRLE"
        assert stop(process) == 130


def test_ctrl_c_while_saving_leaves_no_file():
    with running("--size", "16384x16384", "--soup", 0.5, "-o", "out.rle.gz") as process:
        while not has_begun_to_save():
            assert process.poll() is None
            time.sleep(0.005)
        assert stop(process) == 130
    assert os.listdir() == []


def has_begun_to_save():
    with contextlib.suppress(FileNotFoundError):  # the check of the path makes a passing file
        return any(path.stat().st_size > 0 for path in Path().iterdir())
    return False
