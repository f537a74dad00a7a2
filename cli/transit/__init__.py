"""The transit commands."""

from ..common import Commands
from . import comparing, designing, training


def add_commands(verbs: dict[str, Commands]) -> None:
    for module in (training, designing, comparing):
        module.add_commands(verbs)
