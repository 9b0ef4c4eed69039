"""Checks that network.ptx is what network.cu compiles to, and that ptxas accepts it.

Needs the packages in requirements.txt, but no GPU, driver or toolkit.
"""

import ctypes
import os
import subprocess
import sys
from argparse import ArgumentParser
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

SOURCE = Path(__file__).with_name("network.cu")
PTX = SOURCE.with_suffix(".ptx")
# Compute capabilities, from the oldest supported to the newest that this ptxas knows.
CAPABILITIES = (50, 61, 75, 86, 90)


def installed(package: str, file: str) -> str:
    try:
        return str(distribution(package).locate_file(file))
    except PackageNotFoundError:
        sys.exit(f"{package} is missing: pip install -r {SOURCE.with_name('requirements.txt')}")


def compile_source() -> bytes:
    library = installed("nvidia-cuda-nvrtc-cu11", "nvidia/cuda_nvrtc/lib/libnvrtc.so.11.2")
    nvrtc, program = ctypes.CDLL(library), ctypes.c_void_p()

    def output(kind: str) -> bytes:
        size = ctypes.c_size_t()
        nvrtc[f"nvrtcGet{kind}Size"](program, ctypes.byref(size))
        text = ctypes.create_string_buffer(size.value)
        nvrtc[f"nvrtcGet{kind}"](program, text)
        return text.value

    source, name = SOURCE.read_bytes(), SOURCE.name.encode()
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), source, name, 0, None, None)
    options = (ctypes.c_char_p * 2)(b"-std=c++17", f"-arch=compute_{CAPABILITIES[0]}".encode())
    if nvrtc.nvrtcCompileProgram(program, len(options), options):
        sys.exit(output("ProgramLog").decode())
    return output("PTX")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="regenerate network.ptx first")
    write = parser.parse_args().write
    fresh = compile_source()
    if write:
        PTX.write_bytes(fresh)
    if PTX.read_bytes() != fresh:
        sys.exit(f"{PTX} is out of date: run {sys.argv[0]} --write")

    ptxas = installed("nvidia-cuda-nvcc-cu11", "nvidia/cuda_nvcc/bin/ptxas")
    strict = ["--warn-on-spills", "--warn-on-local-memory-usage", "--warning-as-error"]
    for capability in CAPABILITIES:
        if subprocess.call([ptxas, *strict, f"-arch=sm_{capability}", "-o", os.devnull, PTX]):
            sys.exit(f"ptxas refuses {PTX} for sm_{capability}")
    print(f"{PTX.name} matches its source and assembles for {CAPABILITIES}")


if __name__ == "__main__":
    main()
