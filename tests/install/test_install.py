"""The wheel and an install from git, as a user meets them."""

import os
import re
import shutil
import signal
import subprocess
import zipfile

import pytest
from environment import PATIENCE, ROOT, Environment, clean_variables, output_of
from main_jobs import check_main_jobs
from manual import MANUAL, scripts_of, scripts_tested_by

BUNDLED = ["libcgif", "libjansson", "libmd", "libpng", "libpopt", "libtommath", "libxxhash"]

STEP = """
import importlib.metadata, sys, cellwarp, numpy
assert cellwarp.__file__.startswith(sys.prefix)
blinker = numpy.zeros((1, 5, 5), numpy.uint8)
blinker[0, 2, 1:4] = 1
assert (cellwarp.step(blinker, "B3/S23", 1) == blinker.transpose(0, 2, 1)).all()
print("cellwarp", importlib.metadata.version("cellwarp"))
"""


TABLE_AND_SEARCH = """
import cellwarp, numpy
cycle = cellwarp.Rule.from_function(lambda cell, around: (cell + 1) % 3, 3, "vonNeumann")
assert cellwarp.step(numpy.array([[0, 1, 2]]), cycle).tolist() == [[1, 2, 0]]
kinds = cellwarp.search(root="k_example", first=500, count=10).kinds.values()
assert [kind.soups for kind in kinds if kind.name == "pulsar"] == [(505,)]
"""


def follow_the_manual(wanted, home, wheel, repository):
    """Runs the manual's block that has `wanted` in it, with the system's Python in `home`."""
    [script] = [script for script in scripts_tested_by(__file__) if wanted in script]
    # The wheel is made, and the system's packages are checked below.
    script = re.sub(r"^(make wheel|sudo apt-get .*)\n", "", script.replace("\\\n", ""), flags=re.M)
    (home / "build").mkdir()
    (home / "build/dist").symlink_to(wheel.parent)
    variables = {
        **clean_variables(),
        "PATH": f"/usr/bin:{os.environ['PATH']}",
        "PIP_COMPILE": "0",
        # Optimising takes most of a build's time, and changes nothing about installing.
        "CMAKE_ARGS": os.environ.get("CMAKE_ARGS", "-DCMAKE_C_FLAGS_RELEASE=-O0"),
    }
    script = script.replace("/path/to/cellwarp", str(repository)).replace("~/", "./")
    output_of("sh", "-ec", script, env=variables, cwd=home)
    return Environment(home / "cellwarp-env")


@pytest.mark.parametrize("source", [".whl", "git+file"])
def test_the_manuals_lines_give_a_package_that_steps_and_runs(source, wheel, repository, tmp_path):
    environment = follow_the_manual(source, tmp_path, wheel, repository)
    programs = environment.folder / "bin"
    for program in ([programs / "cellwarp"], [programs / "python", "-m", "cellwarp"]):
        check_main_jobs(program, tmp_path)
    environment.python(TABLE_AND_SEARCH)
    assert environment.python(STEP) == environment.run("cellwarp", "--version")


def test_wheel_serves_every_python_and_has_its_licences(wheel):
    assert "-py3-none-manylinux" in wheel.name
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        [notice] = [archive.read(name).decode() for name in names if name.endswith("BUNDLED.md")]
    assert "cellwarp/py.typed" in names
    assert sorted(re.findall(r"cellwarp\.libs/([a-z]+)", " ".join(names))) == BUNDLED
    assert sorted(re.findall(r"licenses/bundled/([a-z]+)", " ".join(names))) == BUNDLED
    assert sorted(re.findall(r"\| (lib[a-z]+) \| (?!licence)", notice)) == BUNDLED


def test_wheel_uses_only_its_own_libraries(from_wheel):
    in_python = from_wheel.python(STEP + "print(open('/proc/self/maps').read())")
    in_program = from_wheel.run("ldd", from_wheel.packages / "cellwarp/bin/cellwarp")
    for listing, wanted in (
        (in_python, set(BUNDLED) - {"libpopt"}),
        (in_program, BUNDLED),
    ):
        for library in wanted:
            lines = [line for line in listing.splitlines() if f"/{library}" in line]
            assert lines, library
            assert all("/cellwarp.libs/" in line for line in lines), lines


def test_command_keeps_exit_statuses_and_signals(from_wheel):
    command = from_wheel.folder / "bin/cellwarp"
    assert command.read_bytes().startswith(b"\x7fELF")
    assert subprocess.run([command, "run", "/nowhere.rle"]).returncode == 1
    assert subprocess.run([command, "run", "--nonsense"]).returncode == 2
    soup = [command, "run", "--size", "1024x1024", "--soup", "0.5", "-o", "-"]
    with subprocess.Popen(soup, stdout=subprocess.PIPE) as cut_off:
        cut_off.stdout.close()
        assert cut_off.wait(PATIENCE) == -signal.SIGPIPE


def test_command_works_through_a_link(from_wheel, tmp_path):
    (tmp_path / "link").symlink_to(from_wheel.folder / "bin/cellwarp")
    assert output_of(tmp_path / "link", "--version").startswith("cellwarp ")


@pytest.mark.parametrize("option", ["--target", "--prefix"])
def test_command_works_in_other_layouts(option, from_wheel, wheel, tmp_path):
    from_wheel.install("--no-deps", "--ignore-installed", option, tmp_path, wheel)
    assert output_of(tmp_path / "bin/cellwarp", "--version").startswith("cellwarp ")


def test_command_without_its_package_says_so(from_wheel, tmp_path):
    moved = shutil.copy(from_wheel.folder / "bin/cellwarp", tmp_path)
    done = subprocess.run([moved], capture_output=True, text=True)
    assert done.returncode == 127
    assert "python -m cellwarp" in done.stderr


def test_the_manual_names_the_packages_that_the_build_is_tested_with():
    manual = (ROOT / "docs/install.md").read_text().replace("\\\n", "")
    named = re.search(r"^sudo apt-get install (.*)", manual, re.M)[1].split()
    tested = re.search(r"build\) echo (.*) ;;", (ROOT / "scripts/setup").read_text())[1].split()
    build_tools = {"make", "cmake", "python3-pycparser"}  # pip fetches its own
    for_pip = {"git", "python3-venv"}
    assert set(named) - for_pip == set(tested) - build_tools


def test_the_manual_never_installs_into_the_systems_python():
    for page in MANUAL:
        for _, script in scripts_of(page.read_text()):
            if "pip install" in script and "--target" not in script:
                assert "bin/activate" in script.partition("pip install")[0], page.name


def test_source_build_names_every_missing_library(tmp_path):
    nowhere = [f"-DCMAKE_FIND_ROOT_PATH={tmp_path}", "-DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY"]
    done = subprocess.run(
        ["env", f"PKG_CONFIG_LIBDIR={tmp_path}", "PKG_CONFIG_PATH=", "cmake", ROOT, *nowhere],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode != 0
    assert "libtommath, from libtommath-dev" in done.stderr
    packages = "zlib1g-dev libpng-dev libxxhash-dev libtommath-dev libpopt-dev libjansson-dev"
    packages += " libmd-dev"
    assert f"apt-get install {packages} libcgif-dev" in done.stderr
