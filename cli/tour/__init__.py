"""The tour commands."""

from ..common import Commands
from . import comparing, solving, training


def add_commands(verbs: dict[str, Commands]) -> None:
    for module in (training, solving, comparing):
        module.add_commands(verbs)
