"""The manual's shell blocks, and the markers above them."""

import re
from pathlib import Path

from program import ROOT

README = ROOT / "README.md"
MANUAL = [README, ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]


def scripts_of(text):
    """Each sh block, with its marker or ""."""
    return re.findall(r"^(?:<!-- ([^\n]*) -->\n)?```(?:sh|bash)\n(.*?)^```", text, re.M | re.S)


def scripts_tested_by(test_file):
    wanted = f"tested by {Path(test_file).resolve().relative_to(ROOT)}"
    blocks = [block for page in MANUAL for block in scripts_of(page.read_text())]
    found = [script for marker, script in blocks if marker == wanted]
    assert found, f"no block is marked as {wanted}"
    return found
