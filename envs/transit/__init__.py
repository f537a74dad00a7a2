"""`TransitDesign-v0`."""

from .dynamics import Scenario, TransitDynamics
from .env import TransitDesignEnv, TransitDesignVectorEnv
from .state import BACK, FRONT, HALT

__all__ = [
    "BACK",
    "FRONT",
    "HALT",
    "Scenario",
    "TransitDesignEnv",
    "TransitDesignVectorEnv",
    "TransitDynamics",
]
