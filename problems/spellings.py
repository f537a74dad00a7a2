"""Numbers and times, as spreadsheets and people write them. What does not parse becomes NaN or NaT."""

from typing import Any

import numpy as np
import pandas as pd

GROUPED = r"[+-]?[1-9]\d{0,2}(?:G\d{3})+(?:D\d*)?"
DAY_AND_MONTH = r"^(\d\d?)([./-])(\d\d?)[./-](\d{4}|\d\d)(?!\d),?(.*)$"
ZONE = r"([T ]\d\d?(?::\d\d){0,2}(?:\.\d+)?(?: ?[AaPp][Mm])?) ?(?:Z|UTC|GMT|([+-])(\d\d):?(\d\d)?)$"
CLEAR_DATE = r"^\d{4}[./-]\d\d?[./-]\d|[A-Za-z]{3}.*\b\d{4}\b|^\d\d?-[A-Za-z]{3}-\d\d\b"
SERIAL_DAYS = (20_000, 80_000)  # From 1954 to 2119.


def numbers(text: Any, decimal: str) -> np.ndarray:
    """With this decimal mark, and the other mark, a space or an apostrophe between the thousands."""
    group = "." if decimal == "," else ","
    cells = text.str.normalize("NFKC").str.replace("\N{MINUS SIGN}", "-")
    cells = cells.str.replace("[ '\N{RIGHT SINGLE QUOTATION MARK}]", group, regex=True)
    grouped = cells.str.fullmatch(GROUPED.replace("G", f"[{group}]").replace("D", f"[{decimal}]"))
    cells = cells.str.replace(group, "").where(grouped | ~cells.str.contains(group, regex=False))
    return plain_numbers(cells.str.replace(decimal, "."))


def plain_numbers(cells: Any) -> np.ndarray:
    return np.array(pd.to_numeric(cells, errors="coerce"), float)


def times(text: Any) -> list[np.ndarray]:
    """One reading, or two if no date settles which of its numbers is the day. A zone is dropped."""
    serial = numbers(text, "," if text.str.contains(",").any() else ".")
    if ((serial > SERIAL_DAYS[0]) & (serial < SERIAL_DAYS[1])).all():
        return [np.datetime64("1899-12-30") + (serial * 86_400).round().astype("timedelta64[s]")]
    text = text.str.normalize("NFKC").str.replace(ZONE, r"\1", regex=True)
    first, mark, second, year, clock = (part for _, part in text.str.extract(DAY_AND_MONTH).items())
    if first.isna().all():
        return [_year_first(text)]
    year = year.mask(year.str.len() == 2, ("20" + year).mask(year >= "70", "19" + year))
    orders = [(first, second), (second, first)][: 1 if (mark == ".").any() else 2]
    readings = [
        _year_first(
            (year + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) + clock)
            .fillna(text)
            .mask(plain_numbers(month) > 12)
        )
        for day, month in orders
    ]
    fewest = min(np.isnat(reading).sum() for reading in readings)
    readings = [reading for reading in readings if np.isnat(reading).sum() == fewest]
    return readings[:1] if fewest or np.array_equal(readings[0], readings[-1]) else readings


def offset_seconds(text: Any) -> np.ndarray:
    """By which each time is ahead of UTC, or 0."""
    _, sign, hours, minutes = (part.fillna("") for _, part in text.str.extract(ZONE).items())
    size = 3600 * np.nan_to_num(plain_numbers(hours)) + 60 * np.nan_to_num(plain_numbers(minutes))
    return np.where(sign == "-", -size, size)


def _year_first(text: Any) -> np.ndarray:
    """ISO 8601, or else a date that leaves no doubt: its year comes first, or its month has a name."""
    text = text.mask(text.str.contains(r":\d\d.*(?:[Zz+-]|[A-Z]{3})"))  # A zone in some other form.
    moments = np.array(pd.to_datetime(text, format="ISO8601", errors="coerce"), "datetime64[s]")
    clear = np.isnat(moments) & np.array(text.str.contains(CLEAR_DATE), bool)
    moments[clear] = pd.to_datetime(text[clear], format="mixed", errors="coerce")
    return moments
