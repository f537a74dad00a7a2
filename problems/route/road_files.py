"""Read roads from a folder's tables, a networkx graph or GraphML."""

import re
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
import pandas as pd

from ..errors import WaygymError
from ..table_files import plain_ids, read_table
from .roads import Roads

SHORTEST_METRES = 0.01  # OpenStreetMap has links of no length.


def read_roads(folder: Path, name: str) -> Roads:
    nodes = read_table(folder / "nodes.csv", ["node_id", "lat", "lon"])
    edges = read_table(folder / "edges.csv", ["edge_id", "source", "target", "length_m"])
    ids, link_ids = nodes.unique("node_id"), edges.unique("edge_id")
    lat, lon = nodes.degrees("lat", "lon")
    ends = [ids.get_indexer(pd.Index(edges.text(column))) for column in ("source", "target")]
    for column, positions in zip(("source", "target"), ends, strict=True):
        edges.require(positions >= 0, column, "is not a node_id in nodes.csv")
    edges.require(edges.numbers("length_m") > 0, "length_m", "must be above 0")
    expected = np.full(len(edges), np.nan)
    if "normal_speed_kmh" in edges:
        expected = edges.numbers("normal_speed_kmh", blanks=True)
        edges.require(~(expected <= 0), "normal_speed_kmh", "must be above 0, or empty")
    return Roads(
        lat,
        lon,
        ends[0],
        ends[1],
        edges.numbers("length_m"),
        ids=plain_ids(ids.tolist()),
        link_ids=link_ids.tolist(),
        category=edges.text("category") if "category" in edges else "road",
        expected_kmh=expected,
        name=name,
    )


def read_graphml(path: Path) -> Roads:
    import networkx as nx

    try:
        graph = nx.read_graphml(path)
    except (ParseError, nx.NetworkXError, KeyError, ValueError) as error:
        raise WaygymError(f"{path} is not valid GraphML: {error}") from None
    return from_networkx(
        nx.relabel_nodes(graph, dict(zip(graph, plain_ids([*graph]), strict=True))), str(path)
    )


def from_networkx(graph: Any, name: str = "networkx graph") -> Roads:
    """With OSMnx's attributes or the tables'. Each edge of an undirected graph runs both ways.

    A node needs `lat` and `lon`, or `y` and `x` in degrees. An edge needs `length_m` or `length`, and may
    have `category` or `highway`, and `normal_speed_kmh` or `speed_kph`.
    """
    nodes, edges = [*graph.nodes(data=True)], [*graph.to_directed(as_view=True).edges(data=True)]
    positions = {node: position for position, node in enumerate(graph)}
    lat, lon = (
        [_number(data, keys, f"{name}: node {node}") for node, data in nodes]
        for keys in (("lat", "y"), ("lon", "x"))
    )
    metres = np.array(
        [_number(data, ("length_m", "length"), f"{name}: edge {a}-{b}") for a, b, data in edges]
    )
    speed_keys = ("normal_speed_kmh", "speed_kph")
    expected = np.array([_number(data, speed_keys, f"{name}: edge {a}-{b}", np.nan) for a, b, data in edges])
    # OSMnx gives a merged edge a list of categories, which GraphML holds as text.
    kinds = [re.findall(r"\w+", str(data.get("category", data.get("highway", "")))) for *_, data in edges]
    return Roads(
        lat,
        lon,
        [positions[source] for source, _, _ in edges],
        [positions[target] for _, target, _ in edges],
        np.where(metres == 0, SHORTEST_METRES, metres),
        ids=[*graph],
        category=[words[0] if words else "road" for words in kinds],
        expected_kmh=np.where(expected > 0, expected, np.nan),
        name=name,
    )


def _number(data: dict[str, Any], keys: tuple[str, str], where: str, default: float | None = None) -> float:
    try:
        return float(data.get(keys[0], data.get(keys[1], default)))
    except (TypeError, ValueError):
        raise WaygymError(f"{where} needs a number under {keys[0]!r} or {keys[1]!r}") from None
