"""Dates as spreadsheets spell them. The order of day and month is proved by the column, or asked for."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, timedelta

from floragui.core.errors import FloraError

# Where the year, the month and the day stand.
DATE_ORDERS = {"day-first": (2, 1, 0), "month-first": (2, 0, 1), "year-first": (0, 1, 2)}

# Not strptime's %b, which follows the computer's language.
_MONTHS = "january february march april may june july august september october november december"
_TIME_OF_DAY = re.compile(r"(?<=[\d日])[t\s,]+(上午|下午)?\d{1,2}:\d\d.*")
_SERIAL_DAY = re.compile(r"([2-6]\d{4})([.,]\d+)?")
_SERIAL_ZERO = date(1899, 12, 30)


class UnclearDates(FloraError):
    def __init__(self, example: str, readings: dict[str, str]) -> None:
        self.example, self.readings = example, readings
        options = " or ".join(f"--dates {order}" for order in readings)
        super().__init__(
            f"the date {example} could be {' or '.join(readings.values())}. "
            f"Write the dates as YYYY-MM-DD, or give {options}."
        )


def iso_dates(column: Iterable[str], order: str | None = None) -> dict[str, str]:
    """YYYY-MM-DD for each text that is a date. Raises `UnclearDates` if only `order` could decide."""
    readings = {text: found for text in dict.fromkeys(column) if (found := _readings(text))}
    fitting = [name for name in DATE_ORDERS if all(name in found for found in readings.values())]
    if order and (order in fitting or not fitting):
        fitting = [order]
    dates = {}
    for text, found in readings.items():
        possible = {name: found[name] for name in fitting if name in found} or found
        distinct = {day: name for name, day in reversed(possible.items())}
        if len(distinct) > 1:
            raise UnclearDates(text, {name: day for name, day in possible.items() if distinct[day] == name})
        dates[text] = next(iter(distinct))
    return dates


def _readings(text: str) -> dict[str, str]:
    """The date under each order that makes one of it. A date that speaks for itself suits every order."""
    text = _TIME_OF_DAY.sub("", unicodedata.normalize("NFKC", text).casefold().strip())
    if serial := _SERIAL_DAY.fullmatch(text):
        return dict.fromkeys(DATE_ORDERS, (_SERIAL_ZERO + timedelta(int(serial[1]))).isoformat())
    packed = re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text)
    numbers = list(packed.groups()) if packed else re.findall(r"\d+", text)
    words = re.findall("[a-z]{3,}", text)
    months = [n for n, name in enumerate(_MONTHS.split(), 1) if any(map(name.startswith, words))]
    if len(months) == 1 and len(numbers) == 2:
        year, day = numbers if len(numbers[0]) == 4 else numbers[::-1]
        certain = _date(year, str(months[0]), day)
    elif words or len(numbers) != 3:
        return {}
    elif len(numbers[0]) == 4 or "年" in text:
        certain = _date(*numbers)
    else:
        found = {name: _date(*(numbers[place] for place in places)) for name, places in DATE_ORDERS.items()}
        return {name: day for name, day in found.items() if day}
    return dict.fromkeys(DATE_ORDERS, certain) if certain else {}


def _date(year: str, month: str, day: str) -> str | None:
    if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
        return None
    try:
        found = date(int(year) + (2000 if len(year) == 2 else 0), int(month), int(day))
    except ValueError:
        return None
    return found.isoformat() if 1900 < found.year < 2200 else None
