"""Builds stand-ins for NVIDIA's driver and NVRTC. They answer questions, and compute nothing."""

import re
import subprocess
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[2] / "src/gpu"


def build(path, loader, **definitions):
    """Has each function that the file `loader` asks for. A definition is parameters and body."""
    text = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n"
    for symbol in re.findall(r"X\(\w+, (\w+),", (SOURCES / loader).read_text()):
        parameters, body = definitions.get(symbol, ("void", ""))
        text += f"int {symbol}({parameters}) {{ {body}; return 0; }}\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-xc", "-", "-o", path], input=text.encode(), check=True
    )
    return path


def driver(folder, version, cards, processors=100):
    """`version` is as 12040, and each card a compute capability as 75. Returns the folder."""
    attribute = f"""
        int card = (int[]){{{", ".join(map(str, cards))}}}[device];
        *value = which == 75 ? card / 10 : which == 76 ? card % 10 : which == 39 ? 2048
               : which == 97 ? 200000 : which == 13 ? {min(2000 * processors**2, 2000000)}
               : which == 16 ? {processors} : 1"""
    build(
        folder / "libcuda.so.1",
        "driver.h",
        cuInit=("void", 'if (getenv("MOCK_TELLS")) fputs("started\\n", stderr)'),
        cuDriverGetVersion=("int *version", f"*version = {version}"),
        cuDeviceGetCount=("int *count", f"*count = {len(cards)}"),
        cuDeviceGet=("int *device, int index", "*device = index"),
        cuDeviceGetName=("char *name", 'strcpy(name, "Mock")'),
        cuDeviceGetAttribute=("int *value, int which, int device", attribute),
        cuMemGetInfo_v2=("size_t *free", "*free = 1 << 30"),
        cuMemHostAlloc=("void **memory, size_t bytes", "*memory = calloc(bytes, 1)"),
        cuMemFreeHost=("void *memory", "free(memory)"),
        cuMemcpyDtoHAsync_v2=("void *to, size_t from, size_t bytes", "memset(to, 0, bytes)"),
        cuOccupancyMaxActiveBlocksPerMultiprocessor=("int *blocks", "*blocks = 1"),
    )
    return folder


def nvrtc(folder, major, minor):
    """Says on standard error when it compiles, and waits while the file MOCK_HOLD exists.

    Returns the library's path."""
    compile_slowly = """
        while (getenv("MOCK_HOLD") && !access(getenv("MOCK_HOLD"), F_OK)) usleep(1000);
        fputs("compiled\\n", stderr)"""
    oldest = 50 if major == 12 else 75
    return build(
        folder / f"libnvrtc.so.{major}",
        "nvrtc.c",
        nvrtcVersion=("int *major, int *minor", f"*major = {major}, *minor = {minor}"),
        nvrtcGetNumSupportedArchs=("int *count", "*count = 2"),
        nvrtcGetSupportedArchs=("int *known", f"known[0] = {oldest}, known[1] = 80"),
        nvrtcCompileProgram=("void", compile_slowly),
        nvrtcGetCUBINSize=("void *program, size_t *size", "*size = 1"),
        nvrtcGetCUBIN=("void *program, char *image", "*image = 0"),
    )
