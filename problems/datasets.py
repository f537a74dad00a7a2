"""Named data sets: under `WAYGYM_DATA`, else in the user's cache, else downloaded and checked."""

import os
import tomllib
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import pooch
from tqdm import tqdm

from .errors import WaygymError, require_choice

Loaded = TypeVar("Loaded")
_IN_USE: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
CAUSES = {"ValueError": "its SHA-256 sum was wrong", "ChunkedEncodingError": "it broke off"}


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
    """The SHA-256 sum of each published file."""
    settings: dict[str, Any] = field(default_factory=dict)
    prepared: Sequence[str] = ()
    """If the published files are raw, those that `recipe` makes of them."""
    recipe: str = ""
    """A function of the raw folder and the prepared one, as `module:name`."""

    @property
    def cache_folder(self) -> Path:
        return Path(pooch.os_cache("waygym")) / self.name

    def find(self) -> Path | None:
        """The folder that already holds the data set, if there is one."""
        root = os.environ.get("WAYGYM_DATA")
        folders = [Path(root).expanduser() / self.name] if root else []
        for folder in [*folders, self.cache_folder]:
            if all((folder / file).is_file() for file in self.prepared or self.files):
                return folder
        return None

    def fetch(self) -> Path:
        """The folder that holds the checked files, downloading them if need be."""
        if self.prepared:
            return self.find() or self._prepare()
        folder = self.find() or self.cache_folder
        for file, checksum in self.files.items():
            if folder == self.cache_folder:
                self._download(file, folder)
            elif pooch.file_hash(str(folder / file)) != checksum:
                raise WaygymError(
                    f"{folder / file} is not the published file: its SHA-256 sum differs. "
                    f"Replace it with {self.url}{file}, or pass its folder as the data to use it as it is"
                )
        return folder

    def _prepare(self) -> Path:
        raw = self.cache_folder / "raw"
        for file in tqdm(self.files, desc=f"fetching {self.name}", unit=" files", leave=False, delay=1):
            self._download(file, raw)
        resolve_name(self.recipe)(raw, self.cache_folder)
        return self.cache_folder

    def _download(self, file: str, folder: Path) -> None:
        """Does nothing if the folder holds a sound copy."""
        try:
            pooch.retrieve(self.url + file, self.files[file], fname=Path(file).name, path=folder)
        except (OSError, ValueError) as error:
            cause = CAUSES.get(type(error).__name__, type(error).__name__)
            needed = ", ".join(self.files) if len(self.files) < 10 else f"it and {len(self.files) - 1} more"
            others = f"the prepared {', '.join(self.prepared)} " if self.prepared else ""
            raise WaygymError(
                f"could not download {file} ({cause}). Try again, or put {needed} from {self.url} "
                f"into {folder}, or {others}into $WAYGYM_DATA/{self.name}"
            ) from error


@cache
def registry() -> dict[str, DataSet]:
    here = files(__package__ or "")
    entries = tomllib.loads(here.joinpath("datasets.toml").read_text("utf-8"))
    for entry in entries.values():
        if isinstance(entry["files"], str):  # A long list stands in a file of its own.
            entry["files"] = dict(map(str.split, here.joinpath(entry["files"]).read_text().splitlines()))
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


def shared(folder: Path, read: Callable[[], Loaded], *options: Hashable) -> Loaded:
    """What `read` gives, unless it is still in use and its files are as they were.

    So a vector of many environments reads its data once, and holds it once.
    """
    stats = [(path.name, path.stat()) for path in sorted(folder.glob("*")) if path.is_file()]
    key = (
        folder.resolve(),
        *options,
        *((name, stat.st_size, stat.st_ctime_ns, stat.st_mtime_ns) for name, stat in stats),
    )
    if (loaded := _IN_USE.get(key)) is None:
        _IN_USE[key] = loaded = read()
    return loaded
