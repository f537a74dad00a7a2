"""The finished parts of a long experiment, kept so that an interrupted one can go on."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import Any

from ..problems.errors import WaygymError
from ..problems.files import JSON_FORMAT, read_json_lines, write_text

CELLS = "cells.jsonl"


class Cells:
    """With no path, it keeps nothing."""

    def __init__(self, path: Path | None = None, settings: dict[str, Any] | None = None) -> None:
        self.path, self.kept, self._lock = path, {}, Lock()
        if path is None:
            return
        first = json.dumps({"waygym_format": JSON_FORMAT, "settings": settings})
        if not path.exists():
            write_text(path, first + "\n")
        os.truncate(path, path.read_bytes().rfind(b"\n") + 1)  # A kill may have torn the last line.
        header, *cells = read_json_lines(path) or [{}]
        if header != json.loads(first):
            raise WaygymError(
                f"{path} was begun under other settings or another version; choose another --out"
            )
        self.kept = {cell["key"]: cell["value"] for cell in cells}

    def get(self, work: Callable[[], Any], *key: object) -> Any:
        """What `work` gives, which JSON must be able to hold."""
        name = " ".join(map(str, key))
        if name in self.kept:
            return self.kept[name]
        value = work()
        if self.path:
            with self._lock, self.path.open("a", encoding="utf-8") as file:
                file.write(json.dumps({"key": name, "value": value}) + "\n")
        return value


NO_CELLS = Cells()
