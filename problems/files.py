"""Reading text with clear errors, and writing files that are never left half done."""

import hashlib
import json
import math
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from .errors import WaygymError

JSON_FORMAT = 1


def read_text(path: Path) -> str:
    with text_file(path) as file:
        return file.read()


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Stripped, and without the empty ones and code fences."""
    with text_file(path) as file:
        for number, line in enumerate(map(str.strip, file), start=1):
            if line and not line.startswith("```"):
                yield number, line


@contextmanager
def text_file(path: Path) -> Iterator[TextIO]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError:
        raise WaygymError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise WaygymError(f"cannot read {path}: {error.strerror}") from None


def composed(text: str) -> str:
    """macOS stores an accent apart from its letter, and a web page has spaces that do not break."""
    return unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ")


def read_json(path: Path) -> dict[str, Any]:
    """An object, which need not name its format's version."""
    return _parsed(read_text(path), path, 0)


def read_json_lines(path: Path) -> list[dict[str, Any]]:
    lines = enumerate(read_text(path).split("\n"))
    return [_parsed(line, path, skipped) for skipped, line in lines if line.strip()]


def _parsed(text: str, path: Path, skipped_lines: int) -> dict[str, Any]:
    try:
        contents = json.loads(text)
    except json.JSONDecodeError as error:
        raise WaygymError(
            f"{path}, line {skipped_lines + error.lineno}: not valid JSON ({error.msg})"
        ) from None
    if not isinstance(contents, dict):
        raise WaygymError(f"{path} must hold a JSON object")
    if contents.get("waygym_format", JSON_FORMAT) != JSON_FORMAT:
        raise WaygymError(
            f"{path} has format {contents['waygym_format']!r}, not {JSON_FORMAT}; upgrade waygym"
        )
    return contents


def write_json(path: Path, contents: dict[str, Any]) -> None:
    """One top-level key a line, under the format's version."""
    entries = {"waygym_format": JSON_FORMAT, **finite(contents)}.items()
    lines = (f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in entries)
    write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def sha256_of(*arrays: Any) -> str:
    """Of the numbers as they were read, so that saving a file another way does not change it."""
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(array if array.flags.c_contiguous else array.copy())
    return digest.hexdigest()


def finite(value: Any) -> Any:
    """JSON has no infinity or NaN, so they become null."""
    if isinstance(value, dict):
        return {key: finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def claim(folder: Path | None, *files: str) -> None:
    """Make sure, before any long work, that its results can be saved and will replace nothing."""
    if folder:
        if folder.is_file():
            raise WaygymError(f"{folder} is a file; give a folder as --out")
        folder.mkdir(parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise WaygymError(f"cannot write in {folder}; choose another --out")
        for path in (folder / file for file in files):
            if path.exists():
                raise WaygymError(f"{path} already exists; remove it or choose another --out")


@contextmanager
def hold(folder: Path, wait: bool = False) -> Iterator[None]:
    """Make the folder, and keep other waygym processes from writing in it. The lock dies with the process."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock", thread_local=False)
    try:
        lock.acquire(blocking=wait)
    except Timeout:
        raise WaygymError(
            f"another process is writing in {folder}; wait for it or choose another folder"
        ) from None
    try:
        yield
    finally:
        lock.release()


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
