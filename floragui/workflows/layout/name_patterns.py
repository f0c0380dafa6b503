"""Reads plots, plants and dates out of the names of photos and their folders."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from floragui.core.errors import FloraError
from floragui.core.translation import translate
from floragui.formats.tables.layout_sheet import COLUMNS

# Spelled out so that a date may hold the very separator that follows it.
_DATE = r"\d{4}[-_.]\d\d?[-_.]\d\d?|\d{8}|\d\d?[-_.]\d\d?[-_.]\d{4}|\d{4}年\d\d?月\d\d?日"
_MOST_PATTERN_PARTS = 8
_EXAMPLES = 200


def read_names(pattern: str, photos: Iterable[str]) -> dict[str, dict[str, str]]:
    """What a pattern such as {plot}_{plant}_{date}_* finds in each name that fits it.

    It is matched against the end of the path, so {plot}/* takes the plot from the folder.
    """
    parts = re.split(r"(\{\w*\}|\*+)", pattern.strip().replace("\\", "/"))
    names = [part[1:-1] for part in parts[1::2] if part.startswith("{")]
    if not names or len(set(names)) < len(names) or not set(names) <= set(COLUMNS[1:]):
        text = translate("Results", "Use one or more of these, each once: {fields}")
        raise FloraError(text.format(fields=" ".join(f"{{{name}}}" for name in COLUMNS[1:])))
    if "" in parts[2:-1:2] or len(parts[1::2]) > _MOST_PATTERN_PARTS:
        raise FloraError(translate("Results", "Use at most eight parts, with a sign such as _ between them."))

    def expression(place: int, part: str) -> str:
        if place % 2 == 0:
            return re.escape(part)
        if part.startswith("*"):
            return "[^/]*"
        # A value never holds the sign that ends it, so that a name with a part too many does not fit.
        sign = parts[place + 1] or parts[place - 1]
        stop = sign if len(sign) == 1 and not sign.isalnum() and part != "{source_photo}" else ""
        return f"(?P<{part[1:-1]}>{_DATE if part == '{date}' else f'[^/{re.escape(stop)}]+'})"

    body = "".join(map(expression, range(len(parts)), parts))
    fitting = re.compile(f"(?:^|/){body}$", re.IGNORECASE)
    found = ((key, fitting.search(key.rpartition(".")[0]) or fitting.search(key)) for key in photos)
    return {key: match.groupdict() for key, match in found if match}


class ExampleName:
    """One photo's path in parts. Saying what the parts mean gives the pattern for all photos."""

    def __init__(self, photos: Sequence[str]) -> None:
        sample = [_pieces(key) for key in photos[:: len(photos) // _EXAMPLES + 1]] or [[""]]
        # The commonest shape, since the first photo may well be a stray one.
        shapes = [tuple(pieces[::2]) for pieces in sample]
        shape = max(shapes, key=shapes.count)
        self._pieces = sample[shapes.index(shape)]
        self.parts = self._pieces[1::2]

    @staticmethod
    def meanings(part: str) -> list[str]:
        return ["date"] * bool(re.fullmatch(_DATE, part)) + ["plot", "plant", "treatment", "block"]

    def pattern(self, meanings: Sequence[str]) -> str:
        """`meanings` has a column's name, or nothing, for each of the first parts."""
        pieces = list(self._pieces)
        pieces[1::2] = [f"{{{name}}}" if name else "*" for _, name in zip_longest(self.parts, meanings)]
        levels = ["*" if "{" not in level else _without_tail(level) for level in "".join(pieces).split("/")]
        first = next((place for place, level in enumerate(levels) if level != "*"), len(levels))
        return "/".join(levels[first:])


def _pieces(key: str) -> list[str]:
    """Signs and parts in turn. Where a name has _ or spaces, a hyphen belongs to its part, as in N-120."""
    signs = "/_ " if re.search("[_ ]", key) else r"/.\-"
    return re.split(rf"((?:{_DATE})(?!\d)|[^{signs}\-][^{signs}]*)", key.rpartition(".")[0])


def _without_tail(level: str) -> str:
    """One * does for all that follows the last field, unless an earlier * could then take too much."""
    head, _, tail = level.rpartition("}")
    return level if "*" in head or "*" not in tail else f"{head}}}{tail.partition('*')[0]}*"
