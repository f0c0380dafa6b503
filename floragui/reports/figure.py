"""Draws charts for print: dark on white, at the width of a journal's column, with text as text."""

import io
import re
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from floragui.core.errors import FloraError
from floragui.formats.files import write_atomically
from floragui.reports.chart import (
    GUIDE,
    Axis,
    Blocks,
    Chart,
    Line,
    Mark,
    Points,
    Texts,
    Whiskers,
    ink_on,
    shortened,
    symbol_of,
    text_width,
    ticks,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FIGURE_SUFFIXES = (".pdf", ".svg", ".png")
# What most journals give one column, and two.
_COLUMN_MM, _PAGE_MM, _HEIGHT_MM = 85, 175, 62
_POINTS_PER_MM = 72 / 25.4
_FONT_POINTS, _DOTS_PER_INCH = 8, 600
_INK = "#222222"
_MARKERS = {"●": "o", "■": "s", "▲": "^", "◆": "D", "▼": "v"}
# Each letter comes from the first of these that is installed and has it.
_FONTS = (
    *("Arial", "Liberation Sans", "DejaVu Sans"),
    *("Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS", "PingFang SC", "Hiragino Sans GB"),
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Micro Hei"),
)
_MOST_VECTOR_POINTS = 3000
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
# matplotlib's settings belong to the whole process, and a report is written beside the window's thread.
_DRAWING = threading.Lock()


def save_figure(charts: Sequence[Chart], path: Path) -> None:
    if path.suffix.lower() not in FIGURE_SUFFIXES:
        raise FloraError(f"{path.name}: the name of a figure must end in .pdf, .svg or .png.")
    write_atomically(path, *drawn(charts, [path.suffix.lower()]))


def drawn(charts: Sequence[Chart], suffixes: Sequence[str]) -> list[bytes]:
    """One figure with a panel for each chart, as a file of each of these kinds."""
    # No date and no program's name, so that the same figure is the same file.
    unsigned = {".svg": dict.fromkeys(("Date", "Creator", "Type", "Format")), ".pdf": {"CreationDate": None}}
    files = [io.BytesIO() for _ in suffixes]
    with _print_style():
        figure = _figure(charts)
        for file, suffix in zip(files, suffixes, strict=True):
            figure.savefig(file, format=suffix[1:], dpi=_DOTS_PER_INCH, metadata=unsigned.get(suffix))
    return [file.getvalue() for file in files]


def is_wide(chart: Chart) -> bool:
    """Whether it needs two columns."""
    return chart.wide or len(chart.x.names or ()) > 9 or len(chart.legend) > 6


@contextmanager
def _print_style() -> Iterator[None]:
    from matplotlib import font_manager, style

    installed = set(font_manager.get_font_names())
    settings = {
        "font.family": [*(name for name in _FONTS if name in installed), "sans-serif"],
        "font.size": _FONT_POINTS,
        "text.parse_math": False,  # A name with two dollar signs is no formula.
        "svg.fonttype": "none",
        "svg.hashsalt": "floragui",
        "pdf.fonttype": 42,  # Journals refuse Type 3.
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "legend.frameon": False,
        "legend.handletextpad": 0.1,
        "legend.handlelength": 1.4,
        "legend.columnspacing": 0.9,
        "legend.borderpad": 0,
        **dict.fromkeys(("axes.linewidth", "xtick.major.width", "ytick.major.width"), 0.6),
    }
    with _DRAWING, style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def _figure(charts: Sequence[Chart]) -> "Figure":
    from matplotlib.figure import Figure

    columns = 1 if any(map(is_wide, charts)) else min(len(charts), 2)
    width = _PAGE_MM if columns > 1 or any(map(is_wide, charts)) else _COLUMN_MM
    rows, room = -(-len(charts) // columns), (width / columns - 16) * _POINTS_PER_MM
    height = max(_height_mm(chart, room) for chart in charts) + (
        10 if columns == 1 < width / _COLUMN_MM else 0
    )
    figure = Figure((width / 25.4, rows * height / 25.4), layout="constrained")
    for number, chart in enumerate(charts):
        axes = figure.add_subplot(rows, columns, number + 1)
        _draw(axes, chart, room)
        if len(charts) > 1:
            axes.annotate(
                f"({chr(ord('a') + number % 26)})", (0, 1), (-34, 5), "axes fraction", "offset points"
            )
    return figure


def _height_mm(chart: Chart, room: float) -> float:
    """Names and the legend add to the height, so that they never squeeze the data."""
    slanted = 0.7 * _widest([name for _, name in chart.x.names or ()]) if _is_crowded(chart.x, room) else 0
    legend = -(-len(chart.legend) // _legend_columns(chart, room)) * 1.5 * _FONT_POINTS
    rows = len(chart.y.names or ()) * 2.5 * _FONT_POINTS / _POINTS_PER_MM
    return max(_HEIGHT_MM, min(rows, 180)) + (slanted + legend) / _POINTS_PER_MM


def _widest(names: Sequence[str]) -> float:
    return max((text_width(shortened(name), _FONT_POINTS) for name in names), default=0)


def _is_crowded(axis: Axis, room: float) -> bool:
    return len(axis.names or ()) * (_widest([name for _, name in axis.names or ()]) + 4) > room


def _legend_columns(chart: Chart, room: float) -> int:
    return max(int(room // (_widest(list(chart.legend)) + 22)), 1)


def _draw(axes: "Axes", chart: Chart, room: float) -> None:
    from matplotlib.lines import Line2D

    x, y, slanted = chart.x, chart.y, _is_crowded(chart.x, room)
    tall = (_height_mm(chart, room) - 16) * _POINTS_PER_MM
    for mark in chart.marks:
        _mark(axes, mark, (room / (x.high - x.low), tall / (y.high - y.low)))
    across = ticks(
        x, x.low, x.high, lambda name: (9 if slanted else text_width(name, _FONT_POINTS) + 3) / room
    )
    slant = {"rotation": 45, "ha": "right", "va": "center", "rotation_mode": "anchor"} if slanted else {}
    axes.set_xticks([at for at, _ in across], [_printable(name) for _, name in across], **slant)  # type: ignore[arg-type]
    upwards = ticks(y, y.low, y.high, lambda _: 1.3 * _FONT_POINTS / tall)
    axes.set_yticks([at for at, _ in upwards], [_printable(name) for _, name in upwards])
    axes.set(
        xlim=(x.low, x.high), ylim=(y.low, y.high), xlabel=_printable(x.title), ylabel=_printable(y.title)
    )
    if y.names is None:
        axes.grid(axis="y", color="#e8e8e8", linewidth=0.5)
    if chart.legend:
        keys = [
            Line2D([], [], color=c, marker=_MARKERS[symbol_of(c)], ls="", ms=4) for c in chart.legend.values()
        ]
        names = [_printable(shortened(name)) for name in chart.legend]
        # Named afterwards, since matplotlib drops an entry whose name begins with an underscore.
        columns = _legend_columns(chart, room)
        legend = axes.legend(keys, [" "] * len(keys), loc="lower left", bbox_to_anchor=(0, 1), ncols=columns)
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set_text(name)


def _mark(axes: "Axes", mark: Mark, points_per_unit: tuple[float, float]) -> None:
    if isinstance(mark, Blocks):
        _blocks(axes, mark, points_per_unit)
    elif isinstance(mark, Whiskers):
        known = np.isfinite(mark.low + mark.high)
        axes.vlines(mark.x[known], mark.low[known], mark.high[known], mark.colour, linewidth=0.9)
    elif isinstance(mark, Texts):
        for x, y, text in zip(mark.x, mark.y, mark.texts, strict=True):
            if text and np.isfinite(y):
                axes.annotate(_printable(text), (x, y), (0, 3), textcoords="offset points", ha="center")
    elif isinstance(mark, Line):
        known = np.isfinite(mark.y)
        style, width = ("--", 0.7) if mark.dashed else ("-", 1.1)
        axes.plot(mark.x[known], mark.y[known], style, color=mark.colour, linewidth=width)
    else:
        assert isinstance(mark, Points)
        axes.plot(
            mark.x,
            mark.y,
            _MARKERS[symbol_of(mark.colour)],
            color=mark.colour,
            markersize=mark.size * 0.48,
            markerfacecolor="none" if mark.hollow else mark.colour,
            markeredgewidth=0.8 if mark.hollow else 0,
            alpha=mark.opacity,
            rasterized=len(mark.x) > _MOST_VECTOR_POINTS,
        )


def _blocks(axes: "Axes", mark: Blocks, points_per_unit: tuple[float, float]) -> None:
    from matplotlib.collections import PolyCollection

    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
    sizes = np.column_stack([np.full(len(mark.x), mark.width), mark.height])
    outlines = np.column_stack([mark.x, mark.y])[:, None] + corners * sizes[:, None]
    faces = [colour or "none" for colour in mark.colours]
    edges = ["none" if colour else GUIDE for colour in mark.colours]
    axes.add_collection(PolyCollection(list(outlines), facecolors=faces, edgecolors=edges, linewidths=0.3))
    for index, text in enumerate(mark.texts or ()):
        width, height = sizes[index] * points_per_unit
        if _widest(text.splitlines()) <= width and len(text.splitlines()) * _FONT_POINTS * 1.2 <= height:
            ink = ink_on(mark.colours[index]) if mark.colours[index] else _INK
            axes.text(mark.x[index], mark.y[index], _printable(text), color=ink, ha="center", va="center")


def _printable(text: str) -> str:
    return _NOT_IN_XML.sub("", text)
