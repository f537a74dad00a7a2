"""Fastest routes: find the quickest way through traffic that changes on the way."""

from .forecasts import Forecast, Forecaster, Oracle, historical, static
from .heuristics import Heuristic, dijkstra, euclidean, landmark
from .loading import load_traffic
from .queries import Queries, draw_queries
from .roads import Roads
from .routing import Router, Routes, Trips
from .simulator import simulate
from .traffic import Traffic

__all__ = [
    "Forecast",
    "Forecaster",
    "Heuristic",
    "Oracle",
    "Queries",
    "Roads",
    "Router",
    "Routes",
    "Traffic",
    "Trips",
    "dijkstra",
    "draw_queries",
    "euclidean",
    "historical",
    "landmark",
    "load_traffic",
    "simulate",
    "static",
]
