"""NVRTC is found in NVIDIA's pip packages. Mocks stand in for it and for the driver."""

import re
import shutil

import pytest
from environment import ROOT, output_of

LAYOUTS = {12: "nvidia/cuda_nvrtc/lib", 13: "nvidia/cu13/lib"}

LOAD_FROM_PYTHON = """
import ctypes, pathlib, cellwarp
library = ctypes.CDLL(str(pathlib.Path(cellwarp.__file__).with_name("libcellwarp.so")))
assert library.cw_device_count_cuda(ctypes.byref(ctypes.c_int()), None) == 0
print(open("/proc/self/maps").read())
"""


def mock_library(path, loader, **answers):
    """Has each function that the file `loader` asks for; `answers` fill in their int pointers."""
    text = ""
    for symbol in re.findall(r"X\(\w+, (\w+),", (ROOT / loader).read_text()):
        body = "".join(f"*p{i} = {value};" for i, value in enumerate(answers.get(symbol, [])))
        text += f"int {symbol}(int *p0, int *p1) {{ {body} return 0; }}\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    output_of("cc", "-shared", "-fPIC", "-xc", "-", "-o", path, input=text)


def mock_driver(folder, major, capability=8):
    answers = {
        "cuDriverGetVersion": [1000 * major],
        "cuDeviceGetCount": [1],
        "cuDeviceGetAttribute": [capability],
    }
    mock_library(folder / "libcuda.so.1", "src/cuda/driver.h", **answers)
    return folder


def mock_nvrtc(packages, major):
    path = packages / LAYOUTS[major] / f"libnvrtc.so.{major}"
    mock_library(path, "src/cuda/nvrtc.c", nvrtcVersion=[major, 7])
    return path


@pytest.fixture(autouse=True)
def remove_mocks(from_wheel):
    yield
    shutil.rmtree(from_wheel.packages / "nvidia", ignore_errors=True)


@pytest.mark.parametrize(
    ("installed", "driver", "capability", "chosen"),
    [
        ([12], 12, 8, 12),
        ([13], 13, 8, 13),
        ([12, 13], 13, 8, 13),
        ([12, 13], 12, 8, 12),
        ([12, 13], 13, 6, 12),
    ],
)
def test_beside_the_package(installed, driver, capability, chosen, from_wheel, tmp_path):
    paths = {major: mock_nvrtc(from_wheel.packages, major) for major in installed}
    variables = {"LD_LIBRARY_PATH": mock_driver(tmp_path, driver, capability)}
    assert f"NVRTC {chosen}.7" in from_wheel.run("cellwarp", "devices", **variables)
    assert str(paths[chosen]) in from_wheel.python(LOAD_FROM_PYTHON, **variables)


@pytest.mark.parametrize("major", LAYOUTS)
def test_elsewhere_on_pythons_path(major, from_wheel, tmp_path):
    path = mock_nvrtc(tmp_path / "packages", major)
    variables = {"LD_LIBRARY_PATH": mock_driver(tmp_path, 13), "PYTHONPATH": tmp_path / "packages"}
    assert str(path) in from_wheel.python(LOAD_FROM_PYTHON, **variables)
