"""The exception for input that waygym cannot use."""

from collections.abc import Collection
from numbers import Integral


class WaygymError(ValueError):
    """Bad input. The message names the cause and, where there is one, the remedy."""


def require_choice(what: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise WaygymError(f"unknown {what} {value!r}; choose from {', '.join(choices)}")


def require_count(what: str, value: object, least: int = 1) -> None:
    if not isinstance(value, int | Integral) or int(value) < least:
        raise WaygymError(f"{what} must be a whole number of at least {least}, not {value!r}")
