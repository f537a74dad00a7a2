"""A city from a networkx graph."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..errors import WaygymError
from .city import City, check_size

TIME_KEYS = ("travel_time", "minutes", "weight")


def from_networkx(graph: Any, demand: Any = None, *, time: str | None = None, **options: Any) -> City:
    """An undirected edge runs both ways. Of parallel edges, the quickest counts.

    Args:
        graph: Its nodes may have `lon` and `lat`, `x` and `y`, or `pos`; and `terminal`.
        demand: A mapping from pairs of nodes to trips, a data frame under their names, or an
            (n, n) array in their order.
            By default, `graph.graph["demand"]`.
        time: The edges' attribute. By default, whichever of `TIME_KEYS` comes first.
        options: Those of `City`, such as `time_unit`.
    """
    name = options.setdefault("name", graph.name or "networkx graph")
    check_size(len(graph))
    if "crs" in graph.graph and not options.get("time_unit"):
        raise WaygymError(f"{name} seems to come from OSMnx, whose times are in seconds; give time_unit")
    options["time_unit"] = options.get("time_unit") or "minutes"
    places, minutes = (
        {node: place for place, node in enumerate(graph)},
        np.full((len(graph), len(graph)), np.inf),
    )
    for a, b, data in graph.to_directed(as_view=True).edges(data=True):
        keys = [time] if time else TIME_KEYS
        try:
            given = float(next((data[key] for key in keys if key in data), "none"))
        except (TypeError, ValueError):
            raise WaygymError(
                f"{name}: edge {a}-{b} needs its time as a number under {' or '.join(keys)}"
            ) from None
        minutes[places[a], places[b]] = np.minimum(minutes[places[a], places[b]], given)
    nodes = [data for _, data in graph.nodes(data=True)]
    xy = [*map(_place, nodes)]
    unprojected = str(graph.graph.get("crs")).lower() == "epsg:4326"
    options.setdefault("degrees", unprojected or all("lon" in data and "pos" not in data for data in nodes))
    return City(
        minutes,
        _demand(graph.graph.get("demand") if demand is None else demand, places, name),
        None if any(value is None for place in xy for value in place) else xy,
        terminal=[str(data.get("terminal", 1)).lower() not in ("0", "0.0", "false", "no") for data in nodes],
        ids=[*graph],
        **options,
    )


def _place(data: Mapping[str, Any]) -> Any:
    if data.get("pos") is not None:
        return data["pos"]
    return data.get("lon", data.get("x")), data.get("lat", data.get("y"))


def _demand(demand: Any, places: dict[Any, int], name: str) -> Any:
    if demand is None:
        raise WaygymError(f'{name} has no demand; give it to from_networkx, or as graph.graph["demand"]')
    if hasattr(demand, "columns"):  # A data frame goes by its labels.
        demand = demand.stack().to_dict()
    if not isinstance(demand, Mapping):
        return demand
    matrix = np.zeros((len(places), len(places)), object)
    for pair, trips in demand.items():
        if not (isinstance(pair, tuple) and len(pair) == 2 and places.keys() >= set(pair)):
            raise WaygymError(f"{name}: the demand names {pair!r}; each key must be a pair of its nodes")
        matrix[places[pair[0]], places[pair[1]]] = trips
    return matrix
