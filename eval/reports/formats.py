"""A table with intervals, as text, Markdown, CSV and LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...problems.exports import write_csv
from ...problems.files import write_text
from ..intervals import margin
from ..tables import text_table

LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[*"}  # Either would belong to the row's end before it.
    | {
        mark: f"\\text{name}{{}}"
        for mark, name in zip(
            "\\~^<>|", ("backslash", "asciitilde", "asciicircum", "less", "greater", "bar"), strict=True
        )
    }
)


class Estimate(NamedTuple):
    mean: float
    margin: float | None
    """Half the 95% interval."""
    digits: int

    @classmethod
    def over(cls, values: Sequence[float | None], digits: int) -> "Estimate | None":
        """From independent draws, such as seeds. It is unknown if one of them is."""
        if any(value is None for value in values):
            return None
        return cls(float(np.mean(np.array(values, float))), margin(values), digits)

    def __str__(self) -> str:
        return f"{self.mean:.{self.digits}f}" + (
            "" if self.margin is None else f" ± {self.margin:.{self.digits}f}"
        )


@dataclass(frozen=True)
class Table:
    name: str
    caption: str
    rows: list[dict[str, Any]]
    """A cell is text, a whole number, an `Estimate` or None."""

    def save(self, folder: Path) -> None:
        write_text(folder / f"{self.name}.md", self.markdown())
        write_text(folder / f"{self.name}.tex", self.latex())
        write_csv(folder / f"{self.name}.csv", self.records())

    def text(self) -> str:
        header, *lines = self._lines()
        return f"{text_table(header, lines, self._text_columns)}\n\n{self.caption}"

    def markdown(self) -> str:
        header, *lines = (
            [re.sub(r"([\\`*_\[\]<>|$~&])", r"\\\1", cell) for cell in line] for line in self._lines()
        )
        rule = ["---" if column < self._text_columns else "--:" for column in range(len(header))]
        return "".join(f"| {' | '.join(line)} |\n" for line in (header, rule, *lines)) + f"\n{self.caption}\n"

    def latex(self) -> str:
        def escaped(text: str) -> str:
            return text.translate(LATEX).replace("±", r"$\pm$")

        header, *lines = (" & ".join(map(escaped, line)) + r" \\" for line in self._lines())
        columns = ("l" * self._text_columns).ljust(len(self._columns), "r")
        tabular = [
            f"\\begin{{tabular}}{{{columns}}}",
            r"\toprule",
            header,
            r"\midrule",
            *lines,
            r"\bottomrule",
        ]
        table = [r"\begin{table}", r"\centering", f"\\caption{{{escaped(self.caption)}}}", *tabular]
        return "\n".join([r"% Needs \usepackage{booktabs}.", *table, r"\end{tabular}", "\\end{table}\n"])

    def records(self) -> list[dict[str, Any]]:
        """An estimate becomes two numbers."""
        records: list[dict[str, Any]] = [{} for _ in self.rows]
        for column in self._columns:
            cells = [row.get(column) for row in self.rows]
            spread = any(isinstance(cell, Estimate) and cell.margin is not None for cell in cells)
            for record, cell in zip(records, cells, strict=True):
                record[column] = cell.mean if isinstance(cell, Estimate) else cell
                if spread:
                    record[f"{column} margin"] = cell and cell.margin
        return records

    @property
    def _columns(self) -> list[str]:
        """Empty ones are left out."""
        names = dict.fromkeys(name for row in self.rows for name in row)
        return [name for name in names if any(row.get(name) not in (None, "") for row in self.rows)]

    @property
    def _text_columns(self) -> int:
        return sum(any(isinstance(row.get(name), str) for row in self.rows) for name in self._columns)

    def _lines(self) -> list[list[str]]:
        cells = ([row.get(name) for name in self._columns] for row in self.rows)
        return [
            self._columns,
            *(["" if cell is None else " ".join(str(cell).split()) for cell in line] for line in cells),
        ]


def differences(settings: Sequence[dict[str, Any]]) -> list[str]:
    """For each, what sets it apart from the others."""
    names = dict.fromkeys(name for each in settings for name in each)
    varied = [name for name in names if any(each.get(name) != settings[0].get(name) for each in settings)]
    return [
        ", ".join(f"{name}={_short(each[name])}" for name in varied if each.get(name) is not None)
        for each in settings
    ]


def _short(value: Any) -> str:
    if isinstance(value, list):
        return "+".join(map(_short, value))
    return f"{value:.4g}" if isinstance(value, float) else str(value)
