"""From a method to its solver. Each method imports only what it needs."""

from typing import Any

from ..problems.errors import require_choice
from ..problems.solving import Solver
from .route.methods import RouteMethods
from .tour.methods import TourMethods
from .transit.methods import TransitMethods

METHODS = {"transit": TransitMethods, "route": RouteMethods, "tour": TourMethods}


def solver(problem: str, method: Any, **options: Any) -> Solver[Any, Any]:
    """`method` is a name, or anything else that `compare` takes. `options` are those of its `METHODS`."""
    require_choice("problem", problem, METHODS)
    return METHODS[problem](**options).solver(method)
