"""What every transit solver does with the start it is given and the network it returns."""

from collections.abc import Iterable

from ..errors import WaygymError
from ..solving import InfeasibleError, Result
from .city import Network, NetworkLike
from .problem import Problem, check_attainable
from .scoring import pack, route_violations, score


def checked_start(problem: Problem, start: NetworkLike | None) -> Network:
    """Refuses a problem that cannot be solved, and a start with unknown stops or too many routes."""
    check_attainable(problem.city, problem.limits)
    routes = problem.city.named(problem.city.positions(route) for route in start or () if len(route))
    if len(routes) > problem.limits.routes:
        raise WaygymError(f"the start has {len(routes)} routes, but the limits are {problem.limits}")
    return routes


def legal_routes(problem: Problem, network: Network) -> Network:
    """Those that break no rule by themselves."""
    if not route_violations(problem, pack(problem.city, network)):
        return network
    return tuple(route for route in network if not route_violations(problem, pack(problem.city, [route])))


def cheapest(problem: Problem, networks: Iterable[Network]) -> Network:
    """Feasible ones come first."""
    scores = {network: score(problem, network) for network in networks}
    return min(scores, key=lambda network: (not scores[network].feasible, scores[network].cost))


def feasible(problem: Problem, result: Result[Network]) -> Result[Network]:
    """The result, or else an error that names the rule that it breaks."""
    if violations := score(problem, result.solution).violations:
        advice = "" if result.interrupted else "; allow more time, more routes or other route lengths"
        found = f"found no feasible network of {problem.limits} for {problem.city.name}"
        raise InfeasibleError(f"{found}: in the best attempt, {violations[0]}{advice}", result)
    return result
