"""A chart as plain data. The window draws it with pyqtgraph, and `figure` for print."""

import datetime
import math
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

# Okabe and Ito's colours, which colour-blind readers can tell apart, and then some of Paul Tol's.
_SERIES = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"),
    *("#882255", "#999933", "#6f5bd6", "#44aa99", "#a0622d", "#ee6677"),
)
MOST_SERIES = len(_SERIES)
# So that series differ in a grey print too.
_SYMBOLS = "●■▲◆▼"
GUIDE = "#8a938d"
_GREENS = np.array([[205, 232, 205], [110, 186, 130], [16, 92, 62]])
_ORANGES = np.array([[250, 215, 175], [238, 145, 70], [170, 58, 10]])
_LONGEST_NAME = 32
_MOST_DATES = 8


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
    colours: Sequence[str]  # an empty one leaves only an outline
    texts: Sequence[str] | None = None
    tip: Callable[[int], str] | None = None
    target: Callable[[int], object] | None = None


@dataclass(frozen=True)
class Texts:
    """Each stands just above its point."""

    x: np.ndarray
    y: np.ndarray
    texts: Sequence[str]


Mark = Points | Line | Whiskers | Blocks | Texts


@dataclass(frozen=True)
class Chart:
    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    legend: dict[str, str] = field(default_factory=dict)  # name: colour
    caption: str = ""
    wide: bool = False  # in print, however few its names


def series_colour(index: int) -> str:
    return _SERIES[index % len(_SERIES)]


def symbol_of(colour: str) -> str:
    return _SYMBOLS[_SERIES.index(colour) % len(_SYMBOLS) if colour in _SERIES else 0]


def shade(share: float, is_error: bool = False) -> str:
    """The colour of a cell: from pale at 0 to dark at 1, in green or for errors in orange."""
    channels = (np.interp(share, [0, 0.5, 1], channel) for channel in (_ORANGES if is_error else _GREENS).T)
    return "#" + "".join(f"{round(channel):02x}" for channel in channels)


def faded(colour: str) -> str:
    """Nearly grey, for what is not yet a result."""
    return "#" + "".join(f"{(channel + 2 * 200) // 3:02x}" for channel in bytes.fromhex(colour[1:]))


def ink_on(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return "#111111" if 0.3 * red + 0.59 * green + 0.11 * blue > 135 else "#ffffff"


def named_axis(title: str, names: Sequence[str]) -> Axis:
    return Axis(title, -0.5, len(names) - 0.5, list(enumerate(names)))


def number_axis(title: str, *values: np.ndarray, headroom: float = 0) -> Axis:
    """An axis that spans zero and every finite value, with a margin. `headroom` adds to the top one."""
    known = np.concatenate([[0.0], *(np.ravel(part) for part in values)])
    known = known[np.isfinite(known)]
    margin = (np.ptp(known) or 1) * 0.04
    return Axis(
        title,
        known.min() - (margin if known.min() else margin / 2),
        known.max() + margin + headroom * np.ptp(known),
    )


def date_axis(title: str, days: np.ndarray) -> Axis:
    """`days` are ordinals. A few are named as they are, and many by the calendar."""
    days = np.unique(np.round(days[np.isfinite(days)]).astype(int))
    margin = max(np.ptp(days) * 0.05, 0.5)
    dates = [datetime.date.fromordinal(day) for day in days.tolist()]
    if len(days) > _MOST_DATES or np.diff(days).min(initial=np.ptp(days)) < np.ptp(days) / (_MOST_DATES + 2):
        dates = _calendar(dates[0], dates[-1])
    if dates[0].year == dates[-1].year:
        title, names = f"{title} ({dates[0].year})", [date.isoformat()[5:] for date in dates]
    else:
        names = [date.isoformat() for date in dates]
    places = [float(date.toordinal()) for date in dates]
    return Axis(title, days[0] - margin, days[-1] + margin, list(zip(places, names, strict=True)))


def _calendar(first: datetime.date, last: datetime.date) -> list[datetime.date]:
    span = (last - first).days
    if span <= 14 * _MOST_DATES:
        step = next(days for days in (1, 2, 3, 7, 14) if span <= days * _MOST_DATES)
        return [first + datetime.timedelta(days) for days in range(0, span + 1, step)]
    months = range(12 * first.year + first.month, 12 * last.year + last.month)
    return [
        datetime.date(month // 12, month % 12 + 1, 1) for month in months[:: -(-len(months) // _MOST_DATES)]
    ]


def text_width(text: str, font_size: float) -> float:
    """An estimate, by which a figure's size is settled before it is drawn."""
    return font_size * sum(1 if unicodedata.east_asian_width(letter) in "WF" else 0.58 for letter in text)


def shortened(name: str) -> str:
    """Keeps both ends, since either may be what tells it from the next."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def ticks(axis: Axis, low: float, high: float, room: Callable[[str], float]) -> list[tuple[float, str]]:
    """The labels that fit between low and high. `room` is the share of the axis that a label takes."""
    if axis.names is None:
        rough = (high - low) * max(room("00000") * 1.6, 0.11)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
        decimals = max(0, -math.floor(math.log10(step)))
        steps = range(math.ceil(low / step), math.floor(high / step) + 1)
        return [(number * step, f"{number * step:,.{decimals}f}") for number in steps]
    shown = [(value, shortened(name)) for value, name in axis.names if low <= value <= high]
    gap = room(max((name for _, name in shown), key=len, default="")) * (high - low)
    kept: list[tuple[float, str]] = []
    for value, name in shown:
        if not kept or abs(value - kept[-1][0]) >= gap:
            kept.append((value, name))
    return kept
