"""Reading versioned safetensors, and writing files whole."""

from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open


class InputError(Exception):
    """A fault in what the user supplied, to be shown without a traceback."""


def read_tensors(path: Path, file_format: str, names: Set[str]) -> dict[str, NDArray[Any]]:
    """Reads a file that must declare `file_format` and hold exactly the tensors in `names`."""
    tensors = read_any_tensors(path, [file_format])
    if tensors.keys() != names:
        raise InputError(f"{path}: its tensors are {sorted(tensors)}, not {sorted(names)}")
    return tensors


def read_any_tensors(path: Path, formats: Sequence[str]) -> dict[str, NDArray[Any]]:
    try:
        with safe_open(path, framework="numpy") as file:
            declared = (file.metadata() or {}).get("format")
            if declared not in formats:
                raise InputError(f"{path}: its format is {declared!r}, not {formats[-1]!r}")
            names = file.keys()
            return {name: file.get_tensor(name) for name in names}
    except SafetensorError as error:
        raise InputError(f"{path}: not a whole safetensors file ({error})") from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Replaces the file in one step, so that a kill never leaves half of one."""
    partial = path.with_name(path.name + ".partial")
    with partial.open("wb") as file:
        yield file
    partial.replace(path)
