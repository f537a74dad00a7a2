"""Named data sets: under `WAYGYM_DATA`, else in the user's cache, else downloaded and checked."""

import os
import tomllib
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import pooch

from .errors import WaygymError, require_choice


@dataclass(frozen=True)
class DataSet:
    name: str
    problem: str
    description: str
    origin: str
    terms: str
    citation: str
    url: str
    files: dict[str, str]
    """The SHA-256 sum of each file."""
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def cache_folder(self) -> Path:
        return Path(pooch.os_cache("waygym")) / self.name

    def find(self) -> Path | None:
        """The folder that already holds the data set, if there is one."""
        root = os.environ.get("WAYGYM_DATA")
        folders = [Path(root).expanduser() / self.name] if root else []
        for folder in [*folders, self.cache_folder]:
            if all((folder / file).is_file() for file in self.files):
                return folder
        return None

    def fetch(self) -> Path:
        """The folder that holds the checked files, downloading them if need be."""
        folder = self.find() or self.cache_folder
        for file, checksum in self.files.items():
            if folder == self.cache_folder:
                self._download(file)
            elif pooch.file_hash(str(folder / file)) != checksum:
                raise WaygymError(
                    f"{folder / file} is not the published file: its SHA-256 sum differs. "
                    f"Replace it with {self.url}{file}, or pass its folder as the data to use it as it is"
                )
        return folder

    def _download(self, file: str) -> None:
        """Does nothing if the cache holds a sound copy."""
        try:
            pooch.retrieve(self.url + file, self.files[file], fname=file, path=self.cache_folder)
        except (OSError, ValueError) as error:
            cause = "its SHA-256 sum was wrong" if type(error) is ValueError else type(error).__name__
            raise WaygymError(
                f"could not download {file} ({cause}). Put {', '.join(self.files)} from {self.url} "
                f"into {self.cache_folder}, or into $WAYGYM_DATA/{self.name}"
            ) from error


@cache
def registry() -> dict[str, DataSet]:
    entries = tomllib.loads(files(__package__ or "").joinpath("datasets.toml").read_text("utf-8"))
    return {name: DataSet(name, **entry) for name, entry in entries.items()}


def dataset(name: str) -> DataSet:
    require_choice("data set", name, registry())
    return registry()[name]


def locate(data: str | os.PathLike[str], problem: str) -> tuple[Path, DataSet | None]:
    """The folder that `data` stands for, and its data set if it is a name. A name wins over a folder."""
    named = {name: entry for name, entry in registry().items() if entry.problem == problem}
    if isinstance(data, str) and data in named:
        return named[data].fetch(), named[data]
    folder = Path(data).expanduser()
    if not folder.is_dir():
        raise WaygymError(f"{str(data)!r} is neither a folder nor a {problem} data set ({', '.join(named)})")
    return folder, None
