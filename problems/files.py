"""Reading text with clear errors, and writing files that are never left half done."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from .errors import WaygymError

JSON_FORMAT = 1


def read_text(path: Path) -> str:
    with text_file(path) as file:
        return file.read()


@contextmanager
def text_file(path: Path) -> Iterator[TextIO]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError:
        raise WaygymError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise WaygymError(f"cannot read {path}: {error.strerror}") from None


def read_json(path: Path) -> dict[str, Any]:
    """An object, which need not name its format's version."""
    try:
        contents = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise WaygymError(f"{path}, line {error.lineno}: not valid JSON ({error.msg})") from None
    if not isinstance(contents, dict):
        raise WaygymError(f"{path} must hold a JSON object")
    if contents.get("waygym_format", JSON_FORMAT) != JSON_FORMAT:
        raise WaygymError(
            f"{path} has format {contents['waygym_format']!r}, not {JSON_FORMAT}; upgrade waygym"
        )
    return contents


def write_json(path: Path, contents: dict[str, Any]) -> None:
    """One top-level key a line, under the format's version."""
    entries = {"waygym_format": JSON_FORMAT, **contents}.items()
    lines = (f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in entries)
    with replacing(path) as file:
        file.write(("{\n" + ",\n".join(lines) + "\n}\n").encode())


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
