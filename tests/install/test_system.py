"""`make demo`, `make install` and the .deb, built from a clone and used outside it."""

import os
import shlex
import shutil
import sys
import warnings

import abi
import pytest
from environment import ROOT, output_of
from main_jobs import check_main_jobs

PROGRAM = """
#include <cellwarp/cellwarp.h>
#include <stdio.h>
int main(void) { return printf("cellwarp %s\\n", cw_version()) < 0; }
"""

PROJECT = """
cmake_minimum_required(VERSION 3.18)
project(user C CXX)
find_package(cellwarp 0.1 REQUIRED)  # a project for the first release takes later ones
foreach(language c cpp)
  foreach(library cellwarp static)
    add_executable(${language}_${library} main.${language})
    target_link_libraries(${language}_${library} cellwarp::${library})
  endforeach()
endforeach()
"""


@pytest.fixture(scope="module")
def built(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("system")
    output_of("git", "clone", f"file://{repository}", folder / "clone")
    options = os.environ.get("CMAKE_ARGS", "-DCMAKE_C_FLAGS_RELEASE=-O0")
    settings = ["BUILD=build", f"CMAKE_FLAGS={options}", f"DESTDIR={folder}", "PREFIX=/installed"]
    output_of("make", "-C", folder / "clone", "demo", "install", "deb", *settings)
    (folder / "clone").rename(folder / "moved")
    (deb,) = folder.glob("moved/build/cellwarp_*.deb")
    output_of("dpkg-deb", "--raw-extract", deb, folder / "deb")
    return folder


@pytest.fixture(params=["installed", "deb/usr"])
def prefix(built, request):
    return built / request.param


def test_the_demo_ran_its_pattern(built):
    assert "Gen=900" in (built / "moved/build/gun.rle").read_text()


def test_runs_a_pattern_a_table_and_a_search(prefix, tmp_path):
    check_main_jobs([prefix / "bin/cellwarp"], tmp_path)


def test_holds_the_manual_and_its_examples(prefix):
    for name in "README.md", "CHANGELOG.md", "docs/install.md", "examples/gosper-gun.rle":
        assert (prefix / "share/doc/cellwarp" / name).is_file()


def test_programs_build_and_run(prefix, tmp_path):
    version = output_of(prefix / "bin/cellwarp", "--version")
    (library,) = prefix.glob("**/libcellwarp.a")
    query = ["pkg-config", "--cflags", "--libs", library.parent / "pkgconfig/cellwarp.pc"]
    shared = [*shlex.split(output_of(*query)), f"-Wl,-rpath,{library.parent}"]
    static = shlex.split(output_of(*query, "--static").replace("-lcellwarp", "-l:libcellwarp.a"))
    for compiler, language in [("cc", "c"), ("c++", "cpp")]:
        source = tmp_path / f"main.{language}"
        source.write_text(PROGRAM)
        for flags in shared, static:
            output_of(compiler, source, *flags, "-o", tmp_path / "main")
            assert output_of(tmp_path / "main") == version

    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    output_of("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", tmp_path / "build")
    for name in "c_cellwarp", "c_static", "cpp_cellwarp", "cpp_static":
        assert output_of(tmp_path / "build" / name) == version


def test_the_deb_names_its_libraries(built):
    control = (built / "deb/DEBIAN/control").read_text().splitlines()
    (depends,) = [line for line in control if line.startswith("Depends:")]
    for library in "libc6", "libcgif", "libjansson", "libmd", "libpng", "libpopt", "libtommath":
        assert library in depends


def test_man_page_and_completion(prefix):
    assert ".SS cellwarp ants sweep" in (prefix / "share/man/man1/cellwarp.1").read_text()
    script = prefix / "share/bash-completion/completions/cellwarp"
    complete = '. "$0"; COMP_WORDS=(cellwarp "$@"); COMP_CWORD=$#; _cellwarp cellwarp "${!#}"'
    for typed, offered in [("ants sw", "sweep"), ("run a.rle --until-s", "--until-stable")]:
        shown = output_of("bash", "-c", complete + "; echo $COMPREPLY", script, *typed.split())
        assert shown.strip() == offered


@pytest.mark.skipif(sys.maxsize < 2**32, reason="the record is of 64-bit systems")
def test_the_interface_is_as_recorded(built):
    lines = (ROOT / "tests/install/abi.txt").read_text().splitlines()
    recorded = [line for line in lines if not line.startswith("#")]
    (library,) = built.glob("installed/**/libcellwarp.so")
    found = abi.describe(built / "installed/include", library)
    assert abi.breaks(recorded, found) == []
    if added := sorted(set(found) - set(recorded)):
        warnings.warn(f"Renew abi.txt as abi.py says; it lacks {added}", stacklevel=1)


@pytest.mark.parametrize(
    "old, new, broken",
    [
        (
            "uint64_t generations, cw_error",
            "int64_t generations, cw_error",
            "function cw_world_step ",
        ),
        ("CW_API void cw_world_free", "CW_API int cw_world_free", "function cw_world_free "),
        ("int64_t radius;", "double radius;", "field cw_soup_options.radius "),
        ("bool (*cw_progress_fn)", "int (*cw_progress_fn)", "callback cw_progress_fn "),
        ("uint64_t generations, cw_error", "uint64_t renamed, cw_error", None),
    ],
)
def test_another_type_is_a_break(old, new, broken, tmp_path):
    for header in shutil.copytree(ROOT / "include", tmp_path / "include").glob("*/*.h"):
        header.write_text(header.read_text().replace(old, new))
    found = abi.breaks(abi.declared(ROOT / "include"), abi.declared(tmp_path / "include"))
    assert any(line.startswith(broken) for line in found) if broken else found == []


def test_only_growth_is_no_break():
    old = ["symbol f", "enum A 1", "field s.a 0 4", "field s.b 8 8"]
    assert abi.breaks(old, [*old, "symbol g", "enum B 2", "field s.c 16 4"]) == []
    assert abi.breaks(old, [*old, "field s.c 4 4"]) == ["field s.c 4 4"]
    assert abi.breaks(old, ["enum A 2", *old[2:]]) == old[:2]
