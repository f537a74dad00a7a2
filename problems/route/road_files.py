"""Read roads from a folder's tables, a networkx graph or GraphML."""

import re
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np

from ..errors import WaygymError
from ..files import composed
from ..table_files import find_table, read_table
from ..tables import plain_ids
from .roads import MOST_METRES, Roads, check_size
from .traffic import KMH_RANGE

SHORTEST_METRES = 0.01  # OpenStreetMap has links of no length.


def read_roads(folder: Path, name: str) -> Roads:
    nodes = read_table(find_table(folder, "nodes.csv"), ["node_id", "lat", "lon"])
    edges = read_table(find_table(folder, "edges.csv"), ["edge_id", "source", "target", "length_m"])
    check_size(len(nodes), len(edges), folder)
    ids, link_ids, metres = nodes.unique("node_id"), edges.unique("edge_id"), edges.numbers("length_m")
    lat, lon = nodes.degrees("lat", "lon")
    ends = [edges.positions(column, ids, nodes.path.name) for column in ("source", "target")]
    edges.require(
        (metres > 0) & (metres <= MOST_METRES), "length_m", f"must be above 0 and at most {MOST_METRES:,}"
    )
    expected = np.full(len(edges), np.nan)
    if "normal_speed_kmh" in edges:
        expected = edges.numbers("normal_speed_kmh", blanks=True, small=True)
        edges.require(
            ~((expected < KMH_RANGE[0]) | (expected > KMH_RANGE[1])),
            "normal_speed_kmh",
            "must be km/h above 0, or empty",
        )
    roads = Roads(
        lat,
        lon,
        ends[0],
        ends[1],
        metres,
        ids=ids,
        link_ids=[*map(str, link_ids)],
        category=[*map(composed, edges.text("category"))] if "category" in edges else "road",
        expected_kmh=expected,
        name=name,
    )
    if roads.graph.metres.sum() < roads.straight_metres.sum() / 100:
        raise WaygymError(
            f"{edges.path}: the links are far shorter than their ends are apart; give length_m in metres"
        )
    return roads


def read_graphml(path: Path) -> Roads:
    import networkx as nx

    try:
        graph = nx.read_graphml(path)
    except (OSError, ParseError, nx.NetworkXError, KeyError, ValueError) as error:
        raise WaygymError(f"cannot read {path} as GraphML: {error}") from None
    return from_networkx(
        nx.relabel_nodes(graph, dict(zip(graph, plain_ids([*graph]), strict=True))), str(path)
    )


def from_networkx(graph: Any, name: str = "networkx graph") -> Roads:
    """With OSMnx's attributes or the tables'. Each edge of an undirected graph runs both ways.

    A node needs `lat` and `lon`, or `y` and `x` in degrees. An edge needs `length_m` or `length`, and may
    have `category` or `highway`, and `normal_speed_kmh` or `speed_kph`.
    """
    check_size(len(graph), graph.number_of_edges(), name)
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
        link_ids=[data.get("edge_id", number) for number, (*_, data) in enumerate(edges)],
        category=[words[0] if words else "road" for words in kinds],
        expected_kmh=np.where((expected >= KMH_RANGE[0]) & (expected <= KMH_RANGE[1]), expected, np.nan),
        name=name,
    )


def _number(data: dict[str, Any], keys: tuple[str, str], where: str, default: float | None = None) -> float:
    try:
        return float(data.get(keys[0], data.get(keys[1], default)))
    except (TypeError, ValueError):
        raise WaygymError(f"{where} needs a number under {keys[0]!r} or {keys[1]!r}") from None
