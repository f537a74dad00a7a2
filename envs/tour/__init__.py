"""`TourBuild-v0`."""

from .dynamics import Scenario, TourDynamics
from .env import TourBuildEnv, TourBuildVectorEnv

__all__ = ["Scenario", "TourBuildEnv", "TourBuildVectorEnv", "TourDynamics"]
