"""Fit NASF or STGCN on the training days."""

from dataclasses import replace
from typing import Any

import numpy as np
from torch import Tensor

from ...agents.devices import choose_device, seeded
from ...agents.route.distilled import Distilled, DistilledSettings, compare, survey
from ...agents.route.k_paths import KPaths, KPathsSettings
from ...agents.route.models import Fitted, fitted_on
from ...agents.route.nasf import Nasf, NasfSettings
from ...agents.route.short_paths import short_paths
from ...agents.route.speed_model import SpeedModel
from ...agents.route.stgcn import Stgcn, StgcnSettings
from ...problems.errors import require_choice
from ...problems.route import Forecast, Oracle, Traffic, Trips, euclidean
from ...problems.route.astar import Speeds
from ...problems.route.routing import astar, seconds_to_each_link
from .descent import FitSettings, descend
from .losses import draw_pasts, estimate_loss, forecast_loss

VARIANTS: dict[str, dict[str, Any]] = {
    "nasf": {},
    "nasf-dc": {"short_term": False, "attention": "none"},
    "nasf-gru": {"long_term": False, "attention": "none"},
    "nasf-no-gat": {"attention": "none"},
    "nasf-no-ds": {"attention": "undirected"},
    "nasf-no-dc": {"long_term": False},
    "nasf-no-gru": {"short_term": False},
}
"""The paper's model and its ablations."""
K_PATHS_TOO_HIGH, DISTILLED_TOO_HIGH = 0.1, 0.1
JOINT_NODES, LESSONS, TRIPS_PER_LESSON = 50, 96, 48


def fit(model: str, traffic: Traffic, settings: FitSettings | None = None) -> Fitted:
    """NASF is pre-trained, trained jointly with its K-paths heuristic, and then given its distilled one."""
    require_choice("model", model, [*VARIANTS, "stgcn"])
    settings, training = settings or FitSettings(), traffic.training
    device = choose_device(settings.device)
    with seeded(settings.seed):
        stgcn = Stgcn(StgcnSettings(traffic.horizon)).to(device)
        nasf = Nasf(NasfSettings(traffic.roads.links, **VARIANTS.get(model, {}))).to(device)
        k_paths = KPaths(KPathsSettings(nasf.settings.hidden)).to(device)
        distilled = Distilled(DistilledSettings()).to(device)
    if model == "stgcn":
        _pretrain(model, stgcn, training, replace(settings, loss="paper"))
        return Fitted({"forecaster": stgcn}, fitted_on(traffic))
    fitted = Fitted({"forecaster": nasf, "k-paths": k_paths, "distilled": distilled}, fitted_on(traffic))
    _pretrain(model, nasf, training, settings)
    _train_jointly(nasf, k_paths, training, settings)
    distil(fitted, training, settings)
    return fitted


def _updates(training: Traffic) -> float:
    """A third of the training slots, and fewer in a large network, where one update sees more links."""
    return min(max(len(training.learnable()) / 3, 500), 4000, 1e7 / training.roads.links)


def _pretrain(name: str, network: SpeedModel, training: Traffic, settings: FitSettings) -> None:
    def loss(rng: np.random.Generator) -> Tensor:
        pasts, leads = draw_pasts(training, rng)
        return forecast_loss(network(pasts, leads), training, pasts, leads, settings.loss)

    descend(name, {network: 6e-3}, loss, _updates(training), settings)


def _train_jointly(nasf: Nasf, k_paths: KPaths, training: Traffic, settings: FitSettings) -> None:
    roads, count = training.roads, k_paths.settings.paths

    def loss(rng: np.random.Generator) -> Tensor:
        pasts, leads = draw_pasts(training, rng)
        delays, representation = nasf.encode(pasts, leads)
        target = int(roads.graph.head[rng.integers(roads.links)])
        paths = short_paths(roads, target, count)
        total = forecast_loss(delays, training, pasts, leads, settings.loss)
        if not paths.length.any():
            return total
        past, first = pasts[0], delays[: roads.links, 0].detach().cpu().numpy()
        forecast = Forecast(past, Speeds(past.usual(past.ahead()[:1]) / first, past.slot_seconds))
        nodes = rng.choice(np.flatnonzero(paths.length[::count]), JOINT_NODES)
        estimates = k_paths(k_paths.describe(forecast, representation[: roads.links]), paths, nodes)
        truth = Forecast.of(Oracle(training), past, past.horizon)
        trips = Trips(past, nodes, np.full_like(nodes, target), np.zeros(len(nodes)))
        fastest = estimates.new_tensor(astar(truth, euclidean(truth), trips).predicted_s)
        return total + estimate_loss(estimates, fastest, settings.loss, K_PATHS_TOO_HIGH)

    descend("k-paths", {nasf: 2e-4, k_paths: 5e-3}, loss, max(_updates(training) / 8, 150), settings)


def distil(fitted: Fitted, training: Traffic, settings: FitSettings) -> None:
    student, rng = fitted.networks["distilled"], np.random.default_rng(settings.seed)
    slots, count = training.learnable(), max(round(LESSONS * min(settings.effort, 1)), 2)
    lessons = [
        _lesson(fitted, training.before(now), rng, settings.teacher)
        for now in rng.integers(slots.start, slots.stop, count)
    ]
    examples = student.out.weight.new_tensor(np.concatenate(lessons))

    def loss(rng: np.random.Generator) -> Tensor:
        batch = examples[rng.integers(len(examples), size=1024)]
        return estimate_loss(student(batch[:, 1:]), batch[:, 0], settings.loss, DISTILLED_TOO_HIGH)

    descend("distilled", {student: 1e-2}, loss, 3000, settings)


def _lesson(fitted: Fitted, past: Traffic, rng: np.random.Generator, teacher: str) -> np.ndarray:
    """A row for each node on some fastest routes: the teacher's time, then the student's features."""
    graph, forecast = past.roads.graph, Forecast.of(fitted.networks["forecaster"].forecast, past)
    links = rng.integers(past.roads.links, size=(2, TRIPS_PER_LESSON))
    links[1, 0] = links[0, 0]  # However broken the network, one trip has a route.
    trips = Trips(
        past, graph.tail[links[0]].astype(int), graph.head[links[1]].astype(int), np.zeros(links.shape[1])
    )
    routes, scene, rows = astar(forecast, euclidean(forecast), trips), survey(forecast), []
    estimator = fitted.heuristic(teacher)(forecast) if teacher == "k-paths" else None
    for route, seconds, target in zip(routes.links, routes.predicted_s, trips.targets, strict=True):
        nodes, (features, unit) = graph.tail[route], compare(scene, target)
        if estimator:
            left = estimator(target)[nodes]
        else:
            left = seconds - seconds_to_each_link(graph, forecast.speeds, route, 0.0)
        rows.append(np.column_stack([left / unit[nodes], features[:, nodes].T]))
    return np.concatenate(rows)
