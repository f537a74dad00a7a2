"""`waygym solve transit`, `score transit` and `pareto transit`."""

from argparse import Namespace
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...problems.errors import WaygymError
from ...problems.files import claim, write_json
from ...suite.methods import solver
from ...suite.transit.methods import USE_A_POLICY
from ..common import Commands, add_command, add_threads, at_least, given, show
from .options import (
    DATA_HELP,
    METHOD_NAMES,
    add_budget_options,
    add_checkpoint,
    add_problem_options,
    budget_from,
    problem_from,
)

if TYPE_CHECKING:
    from ...problems.transit import Problem, Score


def add_commands(verbs: dict[str, Commands]) -> None:
    solve = add_command(verbs["solve"], "transit", "design a bus network", run_solve)
    score = add_command(verbs["score"], "transit", "score a bus network", run_score)
    pareto = add_command(verbs["pareto"], "transit", "trade trip time against route time", run_pareto)
    for parser in (solve, score, pareto):
        parser.add_argument("--data", required=True, help=DATA_HELP)
        add_problem_options(parser)
        parser.add_argument(
            "--set", type=at_least(1), metavar="N", help="which network, of a file with several"
        )
    for parser in (solve, score):
        parser.add_argument("--objective", default="passenger", help="passenger (default) or operator")
    for parser in (solve, pareto):
        parser.add_argument("--keep", metavar="FILE", help="routes that anneal must keep")
        add_budget_options(parser)
        add_threads(parser, default=1)

    solve.add_argument("--method", default="anneal", help=f"one of {METHOD_NAMES} (default: %(default)s)")
    solve.add_argument("--start", metavar="FILE", help="a network to improve, or some routes to complete")
    solve.add_argument(
        "--out", type=Path, metavar="DIR", help="save it here as JSON, CSV, GeoJSON, text and a map"
    )
    add_checkpoint(solve)
    score.add_argument("file", metavar="ROUTES_FILE", help="one route a line, as 1-2-3; or a solution.json")
    pareto.add_argument(
        "--runs", type=int, default=12, help="of anneal, each at its own weights (default: 12)"
    )
    pareto.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="for front.png and the networks"
    )


def run_solve(args: Namespace) -> None:
    from ...baselines.transit.bounds import lower_bound
    from ...eval.transit import Row, run_solver
    from ...problems.transit import read_network
    from ...problems.transit.exports import NETWORK_FILES, save_network
    from ...problems.transit.network_files import as_text

    problem, budget = problem_from(args, args.data, args.objective), budget_from(args)
    start = read_network(args.start, problem.city, args.set) if args.start else ()
    keep = read_network(args.keep, problem.city, None if args.start else args.set) if args.keep else ()
    method = solver("transit", args.method, checkpoint=args.checkpoint, network=args.network, keep=keep)
    if args.checkpoint and args.method not in USE_A_POLICY:
        raise WaygymError(f"{args.method} uses no checkpoint; choose --method from {', '.join(USE_A_POLICY)}")
    claim(args.out, *NETWORK_FILES)
    outcome = run_solver(method, problem, args.seed, budget, start)

    row = Row(problem, args.method, [outcome], lower_bound(problem))
    if outcome.result.proved_optimal:
        row = replace(row, lower_bound=outcome.score.rtt)
    run = {
        "method": args.method,
        "seed": args.seed,
        "budget": given(args, "seconds", "iterations", "threads"),
    }
    result = {**problem.as_dict(), **run, **outcome.as_dict(), "lower_bound": row.lower_bound, "gap": row.gap}
    effort = f"{args.method} judged {outcome.result.candidates:,} network(s) in {outcome.seconds:.2f} s"
    lines = [
        as_text(outcome.routes),
        _summary(problem, outcome.score),
        f"lower bound        {row.lower_bound:.6g} min, a gap of {row.gap:.2%}",
        effort + (", until it was interrupted" if outcome.result.interrupted else ""),
    ]
    try:
        if args.out:
            save_network(problem, outcome.routes, args.out, result)
    finally:  # A full disk must not cost the search's result.
        show(args, result, "\n".join(lines))


def run_score(args: Namespace) -> None:
    from ...eval.tables import text_table
    from ...problems.transit import Limits, load_city, read_network, read_networks, score

    city, results = load_city(args.data, args.time_unit), []
    networks = {"": read_network(args.file, city, args.set)} if args.set else read_networks(args.file, city)
    usual = city.limits
    for title, routes in networks.items():
        # Only the limits that a data set brings or the user gives can be broken. Sets differ in their size.
        city.limits = usual or Limits(len(routes), 2, max(len(city), args.min_stops or 2))
        if len(networks) > 1 or args.set:
            city.limits = replace(city.limits, routes=len(routes))
        problem = problem_from(args, city, args.objective)
        result = score(problem, routes)
        results.append({"title": title, **problem.as_dict(), "routes": routes, **asdict(result)})
        if len(networks) == 1:
            return show(args, results[0], _summary(problem, result))
    rows = [
        [str(number), each["title"], "yes" if each["feasible"] else "no", str(len(each["routes"]))]
        + [f"{each[name]:.2f}" for name in ("att", "rtt", "d0", "d1", "d2", "dun")]
        for number, each in enumerate(results, start=1)
    ]
    header = ["set", "title", "feasible", "routes", "ATT", "RTT", "d0", "d1", "d2", "dun"]
    return show(args, {"networks": results}, text_table(header, rows, text_columns=3))


def run_pareto(args: Namespace) -> None:
    from ...eval.tables import text_table
    from ...eval.transit.pareto import pareto_front
    from ...eval.transit.plots import plot_front
    from ...problems.transit import read_network

    problem, budget = problem_from(args, args.data, "passenger"), budget_from(args)
    annealer = solver(
        "transit", "anneal", keep=read_network(args.keep, problem.city, args.set) if args.keep else ()
    )
    files = [f"network-{number}.json" for number in range(1, args.runs + 1)]
    claim(args.out, "front.png", *files)
    front = pareto_front(annealer, problem, args.runs, args.seed, budget)

    about = {key: value for key, value in problem.as_dict().items() if key != "objective"}
    points = [
        {"file": file, **about, **outcome.as_dict()} for file, outcome in zip(files, front, strict=False)
    ]
    for point in points:
        del point["cost"]  # Each was found under other weights.
        write_json(args.out / point["file"], point)
    plot_front(problem, front, args.out / "front.png")
    rows = [[point["file"], f"{point['att']:.3f}", f"{point['rtt']:.6g}"] for point in points]
    table = text_table(["network", "ATT", "RTT"], rows)
    show(args, {"points": points}, f"{table}\n\nThe plot is {args.out / 'front.png'}.")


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
