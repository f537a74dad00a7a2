"""The options that several tour commands take."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

from ...problems.errors import WaygymError
from ...suite.tour.methods import LEARNED, POSTER, USED_BY
from ..common import add_network, add_seed, given

DATA_HELP = "a data set's name, a folder, or generated (default): a city with simulated visitors"
METHOD_NAMES = ", ".join((*POSTER, *LEARNED))


def add_checkpoint(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--checkpoint", metavar="DIR", help="a folder of `train tour`, for the shipped weights"
    )
    add_network(parser)


def add_method_options(parser: ArgumentParser) -> None:
    parser.add_argument("--decoder", help="of the two path methods: search (default) or ilp")
    parser.add_argument("--alpha", type=float, help="the rank's weight in the Rank+ methods (default: tuned)")
    parser.add_argument("--seconds", type=float, metavar="T", help="for each run of the ILP")
    add_seed(parser)


def options_from(args: Namespace, methods: Sequence[str]) -> dict[str, Any]:
    """Those of `TourMethods`."""
    options = given(args, *USED_BY)
    for option in options:
        if not set(methods) & set(USED_BY[option]):
            raise WaygymError(
                f"--{option} goes with {', '.join(USED_BY[option])}, not with {', '.join(methods)}"
            )
    options.pop("user", None)
    return options | given(args, "network")
