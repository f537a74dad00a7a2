"""Observations as graphs: for PyG, and for the network that reads observations."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch_geometric.data import Batch, Data

from ..problems.errors import WaygymError
from ..problems.tour.features import DISTANCE, FROM_HERE, PAIR

KEY_LEAD, WAY_TO_TARGET = 0, slice(6, 8)  # In a row of the route table.


class Graphs(NamedTuple):
    """One graph of n nodes for each of B observations."""

    nodes: Tensor  # (B, n, features)
    links: Tensor  # (2, E) between nodes that are numbered through the whole batch
    link_features: Tensor  # (E, features)
    context: Tensor  # (B, features)
    pairs: Tensor | None = None  # (B, n, n, features), where an action is a pair of nodes


def to_pyg(observation: Mapping[str, Any]) -> Data:
    """A `Data` for one observation, or a `Batch` for those of a vector environment.

    It has `x`, `edge_index`, `edge_attr`, `context` and `action_mask`. The nodes and edges are:

    - transit: the stops and the streets;
    - route: the rows of the table, with an edge from the first to each that holds a node;
    - tour: the POIs, with an edge from the current one to each legal one.
    """
    tensors = {key: torch.as_tensor(array, dtype=torch.float32) for key, array in observation.items()}
    if tensors["action_mask"].ndim == 2:
        rows = (
            {key: tensor[row] for key, tensor in tensors.items()} for row in range(len(tensors["progress"]))
        )
        return Batch.from_data_list([*map(to_pyg, rows)])  # pyright: ignore[reportReturnType]
    graphs = graphs_of({key: tensor[None] for key, tensor in tensors.items()})
    mask = tensors["action_mask"][None].bool()
    return Data(graphs.nodes[0], graphs.links, graphs.link_features, context=graphs.context, action_mask=mask)


def graphs_of(observations: Mapping[str, Tensor]) -> Graphs:
    """Of float tensors with a leading axis of observations."""
    for key, convert in (("street_time", _transit), ("open", _route), ("pois", _tour)):
        if key in observations and observations[key].ndim == 3:
            return convert(observations)
    raise WaygymError("a graph needs a waygym observation with its arrays in their own shapes, not flattened")


def _transit(seen: Mapping[str, Tensor]) -> Graphs:
    street, drive, demand, trip, route = (
        seen[key] for key in ("street_time", "drive_time", "demand", "trip_time", "route")
    )
    served, on_route, stops = trip > 0, route > 0, route.shape[1]
    unserved, delay = demand * ~served, demand * (trip - drive).clamp(0, 4)
    pairs = torch.stack([drive, demand, unserved, delay], dim=-1)
    to_route = (on_route / on_route.sum(1, keepdim=True).clamp(min=1))[:, :, None]
    back, front = route == route.amax(1, keepdim=True), route == route.masked_fill(~on_route, 2).amin(1, True)
    features = [
        seen["terminal"],
        on_route,
        on_route & back,
        front,
        served.sum(2) / stops,
        (street > 0).sum(2) / 4,
        *(matrix.mean(2) for matrix in (drive, demand, unserved, delay)),
        *((matrix @ to_route)[..., 0] for matrix in (drive, unserved, delay)),
    ]
    graph, a, b = street.nonzero(as_tuple=True)
    link_features = torch.cat([street[graph, a, b, None].clamp(max=4), pairs[graph, a, b, 1:]], dim=1)
    nodes = torch.cat([seen["xy"], torch.stack([feature.float() for feature in features], dim=-1)], dim=-1)
    return Graphs(
        nodes, torch.stack([a, b]) + graph * stops, link_features, seen["progress"].clamp(max=8), pairs
    )


def _route(seen: Mapping[str, Tensor]) -> Graphs:
    table, mask = seen["open"], seen["action_mask"]
    graph, row = mask.nonzero(as_tuple=True)
    apart = (table[graph, row, WAY_TO_TARGET] - table[graph, 0, WAY_TO_TARGET]).norm(dim=1)
    rank = mask / torch.arange(1, mask.shape[1] + 1, device=mask.device)
    nodes = torch.cat([table, rank[..., None], mask[..., None]], dim=-1)
    links = torch.stack([torch.zeros_like(row), row]) + graph * mask.shape[1]
    return Graphs(nodes, links, torch.stack([table[graph, row, KEY_LEAD], apart], dim=1), seen["progress"])


def _tour(seen: Mapping[str, Tensor]) -> Graphs:
    pois, mask = seen["pois"], seen["action_mask"]
    graph, poi = mask.nonzero(as_tuple=True)
    here = (pois[..., FROM_HERE + DISTANCE] + mask).argmin(dim=1)
    links = torch.stack([here[graph], poi]) + graph * mask.shape[1]
    nodes = torch.cat([pois, mask[..., None]], dim=-1)
    return Graphs(nodes, links, pois[graph, poi, FROM_HERE : FROM_HERE + PAIR], seen["progress"])
