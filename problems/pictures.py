"""What the problems' drawings share."""

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from scipy.spatial import KDTree


def frame_of(figure: Figure) -> np.ndarray:
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())[..., :3].copy()


def spread(xy: np.ndarray, room: float) -> np.ndarray:
    """Push apart the stops that would cover each other. Some benchmark stops share their position."""
    turn = np.arange(len(xy))
    xy = xy + 1e-6 * np.column_stack([np.cos(turn), np.sin(turn)])
    for _ in range(20):
        a, b = KDTree(xy).query_pairs(room, output_type="ndarray").T
        apart = xy[a] - xy[b]
        push = apart * (room / np.linalg.norm(apart, axis=1, keepdims=True) - 1) / 2
        np.add.at(xy, a, push)
        np.subtract.at(xy, b, push)
    return xy
