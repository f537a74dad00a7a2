"""From a route method's name to its solver. A name is a forecaster, or `forecaster+heuristic`."""

import os
import warnings
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from ...problems.errors import WaygymError, require_choice

if TYPE_CHECKING:
    from ...agents.route.models import Fitted
    from ...problems.route import Forecaster, Router, Traffic

CLASSIC = {
    "t-drive": "patterns:TDrive",
    "iafp": "patterns:SpeedPatterns",
    "arima": "arima:Arima",
    "svr": "regression:Svr",
    "ridge": "regression:Ridge",
}
ABLATIONS = ("nasf-dc", "nasf-gru", "nasf-no-gat", "nasf-no-ds", "nasf-no-dc", "nasf-no-gru")
NEURAL = ("stgcn", "nasf", *ABLATIONS)
FORECASTERS = ("oracle", "static", "historical", *CLASSIC, *NEURAL)
LEARNED_HEURISTICS = ("k-paths", "distilled")
HEURISTICS = ("dijkstra", "euclidean", "landmark", *LEARNED_HEURISTICS, "agent")


def parse(method: str) -> tuple[str, str]:
    """NASF goes with its distilled heuristic, and the other forecasters with none, as in the paper."""
    forecaster, _, heuristic = ("nasf+agent" if method == "agent" else method).partition("+")
    require_choice("route method", forecaster, (*FORECASTERS, "agent") if not heuristic else FORECASTERS)
    heuristic = heuristic or ("distilled" if forecaster.startswith("nasf") else "dijkstra")
    require_choice("heuristic", heuristic, HEURISTICS)
    return forecaster, heuristic


class RouteMethods:
    """The methods for one traffic. Each model is fitted once, when it is first needed.

    A neural one comes from `checkpoint`, a folder of `waygym train route`; else from waygym's own
    weights, if they were fitted on this traffic; else it is fitted now, under `fit_settings`.
    """

    def __init__(
        self, traffic: "Traffic", checkpoint: str | os.PathLike[str] | None = None, **fit_settings: Any
    ) -> None:
        self.traffic, self.fit_settings = traffic, fit_settings
        self.folder = None if checkpoint is None else Path(checkpoint)
        if self.folder and not any((self.folder / f"{name}.pt").is_file() for name in (*NEURAL, "best")):
            raise WaygymError(f"{checkpoint} is not a folder that `waygym train route` has filled")
        self._fitted: dict[str, Any] = {}

    def solver(self, method: str) -> "Router":
        from ...problems.route import Router, heuristics

        name, heuristic = parse(method)
        forecaster = self.forecaster(name)
        if heuristic in LEARNED_HEURISTICS:
            return Router(
                forecaster, self._neural(name if name.startswith("nasf") else "nasf").heuristic(heuristic)
            )
        if heuristic != "agent":
            return Router(forecaster, heuristics.HEURISTICS[heuristic])
        from ...agents.route.policy import ExpansionPolicy, shipped_policy
        from ...agents.route.steering import Steered

        own = self._saved("best")
        policy = ExpansionPolicy.load(own) if own else shipped_policy()
        return Router(forecaster, heuristics.HEURISTICS[policy.settings.heuristic], Steered(policy))

    def forecaster(self, name: str) -> "Forecaster":
        from ...problems.route import Oracle, forecasts

        if name in NEURAL:
            return self._neural(name).networks["forecaster"].forecast
        if name not in CLASSIC:
            return Oracle(self.traffic) if name == "oracle" else forecasts.FORECASTERS[name]
        if name not in self._fitted:
            self._fitted[name] = resolve_name(f"waygym.baselines.route.{CLASSIC[name]}")(
                self.traffic.training
            )
        return self._fitted[name]

    def _neural(self, name: str) -> "Fitted":
        from ...agents.route.models import Fitted, shipped
        from ...train.route.descent import FitSettings
        from ...train.route.fitting import fit

        if name in self._fitted:
            return self._fitted[name]
        if own := self._saved(name):
            fitted = Fitted.load(own)
            if reason := fitted.misfit(self.traffic):
                raise WaygymError(f"cannot use {own}: {reason}")
        else:
            fitted = shipped(name, self.traffic) or fit(name, self.traffic, FitSettings(**self.fit_settings))
        return self._fitted.setdefault(name, fitted)

    def _saved(self, name: str) -> Path | None:
        if self.folder is None:
            return None
        if not (path := self.folder / f"{name}.pt").is_file():
            warnings.warn(
                f"there is no {path}, so waygym's own or newly fitted weights are used", stacklevel=3
            )
            return None
        return path
