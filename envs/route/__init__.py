"""`FastestRoute-v0`."""

from .dynamics import RouteDynamics, Scenario
from .env import FastestRouteEnv, FastestRouteVectorEnv

__all__ = ["FastestRouteEnv", "FastestRouteVectorEnv", "RouteDynamics", "Scenario"]
