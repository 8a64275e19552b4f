"""Includes point the way that docs/architecture.md says."""

import re

from program import ROOT


def allowed_includes():
    """For each folder in the page's table, the folders of src whose headers it may include."""
    section = (ROOT / "docs/architecture.md").read_text().split("## Includes")[1].split("\n## ")[0]
    allowed = {}
    for folders, below in re.findall(r"^\| (`.*) \| (.*) \|$", section, re.M):
        for folder in re.findall(r"`([\w/]+)`", folders):
            allowed[folder] = set(re.findall(r"`(\w+)`", below))
    return allowed


def test_each_folder_includes_only_earlier_ones():
    earlier = set()
    for folder, below in allowed_includes().items():
        assert below <= earlier, folder
        earlier.add(folder)
    assert {path.name for path in ROOT.glob("src/*/") if path.is_dir()} <= earlier


def test_includes_follow_the_table():
    allowed, seen, wrong = allowed_includes(), 0, []
    for path in [*ROOT.glob("src/**/*.[ch]*"), *ROOT.glob("cli/**/*.[ch]")]:
        top, second, *_ = path.relative_to(ROOT).parts
        folder = second if top == "src" else "cli/mpi" if second == "mpi" else "cli"
        for header in re.findall(r'^#\s*include "(.*)"', path.read_text(), re.M):
            seen += 1
            target = header.split("/")[0]
            if top == "cli" and (ROOT / "cli" / header).is_file():
                is_right = target not in ("mpi", "..") or folder == "cli/mpi"
            else:
                is_right = ".." not in header and target in {folder, *allowed[folder]}
            if not is_right:
                wrong.append(f"{path.relative_to(ROOT)}: {header}")
    assert seen
    assert not wrong
