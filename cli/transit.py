"""`waygym solve transit`, `score transit` and `eval transit`."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..problems.errors import WaygymError
from ..problems.solving import Budget
from ..suite.methods import METHODS, solver
from .common import Commands, add_command, add_seed, add_threads, at_least, finite, given, names, show

if TYPE_CHECKING:
    from ..problems.transit import Problem, Score
    from ..problems.transit.loading import CitySource

PROBLEM_OPTIONS = ("routes", "min_stops", "max_stops", "transfer_minutes", "time_unit")
DATA_HELP = "a data set's name (see `waygym data list`) or a folder"
METHOD_NAMES = ", ".join(METHODS["transit"])


def add_commands(verbs: dict[str, Commands]) -> None:
    solve = add_command(verbs["solve"], "transit", "design a bus network", run_solve)
    solve.add_argument("--method", default="lp", help=f"one of {METHOD_NAMES} (default: %(default)s)")
    solve.add_argument("--start", metavar="FILE", help="routes to start from")
    solve.add_argument(
        "--out", type=Path, metavar="DIR", help="save solution.json, routes.txt and map.png here"
    )

    score = add_command(verbs["score"], "transit", "score a bus network", run_score)
    score.add_argument("file", metavar="ROUTES_FILE", help="one route a line, as 1-2-3; or a solution.json")
    for parser in (solve, score):
        parser.add_argument("--data", required=True, help=DATA_HELP)
        parser.add_argument("--objective", default="passenger", help="passenger (default) or operator")

    compare = add_command(verbs["eval"], "transit", "compare methods of designing bus networks", run_eval)
    compare.add_argument("--data", type=names, required=True, metavar="D[,D…]", help=DATA_HELP)
    compare.add_argument("--methods", type=names, required=True, metavar="M[,M…]", help=f"of {METHOD_NAMES}")
    compare.add_argument("--objective", type=names, default="passenger,operator", help="default: %(default)s")
    compare.add_argument(
        "--seeds", type=at_least(1), default=1, help="runs per row, from --seed on (default: 1)"
    )
    compare.add_argument("--out", type=Path, metavar="DIR", help="save results.json here")

    for parser in (solve, score, compare):
        add_problem_options(parser)
    for parser in (solve, compare):
        parser.add_argument("--seconds", type=float, metavar="T", help="search for this long")
        parser.add_argument(
            "--iterations",
            "--samples",
            type=at_least(1),
            metavar="N",
            help="lp and random keep the best of N",
        )
        parser.add_argument(
            "--checkpoint", metavar="PATH", help="a policy or a run's folder, for the shipped one"
        )
        add_seed(parser)
        add_threads(parser, default=1)


def add_problem_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--routes", type=int, metavar="S", help="default: the data set's, else half the stops"
    )
    parser.add_argument("--min-stops", type=int, metavar="A", help="default: the data set's, else 2")
    parser.add_argument("--max-stops", type=int, metavar="B", help="default: the data set's, else 12")
    parser.add_argument(
        "--transfer-minutes", type=float, metavar="P", help="a transfer's penalty (default: 5)"
    )
    parser.add_argument("--time-unit", help="of a folder's travel times: seconds, minutes (default) or hours")


def run_solve(args: Namespace) -> int:
    from ..eval.transit import run_solver
    from ..problems.transit import read_network
    from ..problems.transit.network_files import as_text, write_solution

    problem, budget = _load(args, args.data, args.objective), _budget(args)
    start = read_network(args.start, problem.city) if args.start else None
    _claim(args.out, "solution.json", "routes.txt", "map.png")
    outcome = run_solver(solver("transit", args.method, args.checkpoint), problem, args.seed, budget, start)
    result = {**problem.as_dict(), "method": args.method, "seed": args.seed, **outcome.as_dict()}
    effort = f"{args.method} judged {outcome.candidates:,} network(s) in {outcome.seconds:.2f} s"
    if args.out:
        from ..problems.transit.drawing import save_map

        write_solution(args.out / "solution.json", finite(result))
        (args.out / "routes.txt").write_text(as_text(outcome.routes), "utf-8")
        save_map(problem, outcome.routes, args.out / "map.png")
    show(args, result, f"{as_text(outcome.routes)}\n{_summary(problem, outcome.score)}\n{effort}")
    if not outcome.score.feasible:
        print(
            f"waygym: {args.method} found no feasible network: {outcome.score.violations[0]}", file=sys.stderr
        )
    return 0 if outcome.score.feasible else 1


def run_score(args: Namespace) -> None:
    from ..problems.transit import Limits, load_city, read_network, score

    city = load_city(args.data, **given(args, "time_unit"))
    routes = read_network(args.file, city)
    # A folder has no limits of its own, so only those that the user gives can be broken.
    limits = city.limits or Limits(len(routes), 2, max(len(city), args.min_stops or 2))
    problem = replace(
        _load(args, city, args.objective), limits=limits.but(args.routes, args.min_stops, args.max_stops)
    )
    result = score(problem, routes)
    show(args, {**problem.as_dict(), "routes": routes, **asdict(result)}, _summary(problem, result))


def run_eval(args: Namespace) -> None:
    from ..eval.transit import evaluate, results_table
    from ..problems.transit import load_city
    from ..problems.transit.network_files import write_solution

    cities, budget = [load_city(data, **given(args, "time_unit")) for data in args.data], _budget(args)
    problems = [_load(args, city, objective) for objective in args.objective for city in cities]
    solvers = {method: solver("transit", method, args.checkpoint) for method in args.methods}
    _claim(args.out, "results.json")
    rows = evaluate(problems, solvers, range(args.seed, args.seed + args.seeds), budget, show_progress=True)
    result = {"rows": [row.as_dict() for row in rows]}
    if args.out:
        write_solution(args.out / "results.json", finite(result))
    show(args, result, results_table(rows))


def _load(args: Namespace, data: "CitySource", objective: str) -> "Problem":
    from ..problems.transit import load_problem

    return load_problem(data, objective, **given(args, *PROBLEM_OPTIONS))


def _budget(args: Namespace) -> Budget:
    return Budget(args.seconds, args.iterations, args.threads)


def _claim(folder: Path | None, *files: str) -> None:
    """Make sure, before any long work, that its results can be saved and will replace nothing."""
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        for path in (folder / file for file in files):
            if path.exists():
                raise WaygymError(f"{path} already exists; remove it or choose another --out")


def _summary(problem: "Problem", result: "Score") -> str:
    lines = [
        f"{problem.city.name}, {problem.limits}: {'feasible' if result.feasible else 'infeasible'}",
        *(f"  {violation}" for violation in result.violations),
        f"average trip time  {result.att:.3f} min",
        f"route time         {result.rtt:.6g} min",
        f"transfers          0: {result.d0:.2f}%   1: {result.d1:.2f}%   2: {result.d2:.2f}%   "
        f"more or no path: {result.dun:.2f}%",
    ]
    return "\n".join(lines)
