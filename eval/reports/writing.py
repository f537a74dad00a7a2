"""Find what there is to report, and write it."""

import os
from collections.abc import Iterable
from pathlib import Path

from ...problems.errors import WaygymError
from ...problems.files import claim
from ..comparison import RESULTS
from ..run_logs import LOG
from .evaluations import evaluation_tables
from .formats import Table
from .runs import group_runs, plot_curves, runs_table

CURVES = "curves.png"


def report(
    paths: Iterable[str | os.PathLike[str]], out: str | os.PathLike[str] | None = None, replace: bool = False
) -> list[Table]:
    """Of all the runs and saved comparisons in or under these paths.

    `out` gets each table as Markdown, CSV and LaTeX, and the learning curves.
    """
    files = dict.fromkeys(file.resolve() for path in paths for file in _found(Path(path)))
    groups = group_runs(file for file in files if file.suffix == ".jsonl")
    tables = [runs_table(groups)] if groups else []
    tables += evaluation_tables(file for file in files if file.suffix != ".jsonl")
    if out is not None:
        names = [f"{table.name}.{ending}" for table in tables for ending in ("md", "csv", "tex")]
        claim(Path(out), *([] if replace else names + [CURVES] * bool(groups)))
        for table in tables:
            table.save(Path(out))
        if groups:
            plot_curves(groups, Path(out, CURVES))
    return tables


def _found(path: Path) -> list[Path]:
    found = [path] if path.is_file() else sorted([*path.rglob(LOG), *path.rglob(RESULTS)])
    if not found:
        raise WaygymError(f"{path} holds no {LOG} of a run, and no {RESULTS} of `waygym eval --out`")
    return found
