"""Reading versioned safetensors, and writing files whole."""

from collections.abc import Iterator, Set
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open


class InputError(Exception):
    """A fault in what the user supplied, to be shown without a traceback."""


def read_tensors(path: Path, file_format: str, names: Set[str]) -> dict[str, NDArray[Any]]:
    """Reads a file that must declare `file_format` and hold exactly the tensors in `names`."""
    try:
        with safe_open(path, framework="numpy") as file:
            declared = (file.metadata() or {}).get("format")
            if declared != file_format:
                raise InputError(f"{path}: its format is {declared!r}, not {file_format!r}")
            if set(file.keys()) != names:
                raise InputError(f"{path}: its tensors are {file.keys()}, not {sorted(names)}")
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
