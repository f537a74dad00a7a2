"""The options that several tour commands take."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...problems.errors import WaygymError
from ...suite.tour.methods import LEARNED, POSTER, USED_BY, TourMethods
from ..common import add_seed, given

if TYPE_CHECKING:
    from ...problems.tour import Trajectories

DATA_HELP = "a data set's name, a folder, or generated (default): a city with simulated visitors"
METHOD_NAMES = ", ".join((*POSTER, *LEARNED))


def add_method_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--checkpoint", metavar="DIR", help="a folder of `train tour`, for the shipped weights"
    )
    parser.add_argument("--decoder", help="of the two path methods: search (default) or ilp")
    parser.add_argument("--alpha", type=float, help="the rank's weight in the Rank+ methods (default: tuned)")
    parser.add_argument("--seconds", type=float, metavar="T", help="for each run of the ILP")
    add_seed(parser)


def methods_from(args: Namespace, city: "Trajectories", methods: Sequence[str]) -> TourMethods:
    options = given(args, *(option for option in USED_BY if option in args))
    for option in options:
        if not set(methods) & set(USED_BY[option]):
            raise WaygymError(
                f"--{option} goes with {', '.join(USED_BY[option])}, not with {', '.join(methods)}"
            )
    options.pop("user", None)
    return TourMethods(city, **options)
