"""Replicas of a network that anneal side by side."""

from collections.abc import Callable

import numpy as np

from ...problems.kernels import in_threads
from ...problems.solving import InfeasibleError
from ...problems.transit import Network, Problem
from ...problems.transit.cost import Routes
from ...problems.transit.scoring import pack, unpack
from ..dice import new_dice
from .annealing import Climate, Walker, new_walker, walk
from .edits import Guide, Prices
from .proposals import seed_routes
from .quick_trips import to_ticks


class Population:
    """Each replica has a network, the best that it has been, the energies of both, and its own dice."""

    def __init__(self, problem: Problem, kept: int, threads: int, rng: np.random.Generator) -> None:
        self.problem, self.kept, self.rng, self.ticks = problem, kept, rng, to_ticks(problem)
        self.walkers = [new_walker(problem, self.ticks) for _ in range(threads)]
        self.candidates = 0

    def __len__(self) -> int:
        return len(self.energies)

    def completed(self, start: Network) -> Network:
        """With random legal routes for the missing ones."""
        problem, walker, network = self.problem, self.walkers[0], self._packed(start)
        guide = self._guide(walker, Prices(0.0, 0.0, 1.0), new_dice(self.rng))
        if not seed_routes(guide, walker.drafts.main, network, len(start)):
            rules = f"has min_stops {problem.limits.min_stops} and ends at terminals"
            raise InfeasibleError(f"found no route of {problem.city.name} that {rules}")
        return unpack(problem.city, network)

    def restart(self, network: Network, energy: float) -> None:
        """From this network, with one replica per thread."""
        count, packed = len(self.walkers), self._packed(network)
        self.networks, self.bests = (
            Routes(*(np.stack([array] * count) for array in packed)) for _ in range(2)
        )
        self.energies = np.full((count, 2), float(energy))  # An int would compile `walk` a second time.
        self.dice = [new_dice(self.rng) for _ in range(count)]

    def grow(self, count: int) -> None:
        parents = np.arange(count) % len(self)
        self.networks, self.bests = (
            Routes(r.stops[parents], r.lengths[parents]) for r in (self.networks, self.bests)
        )
        self.energies, self.dice = self.energies[parents], [new_dice(self.rng) for _ in parents]

    def rejudge(self, energy: Callable[[Network], float]) -> None:
        """Under a new energy, each replica goes on from the better of its network and its best."""
        for replica in range(len(self)):
            rivals = {unpack(self.problem.city, _row(each, replica)) for each in (self.networks, self.bests)}
            self.energies[replica], network = min((energy(rival), rival) for rival in rivals)
            for each in (self.networks, self.bests):
                each.stops[replica], each.lengths[replica] = self._packed(network)

    def walk(self, prices: Prices, temperature: float, attempts: int) -> None:
        """Share these attempts among the replicas."""
        count, threads = len(self), len(self.walkers)
        # Short spells mix better, but a new focus costs more in a large city.
        spell = min(max(3 * len(self.problem.city) // 2, 40), 600 if prices.att else 200)
        climate = Climate(float(temperature), self.kept, spell)
        library = Routes(np.concatenate(self.networks.stops), self.networks.lengths.flatten())

        def work(thread: int, _: int) -> int:
            walker, candidates = self.walkers[thread], 0
            for replica in range(thread, count, threads):
                network, best = _row(self.networks, replica), _row(self.bests, replica)
                guide, share = self._guide(walker, prices, self.dice[replica]), (attempts + replica) // count
                candidates += walk(
                    guide, walker, climate, network, library, best, self.energies[replica], share
                )
            return candidates

        self.candidates += sum(in_threads(work, threads, threads))

    def resample(self, cooling: float) -> None:
        """Let the replicas multiply by their Boltzmann weights for this rise in 1 / temperature."""
        energies = self.energies[:, 0]
        shares = np.cumsum(np.exp(-cooling * (energies - energies.min())))
        parents = np.searchsorted(shares / shares[-1], (np.arange(len(self)) + self.rng.random()) / len(self))
        for array in (*self.networks, energies):
            array[:] = array[parents]

    def network(self, replica: int) -> Network:
        return unpack(self.problem.city, _row(self.networks, replica))

    def replace(self, replica: int, network: Network, rise: float) -> None:
        self.networks.stops[replica], self.networks.lengths[replica] = self._packed(network)
        self.energies[replica, 0] += rise

    @property
    def lowest(self) -> float:
        return float(self.energies[:, 1].min())

    @property
    def best(self) -> Network:
        return unpack(self.problem.city, _row(self.bests, int(self.energies[:, 1].argmin())))

    def _guide(self, walker: Walker, prices: Prices, dice: np.ndarray) -> Guide:
        problem = self.problem
        return Guide(
            problem.city.tables, problem.terms, self.ticks, walker.trips.outward, walker.part, prices, dice
        )

    def _packed(self, network: Network) -> Routes:
        limits, city = self.problem.limits, self.problem.city
        return pack(city, network, limits.routes, min(limits.max_stops, len(city)))


def _row(networks: Routes, replica: int) -> Routes:
    return Routes(networks.stops[replica], networks.lengths[replica])
