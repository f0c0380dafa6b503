"""Names in the order that people expect, and lists in sentences."""

import re
from collections.abc import Sequence

_DIGITS = re.compile(r"(\d+)")


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts "plot 2" before "plot 10"."""
    parts: list = _DIGITS.split(name.lower())
    parts[1::2] = map(int, parts[1::2])
    return parts, name


def listed(items: Sequence[str], most: int = 3) -> str:
    rest = f"; and {len(items) - most:,} more" if len(items) > most else ""
    return "; ".join(items[:most]) + rest
