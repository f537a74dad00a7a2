"""A forecaster's files in a run's folder."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ...eval.run_logs import versions, write_log
from ...problems.route import Traffic
from ..runs import BOARD, Board
from .descent import FitSettings
from .fitting import fit


def fit_into(folder: Path, model: str, traffic: Traffic, settings: FitSettings) -> None:
    """Write `MODEL.pt`, with its record in `MODEL.jsonl` and for TensorBoard."""
    entries, board = [], Board(folder / BOARD / model, "step")

    def record(entry: dict[str, Any]) -> None:
        entries.append(entry)
        board.show([entry])

    with board.writer:
        fitted = fit(model, traffic, replace(settings, record=record))
    config = {
        "task": {"problem": "route", "data": traffic.name, "split_days": traffic.split_days},
        "training": {"model": model}
        | {name: getattr(settings, name) for name in ("effort", "loss", "teacher")},
    }
    about = {"config": config, "seed": settings.seed, "data": {traffic.name: traffic.sha256}}
    device = str(next(fitted.networks["forecaster"].parameters()).device)
    write_log(folder / f"{model}.jsonl", {**about, "versions": versions(), "device": device}, entries)
    fitted.save(folder / f"{model}.pt")
