"""Runs the program in a pseudo-terminal, whose screen pyte emulates."""

import contextlib
import fcntl
import os
import select
import struct
import subprocess
import termios
import time
from pathlib import Path

import pyte
from program import PATIENCE, command

ENTER, LEAVE = b"\033[?1049h", b"\033[?1049l"
HALVES = {" ": (0, 0), "▀": (1, 0), "▄": (0, 1), "█": (1, 1)}
DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]


class Terminal:
    """`launcher` goes before the command. Other keywords in capitals are its environment."""

    def __init__(
        self, *arguments, size=(80, 25), stdin=None, launcher=(), verb=("watch",), **environment
    ):
        self.master, self.slave = os.openpty()
        self.screen = pyte.Screen(*size)
        self.stream = pyte.ByteStream(self.screen)
        self.received = b""
        self.resize(*size)
        self.first_modes = self.modes()
        inherited = {k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "COLORTERM")}
        self.process = subprocess.Popen(
            [*launcher, *command(*verb, *arguments)],
            stdin=stdin or self.slave,
            stdout=subprocess.PIPE,
            stderr=self.slave,
            env={**inherited, "TERM": "xterm-256color", **environment},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(2, termios.TIOCSCTTY, 0),
        )

    def close(self):
        self.process.kill()
        self.process.communicate()
        os.close(self.master)
        os.close(self.slave)

    def modes(self):
        return termios.tcgetattr(self.slave)

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def press(self, keys):
        os.write(self.master, keys.encode())

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, "\n".join(self.screen.display)
            if select.select([self.master], [], [], 0.01)[0]:
                data = os.read(self.master, 1 << 16)
                self.received += data
                self.stream.feed(data)

    def clog(self):
        """Reads nothing, until the program is stuck in the middle of a write."""
        deadline = time.monotonic() + PATIENCE
        while select.select([], [self.slave], [], 0)[1] or not self.is_asleep():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    def is_asleep(self):
        return Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(") ")[2][0] == "S"

    def fill(self):
        """With bytes that show nothing, until the terminal has no room for another."""
        side = os.open(os.ttyname(self.slave), os.O_WRONLY | os.O_NONBLOCK | os.O_NOCTTY)
        while select.select([], [side], [], 0.2)[1]:
            with contextlib.suppress(BlockingIOError):
                while True:
                    os.write(side, b"\0")
        os.close(side)

    def line(self, row):
        return "".join(self.screen.buffer[row][x].data for x in range(self.screen.columns))

    def status(self):
        return self.line(self.screen.lines - 1)

    def wait_for(self, text):
        """Until the status line, or the notice above it, has this text."""
        self.wait(lambda: text in self.status() + self.line(self.screen.lines - 2))

    def cells(self):
        """The pixels that are lit on a screen without colour, from its middle."""
        lit = set()
        columns, rows = self.screen.columns, self.screen.lines - 1
        for row in range(rows):
            for x, glyph in enumerate(self.line(row)):
                if glyph in HALVES:
                    lit |= {
                        (x - columns // 2, 2 * row + y - rows) for y in (0, 1) if HALVES[glyph][y]
                    }
                elif ord(glyph) >> 8 == 0x28:
                    dots = [dot for bit, dot in enumerate(DOTS) if ord(glyph) >> bit & 1]
                    lit |= {(2 * x + dx - columns, 4 * row + dy - 2 * rows) for dx, dy in dots}
                else:
                    lit.add(glyph)
        return lit

    def is_restored(self):
        return (
            self.received.count(ENTER) == self.received.count(LEAVE) > 0
            and not self.screen.cursor.hidden
            and self.screen.cursor.attrs.bg == "default"
            and pyte.modes.DECAWM in self.screen.mode
            and self.modes() == self.first_modes
        )

    def finish(self, status=0):
        """Standard output, once the program has ended and left the terminal as it was."""
        self.wait(lambda: self.process.poll() is not None)
        assert self.process.returncode == status, self.received[-300:]
        self.wait(self.is_restored)
        return self.process.stdout.read().decode()
