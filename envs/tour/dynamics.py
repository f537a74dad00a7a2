"""The rules of `TourBuild-v0`, for a batch of tours."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from ...problems.errors import WaygymError, require_choice
from ...problems.tour import load_trajectories
from ...problems.tour.features import FEATURES, WHOLE, table_without, tables_of
from ..dynamics import Columns, Observation
from . import play
from .play import FORFEIT, LENGTH, PLACED, PROGRESS_FEATURES, State, new_state

METRICS = ("f1", "pairs_f1")
FEATURE_LIMIT, FOLDS = 8.0, 4


class Scenario(NamedTuple):
    start: int
    end: int
    length: int
    truth: int = -1
    """The position in the data of the real trajectory, if there is one."""
    table: int = WHOLE
    """Of the counts: one that does not count that trajectory."""


class TourDynamics:
    """`TourBuildEnv` describes the settings. With no split, it counts all the data and draws no episodes."""

    def __init__(
        self,
        data: Any = None,
        *,
        split: str | None = "train",
        reward: str | Callable[[Sequence[Any]], float] = "pairs_f1",
    ) -> None:
        self.trajectories, self.split = load_trajectories(data), split
        self.scorer = reward if callable(reward) else None
        self.metric = 0 if callable(reward) else _metric(reward)
        whole = split in ("all", None)
        self.history = (
            self.trajectories if whole else self.trajectories.only(self.trajectories.in_split("train"))
        )
        self.folds = FOLDS if split in ("train", "all") else 0
        self.tables, pois = tables_of(self.history, self.folds), len(self.trajectories.sights)
        self.action_space = spaces.Discrete(pois)
        self.observation_space = spaces.Dict(
            pois=spaces.Box(-FEATURE_LIMIT, FEATURE_LIMIT, (pois, FEATURES)),
            progress=spaces.Box(0, 1, (PROGRESS_FEATURES,)),
            action_mask=spaces.MultiBinary(pois),
        )
        self._ids = np.fromiter(self.trajectories.sights.ids, object)

    def __deepcopy__(self, _: Any) -> "TourDynamics":
        """It holds only settings and data, so copies of an environment can share it."""
        return self

    @cached_property
    def scenarios(self) -> list[Scenario]:
        """One for each trajectory of the split that has a POI between its ends."""
        data, (first, _, poi, *_) = self.trajectories, self.trajectories.visits
        truths = data.long[data.in_split(str(self.split))[data.long]]
        tables = table_without(data, self.folds) if self.folds else np.full(len(data), WHOLE)
        if not len(truths):
            raise WaygymError(
                f"the {self.split} split of {data.name} has no trajectory of three or more POIs"
            )
        columns = (
            poi[first[truths]],
            poi[first[truths + 1] - 1],
            data.lengths[truths],
            truths,
            tables[truths],
        )
        return [Scenario(*row) for row in np.column_stack(columns).tolist()]

    def draw(self, rng: np.random.Generator, options: Mapping[str, Any]) -> Scenario:
        if options:
            return self._asked_for(options)
        scenarios = self.scenarios
        return scenarios[int(rng.random() * len(scenarios))]

    def allocate(self, rows: int) -> State:
        return new_state(rows, len(self._ids))

    def start_rows(self, state: State, rows: Sequence[int], scenarios: Sequence[Scenario]) -> Columns:
        flat = np.fromiter(chain.from_iterable(scenarios), np.int64, PLACED * len(rows))
        play.start(self.tables, state, np.array(rows), flat)
        return {"data": [self.trajectories.name] * len(rows)}

    def step(self, state: State, actions: np.ndarray, first: int, last: int) -> None:
        playing = ~state.done[first:last] if self.scorer else None
        play.step(self.tables, self.trajectories.visits, self.metric, state, actions, first, last)
        if self.scorer:
            for row in first + np.flatnonzero(
                playing & state.done[first:last] & (state.reward[first:last] != FORFEIT)
            ):
                state.reward[row] = score = self.scorer(
                    self._ids[state.tour[row, : state.query[row, LENGTH]]].tolist()
                )
                if not 0 <= score <= 1:
                    raise WaygymError(f"a reward function must give a score from 0 to 1, not {score}")

    def observe(self, state: State) -> Observation:
        return {"action_mask": state.mask, "pois": state.pois, "progress": state.progress}

    def report_rows(self, state: State, rows: Sequence[int], scenarios: Sequence[Scenario]) -> Columns:
        chosen = np.array(rows)
        placed, (f1, pairs_f1) = state.query[chosen, PLACED].tolist(), state.scores[chosen].T.tolist()
        tours = self._ids[state.tour[chosen, : max(placed)]].tolist()
        return {
            "tour": [tuple(tour[:count]) for tour, count in zip(tours, placed, strict=True)],
            "f1": f1,
            "pairs_f1": pairs_f1,
            "invalid_action": (state.reward[chosen] == FORFEIT).tolist(),
        }

    def render(self, state: State, row: int, scenario: Scenario) -> np.ndarray:
        from ...problems.pictures import frame_of
        from ...problems.tour.drawing import draw_tours

        tour = state.tour[row, : state.query[row, PLACED]].tolist()
        label = f"{len(tour)} of {scenario.length} stops"
        return frame_of(
            draw_tours(self.history, {label: tour}, scenario.end, self.trajectories.name, whole=True)
        )

    def _asked_for(self, options: Mapping[str, Any]) -> Scenario:
        if set(options) == {"trajectory"}:
            for scenario in self.scenarios:
                if str(self.trajectories.ids[scenario.truth]) == str(options["trajectory"]):
                    return scenario
            raise WaygymError(f"the {self.split} split has no long trajectory {options['trajectory']!r}")
        if set(options) != {"start", "end", "length"}:
            raise WaygymError(f"reset takes trajectory, or start, end and length; not {', '.join(options)}")
        if not self.scorer:
            raise WaygymError(
                "a query of your own has no real trajectory to be scored on; pass a function as reward"
            )
        request = self.trajectories.ask(**options)
        return Scenario(request.start, request.end, request.length)


def _metric(name: str) -> int:
    require_choice("reward", name, METRICS)
    return METRICS.index(name)
