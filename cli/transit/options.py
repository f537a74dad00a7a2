"""The options that several transit commands take."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from ...problems.solving import Budget
from ...suite.own import OWN
from ...suite.transit.methods import NAMES
from ..common import add_network, add_seed, at_least, given

if TYPE_CHECKING:
    from ...problems.transit import Problem
    from ...problems.transit.loading import CitySource

PROBLEM_OPTIONS = ("routes", "min_stops", "max_stops", "transfer_minutes", "time_unit")
DATA_HELP = "a data set's name (see `waygym data list`), a folder, or generated-N: a city of N stops"
METHOD_NAMES = f"{', '.join(NAMES)}; or {OWN}"


def add_problem_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--routes", type=int, metavar="S", help="default: the data set's, else half the stops"
    )
    parser.add_argument("--min-stops", type=int, metavar="A", help="default: the data set's, else 2")
    parser.add_argument("--max-stops", type=int, metavar="B", help="default: the data set's, else 12")
    parser.add_argument(
        "--transfer-minutes", type=float, metavar="P", help="a transfer's penalty (default: 5)"
    )
    parser.add_argument(
        "--time-unit",
        help="of a folder's travel times: seconds, minutes (default, but TNTP has none) or hours",
    )


def add_budget_options(parser: ArgumentParser) -> None:
    parser.add_argument("--seconds", type=float, metavar="T", help="of search, for each run")
    parser.add_argument(
        "--iterations", "--samples", type=at_least(1), metavar="N", help="of search; lp keeps the best of N"
    )
    add_seed(parser)


def add_checkpoint(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--checkpoint", metavar="PATH", help="a policy or a run's folder, for the shipped one"
    )
    add_network(parser)


def problem_from(args: Namespace, data: "CitySource", objective: str) -> "Problem":
    from ...problems.transit import load_problem

    return load_problem(data, objective, **given(args, *PROBLEM_OPTIONS))


def budget_from(args: Namespace) -> Budget:
    return Budget(args.seconds, args.iterations, args.threads, show_progress=True)
