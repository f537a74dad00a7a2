"""From a route method's name to its solver. A name is a forecaster, or `forecaster+heuristic`."""

import os
import warnings
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from ...problems.errors import WaygymError, require_choice
from ..own import is_checkpoint, own_method

if TYPE_CHECKING:
    from ...agents.route.models import Fitted
    from ...envs.playing import Player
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


def is_built_in(method: Any) -> bool:
    return isinstance(method, str) and method.partition("+")[0] in (*FORECASTERS, "agent")


def parse(method: str) -> tuple[str, str]:
    """NASF goes with its distilled heuristic, and the other forecasters with none, as in the paper."""
    forecaster, _, heuristic = ("nasf+agent" if method == "agent" else method).partition("+")
    require_choice("forecaster", forecaster, FORECASTERS)
    heuristic = heuristic or ("distilled" if forecaster.startswith("nasf") else "dijkstra")
    require_choice("heuristic", heuristic, HEURISTICS)
    return forecaster, heuristic


class RouteMethods:
    """The methods for one traffic. Each model is fitted once, when it is first needed.

    A neural one comes from `checkpoint`, a folder of `waygym train route`; else from waygym's own
    weights, if they were fitted on this traffic; else it is fitted now, under `fit_settings`,
    and saved in the folder `kept` for the next time. `network` is for a run that had the user's own.
    """

    def __init__(
        self,
        traffic: "Traffic",
        checkpoint: str | os.PathLike[str] | None = None,
        network: Any = None,
        kept: Path | None = None,
        **fit_settings: Any,
    ) -> None:
        self.network, self.kept = network, kept
        self.traffic, self.fit_settings = traffic, fit_settings
        self.folder = None if checkpoint is None else Path(checkpoint)
        if self.folder and not any((self.folder / f"{name}.pt").is_file() for name in (*NEURAL, "best")):
            raise WaygymError(f"{checkpoint} is not a folder that `waygym train route` has filled")
        self._fitted: dict[str, Any] = {}

    def solver(self, method: Any) -> Any:
        from ...problems.route import Router, heuristics

        if not is_built_in(method):
            return self._own(method)
        name, heuristic = parse(method)
        if heuristic in LEARNED_HEURISTICS:
            learned = self._neural(name if name.startswith("nasf") else "nasf").heuristic(heuristic)
            return Router(self.forecaster(name), learned)
        if heuristic != "agent":
            return Router(self.forecaster(name), heuristics.HEURISTICS[heuristic])

        from ...agents.loading import load_policy
        from ...agents.route.policy import shipped_policy

        own = self._saved("best")
        return self._steered(load_policy(own, "route", self.network) if own else shipped_policy(), name)

    def _own(self, method: Any) -> Any:
        """A checkpoint searches on the forecasts of its own run's NASF, if the run has one."""
        from ...envs.playing import Player

        own, methods = own_method("route", method, (*FORECASTERS, "agent"), self.network), self
        if not isinstance(own, Player):
            return own
        if is_checkpoint(method):
            from ...agents.checkpoints import policy_file

            run = policy_file(method).parent
            methods = RouteMethods(self.traffic, run) if (run / "nasf.pt").is_file() else self
        return methods._steered(own, own.options.get("forecaster", "historical"))

    def _steered(self, player: "Player", forecaster: Any) -> "Router":
        from ...agents.route.steering import Steered
        from ...envs.route.dynamics import chosen
        from ...problems.route import Router, heuristics

        (roads, until), seen = self.traffic.extent, getattr(getattr(player, "settings", None), "seen", ())
        if seen and seen[0] == roads and seen[1] > until:
            raise WaygymError(
                f"this agent was trained on test days of {self.traffic.name}; give its --split-days"
            )
        heuristic = chosen("heuristic", player.options.get("heuristic", "euclidean"), heuristics.HEURISTICS)
        return Router(
            self.forecaster(forecaster) if isinstance(forecaster, str) else forecaster,
            heuristic,
            Steered(player),
        )

    def forecaster(self, name: str) -> "Forecaster":
        from ...problems.route import Oracle, forecasts

        require_choice("forecaster", name, FORECASTERS)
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
        elif self.kept and (self.kept / f"{name}.pt").is_file():
            fitted = Fitted.load(self.kept / f"{name}.pt")
        elif not (fitted := shipped(name, self.traffic)):
            fitted = fit(name, self.traffic, FitSettings(**self.fit_settings))
            if self.kept:
                self.kept.mkdir(parents=True, exist_ok=True)
                fitted.save(self.kept / f"{name}.pt")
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
