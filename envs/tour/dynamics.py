"""The rules of `TourBuild-v0`, for a batch of tours."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from ...problems.errors import WaygymError
from ...problems.tour import Trajectories, load_trajectories
from ...problems.tour.features import FEATURES, WHOLE, table_without, tables_of
from ..dynamics import Columns, DrawQuery, Observation, Scorer, scorer_among
from . import play
from .play import LENGTH, PLACED, PROGRESS_FEATURES, State, new_state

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
        reward: str | Scorer = "pairs_f1",
        queries: DrawQuery | None = None,
    ) -> None:
        self.trajectories, self.split = load_trajectories(data), split
        self.scorer, self.queries = scorer_among(reward, METRICS), queries
        self.metric = METRICS.index(reward) if isinstance(reward, str) else 0
        whole = split in ("all", None)
        self.history = self.trajectories if whole else self.trajectories.training
        self.folds = FOLDS if split in ("train", "all") else 0
        self.tables, pois = tables_of(self.history, self.folds), len(self.trajectories.sights)
        self.action_space = spaces.Discrete(pois)
        self.observation_space = spaces.Dict(
            pois=spaces.Box(-FEATURE_LIMIT, FEATURE_LIMIT, (pois, FEATURES)),
            progress=spaces.Box(0, 1, (PROGRESS_FEATURES,)),
            action_mask=spaces.MultiBinary(pois),
        )
        self._ids = np.fromiter(self.trajectories.sights.ids, object)

    @cached_property
    def scenarios(self) -> list[Scenario]:
        """One for each trajectory of the split that has a POI between its ends."""
        return self.trajectories.derived(_scenarios, str(self.split), self.folds)

    def draw(self, rng: np.random.Generator, options: Mapping[str, Any]) -> Scenario:
        if options := options or (self.queries and self.queries(rng)) or {}:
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
        play.step(self.tables, self.trajectories.visits, self.metric, state, actions, first, last)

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
            "invalid_action": (state.query[chosen, PLACED] < state.query[chosen, LENGTH]).tolist(),
        }

    def render(self, state: State, row: int, scenario: Scenario) -> np.ndarray:
        from ...problems.pictures import frame_of
        from ...problems.tour.drawing import draw_tours

        tour = state.tour[row, : state.query[row, PLACED]].tolist()
        label = f"{len(tour)} of {scenario.length} stops"
        return frame_of(
            draw_tours(self.history, {label: tour}, scenario.end, self.trajectories.name, whole=True)
        )

    @cached_property
    def _by_trajectory(self) -> dict[str, Scenario]:
        return {str(self.trajectories.ids[scenario.truth]): scenario for scenario in self.scenarios}

    def _asked_for(self, options: Mapping[str, Any]) -> Scenario:
        if set(options) == {"trajectory"}:
            if scenario := self._by_trajectory.get(str(options["trajectory"])):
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


def _scenarios(data: Trajectories, split: str, folds: int) -> list[Scenario]:
    first, _, poi, *_ = data.visits
    truths = data.long[data.in_split(split)[data.long]]
    tables = table_without(data, folds) if folds else np.full(len(data), WHOLE)
    if not len(truths):
        raise WaygymError(f"the {split} split of {data.name} has no trajectory of three or more POIs")
    columns = (
        poi[first[truths]],
        poi[first[truths + 1] - 1],
        data.lengths[truths],
        truths,
        tables[truths],
    )
    return [Scenario(*row) for row in np.column_stack(columns).tolist()]
