"""The examples of docs/web.md."""

import os
import re
import shlex
import signal
import subprocess
import urllib.request
from pathlib import Path

from manual import scripts_tested_by
from program import PATIENCE, PROGRAM, ROOT, state


def test_the_page_is_served(site):
    [script] = scripts_tested_by(__file__)
    build = Path(PROGRAM).parent
    with subprocess.Popen(
        [*shlex.split(script, comments=True), f"BUILD={build}", "PORT=0"],
        cwd=ROOT,
        env={**os.environ, "PYTHONUNBUFFERED": "1"},
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as server:
        try:
            addresses = (re.search(r"http://127\.0\.0\.1:\d+/", line) for line in server.stdout)
            address = next(filter(None, addresses))[0]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"{address}core.wasm", timeout=PATIENCE) as answer:
                assert answer.read() == (build / "web/core.wasm").read_bytes()
        finally:
            os.killpg(server.pid, signal.SIGKILL)


def test_the_link_opens_the_world_of_its_command(studio):
    text = (ROOT / "docs/web.md").read_text()
    expected = state(*re.search(r"the world of `cellwarp run (.*?)`", text)[1].split())
    studio.visit(studio.site + re.search(r"^index\.html#.*", text, re.M)[0])
    studio.wait_for("generation", expected["generation"])
    assert studio.state() == expected
