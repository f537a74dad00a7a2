"""The exception for input that waygym cannot use."""

from collections.abc import Collection, Hashable
from difflib import get_close_matches
from numbers import Integral


class WaygymError(ValueError):
    """Bad input. The message names the cause and, where there is one, the remedy."""


def require_choice(what: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, Hashable) or value not in choices:
        nearest = "".join(f" (did you mean {name!r}?)" for name in get_close_matches(str(value), choices, 1))
        raise WaygymError(f"unknown {what} {value!r}{nearest}; choose from {', '.join(choices)}")


def require_count(what: str, value: object, least: int = 1) -> None:
    if not isinstance(value, int | Integral) or int(value) < least:
        raise WaygymError(f"{what} must be a whole number of at least {least}, not {value!r}")
