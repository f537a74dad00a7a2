"""The options that several tour commands take."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from ...suite.tour.methods import LEARNED, POSTER, TourMethods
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
    parser.add_argument("--hours", type=float, help="perstour's time budget")
    parser.add_argument("--seconds", type=float, metavar="T", help="for each run of the ILP")
    add_seed(parser)


def methods_from(args: Namespace, city: "Trajectories") -> TourMethods:
    return TourMethods(city, **given(args, "checkpoint", "decoder", "alpha", "hours"))
