"""Solve a PuLP model with HiGHS, within a search's budget."""

from typing import Any

import highspy
import pulp

from ..problems.kernels import working_clock
from ..problems.search import Search

OPTIMAL, INFEASIBLE = highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kInfeasible


def solve_model(model: Any, search: Search, seed: int) -> tuple[Any, bool]:
    """HiGHS's status, which PuLP 3 and 4 report in different ways, and whether it has a solution."""

    def poll(_kind: Any, _message: str, _report: Any, reply: Any, _data: Any) -> None:
        reply.user_interrupt = search.interrupted

    options: dict[str, Any] = {"random_seed": seed % 2**31, "gapRel": 0, "msg": False}
    if search.budget.seconds:
        options["timeLimit"] = max(search.deadline - working_clock(), 1e-3)
    if search.budget.iterations:
        options["mip_max_nodes"] = min(search.budget.iterations, 2**31 - 1)
    interrupts = [highspy.cb.HighsCallbackType.kCallbackMipInterrupt]
    model.solve(pulp.HiGHS(callbackTuple=(poll, None), callbacksToActivate=interrupts, **options))
    highs = model.solverModel
    return highs.getModelStatus(), highs.getInfo().primal_solution_status == highspy.kSolutionStatusFeasible
