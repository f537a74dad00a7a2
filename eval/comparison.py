"""What comparing methods gives, for any problem."""

from dataclasses import dataclass
from typing import Any

RESULTS = "results.json"


@dataclass(frozen=True)
class Comparison:
    result: dict[str, Any]
    """What `--json` prints and `results.json` holds."""
    text: str

    @property
    def rows(self) -> list[dict[str, Any]]:
        return self.result["rows"]

    def __str__(self) -> str:
        return self.text
