"""A chart as plain data. The window draws it with pyqtgraph, and reports draw it as SVG."""

import math
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

# Okabe and Ito's colours, which colour-blind readers can tell apart, and then some of Paul Tol's.
_SERIES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#882255", "#999933")
GUIDE = "#8a938d"
_SHADES = np.array([[240, 247, 236], [140, 200, 150], [16, 92, 62]])


@dataclass(frozen=True)
class Axis:
    """A number axis, or with `names` an axis of categories."""

    title: str
    low: float
    high: float
    names: Sequence[tuple[float, str]] | None = None


@dataclass(frozen=True)
class Points:
    x: np.ndarray
    y: np.ndarray
    colour: str
    size: float = 9
    opacity: float = 1
    tip: Callable[[int], str] | None = None
    target: Callable[[int], object] | None = None  # what a click on a point asks for
    hollow: bool = False


@dataclass(frozen=True)
class Line:
    x: np.ndarray
    y: np.ndarray
    colour: str
    dashed: bool = False


@dataclass(frozen=True)
class Whiskers:
    x: np.ndarray
    low: np.ndarray
    high: np.ndarray
    colour: str


@dataclass(frozen=True)
class Blocks:
    """Rectangles around (x, y): the parts of a bar, or the cells of a map."""

    x: np.ndarray
    y: np.ndarray
    width: float
    height: np.ndarray
    colours: Sequence[str]
    texts: Sequence[str] | None = None
    tip: Callable[[int], str] | None = None
    target: Callable[[int], object] | None = None


Mark = Points | Line | Whiskers | Blocks


@dataclass(frozen=True)
class Chart:
    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    legend: dict[str, str] = field(default_factory=dict)  # name: colour
    caption: str = ""


def series_colour(index: int) -> str:
    return _SERIES[index % len(_SERIES)]


def shade(share: float) -> str:
    """The colour of a map cell: from pale at 0 to dark green at 1."""
    channels = (np.interp(share, [0, 0.5, 1], channel) for channel in _SHADES.T)
    return "#" + "".join(f"{round(channel):02x}" for channel in channels)


def faded(colour: str) -> str:
    """Nearly grey, for what is not yet a result."""
    return "#" + "".join(f"{(channel + 2 * 200) // 3:02x}" for channel in bytes.fromhex(colour[1:]))


def ink_on(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return "#111111" if 0.3 * red + 0.59 * green + 0.11 * blue > 135 else "#ffffff"


def named_axis(title: str, names: Sequence[str]) -> Axis:
    return Axis(title, -0.5, len(names) - 0.5, list(enumerate(names)))


def number_axis(title: str, *values: np.ndarray) -> Axis:
    """An axis that spans zero and every finite value, with a margin."""
    known = np.concatenate([[0.0], *(np.ravel(part) for part in values)])
    known = known[np.isfinite(known)]
    margin = (np.ptp(known) or 1) * 0.04
    return Axis(title, known.min() - (margin if known.min() else margin / 2), known.max() + margin)


def text_width(text: str, font_size: float) -> float:
    """The estimated width of a text, since SVG is written without a font to measure with."""
    return font_size * sum(1 if unicodedata.east_asian_width(letter) in "WF" else 0.58 for letter in text)


def ticks(axis: Axis, low: float, high: float, room: Callable[[str], float]) -> list[tuple[float, str]]:
    """The labels that fit between low and high. `room` is the share of the axis that a label takes."""
    if axis.names is None:
        rough = (high - low) * max(room("00000") * 1.6, 0.11)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
        decimals = max(0, -math.floor(math.log10(step)))
        steps = range(math.ceil(low / step), math.floor(high / step) + 1)
        return [(number * step, f"{number * step:,.{decimals}f}") for number in steps]
    shown = [(value, name) for value, name in axis.names if low <= value <= high]
    gap = room(max((name for _, name in shown), key=len, default="")) * (high - low)
    kept: list[tuple[float, str]] = []
    for value, name in shown:
        if not kept or abs(value - kept[-1][0]) >= gap:
            kept.append((value, name))
    return kept
