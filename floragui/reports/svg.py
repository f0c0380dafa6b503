"""Draws a chart as SVG for print: dark on white, with text as text."""

import html
import re

import numpy as np

from floragui.reports.chart import Blocks, Chart, Line, Mark, Points, Whiskers, ink_on, text_width, ticks

_FONT = 12
_INK, _GRID = "#222222", "#e6e6e6"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def chart_as_svg(chart: Chart, width: int = 720, height: int = 400) -> str:
    return _Drawing(chart, width, height).svg()


def _text(x: float, y: float, text: str, anchor: str = "middle", turn: int = 0, fill: str = _INK) -> str:
    turned = f' transform="rotate({turn} {x:.1f} {y:.1f})"' if turn else ""
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{fill}"{turned}>{html.escape(_NOT_IN_XML.sub("", text))}</text>'


def _stroke(path: str, colour: str, width: float = 1, dashed: bool = False) -> str:
    dashes = ' stroke-dasharray="5 4"' if dashed else ""
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"{dashes}/>'


class _Drawing:
    def __init__(self, chart: Chart, width: int, height: int) -> None:
        self._chart, self._width, self._height = chart, width, height
        self._legend, self._top = self._lay_out_legend()
        x, y = chart.x, chart.y
        names = [name for _, name in x.names or ()]
        widest = max((text_width(name, _FONT) for name in names), default=0)
        self._upright = len(names) * (widest + 8) > width - 90
        self._bottom = height - 30 - (min(widest, height / 3) + 4 if self._upright else 16)
        self._y_ticks = ticks(y, y.low, y.high, lambda _: 1.6 * _FONT / (self._bottom - self._top))
        self._left = 34 + min(max((text_width(n, _FONT) for _, n in self._y_ticks), default=0), width / 3)
        self._right = width - 14

    def svg(self) -> str:
        width, height = self._width, self._height
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img" '
            f'viewBox="0 0 {width} {height}" font-family="Arial, Helvetica, sans-serif" font-size="{_FONT}">',
            f"<title>{html.escape(_NOT_IN_XML.sub('', self._chart.title))}</title>",
            f'<rect width="{width}" height="{height}" fill="#ffffff"/>',
            *self._axes(),
            *(part for mark in self._chart.marks for part in self._mark(mark)),
            *self._legend,
            "</svg>",
        ]
        return "\n".join(parts)

    def _x(self, values: np.ndarray | float) -> np.ndarray:
        return np.asarray(
            np.interp(values, [self._chart.x.low, self._chart.x.high], [self._left, self._right])
        )

    def _y(self, values: np.ndarray | float) -> np.ndarray:
        return np.asarray(
            np.interp(values, [self._chart.y.low, self._chart.y.high], [self._bottom, self._top])
        )

    def _lay_out_legend(self) -> tuple[list[str], float]:
        parts, x, y = [], 64.0, 16.0
        for name, colour in self._chart.legend.items():
            needed = text_width(name, _FONT) + 32
            if x > 64 and x + needed > self._width:
                x, y = 64, y + 18
            parts.append(f'<rect x="{x:.1f}" y="{y - 9}" width="10" height="10" rx="2" fill="{colour}"/>')
            parts.append(_text(x + 15, y, name, "start"))
            x += needed
        return parts, y + 14 if parts else 12

    def _axes(self) -> list[str]:
        x, y, left, right, bottom = self._chart.x, self._chart.y, self._left, self._right, self._bottom
        parts = []
        for value, name in self._y_ticks:
            if y.names is None:
                parts.append(_stroke(f"M{left:.1f} {self._y(value):.1f}H{right}", _GRID))
            parts.append(_text(left - 7, float(self._y(value)) + 4, name, "end"))

        def room(name: str) -> float:
            return (_FONT + 1 if self._upright else text_width(name, _FONT) + 6) / (right - left)

        for value, name in ticks(x, x.low, x.high, room):
            at = float(self._x(value))
            parts.append(_stroke(f"M{at:.1f} {bottom:.1f}v4", _INK))
            upright = _text(at + 4, bottom + 8, name, "end", -90)
            parts.append(upright if self._upright else _text(at, bottom + 18, name))
        return [
            *parts,
            _stroke(f"M{left:.1f} {self._top}V{bottom:.1f}H{right}", _INK),
            _text((left + right) / 2, self._height - 8, x.title),
            _text(16, (self._top + bottom) / 2, y.title, turn=-90),
        ]

    def _mark(self, mark: Mark) -> list[str]:
        if isinstance(mark, Blocks):
            return self._blocks(mark)
        if isinstance(mark, Whiskers):
            ends = self._finite(self._x(mark.x), self._y(mark.low), self._y(mark.high))
            path = "".join(f"M{x - 3:.1f} {a}h6M{x} {a}V{b}M{x - 3:.1f} {b}h6" for x, a, b in ends)
            return [_stroke(path, mark.colour, 1.3)] if path else []
        places = self._finite(self._x(mark.x), self._y(mark.y))
        if isinstance(mark, Line):
            path = "M" + "L".join(f"{x} {y}" for x, y in places)
            return [_stroke(path, mark.colour, 1 if mark.dashed else 1.8, mark.dashed)] if places else []
        assert isinstance(mark, Points)
        circles = (f'<circle cx="{x}" cy="{y}" r="{mark.size / 2.2:.1f}"/>' for x, y in dict.fromkeys(places))
        part, rest = ("stroke", ' fill="none" stroke-width="1.5"') if mark.hollow else ("fill", "")
        return [f'<g {part}="{mark.colour}" {part}-opacity="{mark.opacity}"{rest}>', *circles, "</g>"]

    def _blocks(self, mark: Blocks) -> list[str]:
        parts = []
        left, right = self._x(mark.x - mark.width / 2), self._x(mark.x + mark.width / 2)
        top, bottom = self._y(mark.y + mark.height / 2), self._y(mark.y - mark.height / 2)
        for index, (x, y, w, h) in enumerate(zip(left, top, right - left, bottom - top, strict=True)):
            colour = mark.colours[index]
            parts.append(f'<rect x="{x:.1f}" y="{y:.1f}" width="{w:.1f}" height="{h:.1f}" fill="{colour}"/>')
            lines = mark.texts[index].splitlines() if mark.texts else []
            if len(lines) * (_FONT + 2) <= h and all(text_width(line, _FONT) <= w for line in lines):
                first = y + h / 2 + 4 - (len(lines) - 1) * (_FONT + 2) / 2
                for number, line in enumerate(lines):
                    parts.append(_text(x + w / 2, first + number * (_FONT + 2), line, fill=ink_on(colour)))
        return parts

    @staticmethod
    def _finite(*columns: np.ndarray) -> list[tuple[float, ...]]:
        rows = np.column_stack(columns)
        return [tuple(row) for row in rows[np.isfinite(rows).all(axis=1)].round(1).tolist()]
