"""A first look at waygym. It needs no data and no network."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ..eval.tables import text_table
from ..eval.transit import evaluate, results_table
from ..problems.transit import OBJECTIVES, CityGenerator, Limits, Problem
from ..problems.transit.drawing import save_map
from ..train.reinforce import train
from ..train.settings import TrainSettings
from ..train.transit import TransitTask
from .methods import solver


def demo(out: Path, episodes: int, seed: int) -> Iterator[str]:
    """Does the work as the lines of its account are taken."""
    out.mkdir(parents=True, exist_ok=True)
    yield "1. Train a new policy by REINFORCE, on generated cities of 20 stops."
    yield "   (The first run also compiles the kernels.)\n"
    settings = TrainSettings(episodes=episodes, validate_every=max(episodes // 8, 1), seed=seed)
    with TemporaryDirectory() as run:
        # So small a run gains nothing from more threads, and on a busy machine they slow it badly.
        history = train(TransitTask(), run, settings, threads=1).progress.history
    rows = [
        [
            str(entry["episodes"]),
            "" if entry["training_cost"] is None else f"{entry['training_cost']:.3f}",
            f"{entry['validation_cost']:.3f}",
        ]
        for entry in history
    ]
    yield text_table(["episodes", "training cost", "held-out cost"], rows, text_columns=0)

    yield "\n2. Design a new generated city of 40 stops with the shipped policies (lp) and at random.\n"
    city = CityGenerator(40, "nearest", side_km=20)(np.random.default_rng(seed))
    problems = [Problem(city, Limits(8, 4, 14), alpha) for alpha in OBJECTIVES.values()]
    results = evaluate(problems, {method: solver("transit", method) for method in ("lp", "random")}, [seed])
    yield results_table(results)

    path = out / "transit.png"
    save_map(results[0].problem, results[0].outcomes[0].routes, path)
    yield f"\n3. The map of the passengers' network is in {path}."
