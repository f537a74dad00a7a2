"""The route as each move would leave it.

Moves come depth first, so a move changes only the last stop of the line that its stem left. Anything summed
along the line can thus be kept per position, and each move costs one position's work.
"""

from typing import Any, NamedTuple

import numpy as np

from ...envs.transit.state import BACK
from ...problems.kernels import inner, inner_leaf, leaf


class Line(NamedTuple):
    stops: np.ndarray  # the growing end is last
    clock: np.ndarray  # the ride from the first stop


@inner
def new_line(size: int) -> Line:
    return Line(np.zeros(size, np.int64), np.zeros(size, np.float32))


@inner_leaf
def follow(line: Line, street: np.ndarray, route: np.ndarray, moves: np.ndarray, index: int) -> bool:
    """Bring the line to what this move makes of the route. Says whether the route was laid out anew."""
    move = moves[index]
    turned = index == 0 or move.end != moves[index - 1].end
    if turned:
        for position in range(len(route)):
            _place(line, street, position, route[position if move.end == BACK else len(route) - 1 - position])
    _place(line, street, last_position(route, move), move.far)
    return turned


@inner_leaf
def last_position(route: np.ndarray, move: Any) -> int:
    return len(route) + move.length - 1


@inner_leaf
def _place(line: Line, street: np.ndarray, position: int, stop: int) -> None:
    line.stops[position] = stop
    if position:
        line.clock[position] = line.clock[position - 1] + street[line.stops[position - 1], stop]


@leaf
def write(row: np.ndarray, first: int, values: tuple[Any, ...]) -> None:
    for column in range(len(values)):
        row[first + column] = values[column]
