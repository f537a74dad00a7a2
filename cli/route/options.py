"""The options that several route commands take."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from ...suite.route.methods import FORECASTERS, HEURISTICS, RouteMethods
from ..common import add_network, add_seed, add_threads, given, names

if TYPE_CHECKING:
    from ...problems.route import Traffic

DATA_HELP = "a data set's name, a folder, a GraphML file, or town: generated, with simulated traffic"
METHOD_HELP = f"agent, or one of {', '.join(FORECASTERS)}; perhaps with +{', +'.join(HEURISTICS)}"


def add_traffic_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--split-days",
        type=whole_numbers,
        metavar="A,B,C",
        help="of training, validation and test (70, 10, 20%%)",
    )
    parser.add_argument(
        "--class-km", type=numbers, metavar="A,B,C", help="where short, medium and long trips begin (2,5,10)"
    )
    parser.add_argument(
        "--simulate-days", type=int, metavar="N", help="simulate the speeds, for so many days"
    )


def add_checkpoint(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--checkpoint", metavar="DIR", help="a folder of `train route`, for the shipped weights"
    )
    add_network(parser)


def add_method_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--effort",
        type=float,
        metavar="X",
        help="scales the updates of a network that must be fitted first (1)",
    )
    add_seed(parser)
    add_threads(parser, default=1)


def whole_numbers(text: str) -> list[int]:
    return [*map(int, names(text))]


def numbers(text: str) -> list[float]:
    return [*map(float, names(text))]


def traffic_from(args: Namespace, data: str) -> "Traffic":
    from ...problems.route import load_traffic

    return load_traffic(data, split_days=args.split_days, simulate_days=args.simulate_days)


def methods_from(args: Namespace, traffic: "Traffic") -> RouteMethods:
    return RouteMethods(traffic, args.checkpoint, args.network, **given(args, "effort", "seed"))
