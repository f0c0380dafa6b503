"""Names in the order that people expect, and lists and amounts in sentences."""

import re
from collections.abc import Sequence

_DIGITS = re.compile(r"(\d+)")
_LAST_WORD = re.compile(r"(\d+|[^\W\d_]+)$")


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts "plot 2" before "plot 10"."""
    parts: list = _DIGITS.split(name.lower())
    parts[1::2] = map(int, parts[1::2])
    return parts, name


def amount(count: int, plural: str) -> str:
    """Such as "1 box" or "1,200 boxes"."""
    return f"{count:,} {singular(plural) if count == 1 else plural}"


def singular(plural: str) -> str:
    return plural.removesuffix("es" if plural.endswith("xes") else "s")


def shared_ends(names: Sequence[str]) -> tuple[int, int]:
    """How many characters all names share at their start and at their end, in whole words and numbers."""
    if len(set(names)) < 2:
        return 0, 0
    start = _shared_start(names)
    return start, _shared_start([name[start:][::-1] for name in names])


def listed(items: Sequence[str], most: int = 3) -> str:
    rest = f"; and {len(items) - most:,} more" if len(items) > most else ""
    return "; ".join(items[:most]) + rest


def _shared_start(names: Sequence[str]) -> int:
    first, last = min(names), max(names)
    shared = next((place for place, letter in enumerate(first) if letter != last[place]), len(first))
    return len(_LAST_WORD.sub("", first[:shared]))
