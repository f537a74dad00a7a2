"""A user's own code, named as `module:name`."""

import re
import sys
from functools import partial
from numbers import Real
from pathlib import Path
from pkgutil import resolve_name
from types import FunctionType
from typing import Any

from .errors import WaygymError


def names_code(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[\w.]+:[\w.<>]+(\(.*\))?", value))


def imported(value: Any) -> Any:
    """What `module:name` stands for, looking in the current folder first. Any other value stays as it is."""
    if not names_code(value):
        return value
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, here)
    module, _, name = value.partition(":")
    try:
        return resolve_name(f"{module.removesuffix('.py')}:{name}")
    except (ImportError, AttributeError, ValueError) as error:
        raise WaygymError(f"cannot import {value} from {here}: {error}") from error


def name_of(code: Any) -> str:
    """How a run's record refers to anything callable, with the plain values that are bound into it."""
    if isinstance(code, str):
        return code
    if isinstance(code, partial):
        name, bound = name_of(code.func), [*code.args, *code.keywords.values()]
    else:
        named = code if hasattr(code, "__qualname__") else type(code)
        name, bound = (
            f"{named.__module__}:{named.__qualname__}",
            [] if named is code else getattr(code, "__dict__", {}).values(),
        )
    if isinstance(code, FunctionType):
        body = [*code.__code__.co_names, *code.__code__.co_consts] if code.__name__ == "<lambda>" else []
        bound = [*body, *(code.__defaults__ or ()), *(cell.cell_contents for cell in code.__closure__ or ())]
    values = ", ".join(repr(value) for value in bound if isinstance(value, Real | str))
    return f"{name}({values})" if values else name
