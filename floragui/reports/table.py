"""A table of results, described once for the window, the terminal, the report and the spreadsheet."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from floragui.formats.tables.write import Cell

if TYPE_CHECKING:
    import pandas

P_VALUE = ".4f"
_ROWS_IN_REPR = 10


class Lazy:
    """A column whose costly values are computed only for the rows that are read."""

    def __init__(self, length: int, value_at: Callable[[int], Cell]) -> None:
        self._length, self._value_at = length, value_at

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, row: int) -> Cell:
        return self._value_at(row)

    def __iter__(self) -> Iterator[Cell]:
        return map(self._value_at, range(self._length))


@dataclass(frozen=True)
class Column:
    name: str  # in files, where it must suit R; empty for a column that only people see
    title: str  # for people; empty for a column that only files have
    values: Sequence[Any] | np.ndarray | Lazy
    style: str = ""  # a format, for what is set flush right; empty for names

    def text(self, row: int) -> str:
        return as_text(self.values[row], self.style)

    def of_rows(self, rows: list[int]) -> "Column":
        return replace(self, values=[self.cell(row) for row in rows])

    def cell(self, row: int) -> Cell:
        value = self.values[row]
        return value.item() if isinstance(value, np.generic) else value

    @property
    def cells(self) -> list[Cell]:
        values = self.values.tolist() if isinstance(self.values, np.ndarray) else self.values
        return [None if value != value else value for value in values]


@dataclass(frozen=True, repr=False)
class Table:
    """Columns of equal length. `as_records` and `to_pandas` give those that a saved file has."""

    name: str
    title: str
    columns: Sequence[Column]
    photo_at: Callable[[int], str | None] | None = None
    caption: str = ""

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    @property
    def shown(self) -> list[Column]:
        """The columns for people, without those of text that is blank throughout."""
        return [
            c for c in self.columns if c.title and (c.style or isinstance(c.values, Lazy) or any(c.values))
        ]

    def of_date(self, date: str) -> "Table":
        """Its rows of that date, without the column that says so."""
        dates = next(column.values for column in self.columns if column.name == "date")
        rows = [row for row, own in enumerate(dates) if own == date]
        columns = [column.of_rows(rows) for column in self.columns if column.name != "date"]
        return replace(self, columns=columns, photo_at=None)

    def as_columns(self) -> dict[str, list[Cell]]:
        return {column.name: column.cells for column in self.columns if column.name}

    def as_records(self) -> list[dict[str, Cell]]:
        columns = self.as_columns()
        rows = zip(*columns.values(), strict=True)
        return [{k: None if v == "" else v for k, v in zip(columns, row, strict=True)} for row in rows]

    def to_pandas(self) -> "pandas.DataFrame":
        import pandas

        frame = pandas.DataFrame(self.as_records(), columns=list(self.as_columns()))
        # A column of figures that are all missing would otherwise hold objects.
        empty = [c.name for c in self.columns if c.name and c.style and frame[c.name].isna().all()]
        return frame.astype(dict.fromkeys(empty, float))

    def as_text(self) -> str:
        """The columns for people, lined up for a terminal."""
        return "\n".join(filter(None, [*_aligned_lines(self.shown, len(self)), self.caption]))

    def __repr__(self) -> str:
        named = [replace(column, title=column.name) for column in self.columns if column.name]
        lines = _aligned_lines(named, min(len(self), _ROWS_IN_REPR))
        return "\n".join([*lines, f"[{self.name}: {len(self):,} rows]"])


def _aligned_lines(columns: Sequence[Column], rows: int) -> list[str]:
    from rich.cells import cell_len

    padded_columns = []
    for column in columns:
        cells = [column.title, *map(column.text, range(rows))]
        printable = {cell: cell if cell.isprintable() else ascii(cell)[1:-1] for cell in set(cells)}
        widths = {cell: len(text) if text.isascii() else cell_len(text) for cell, text in printable.items()}
        widest, padded = max(widths.values()), {}
        for cell, text in printable.items():
            gap = " " * (widest - widths[cell])
            padded[cell] = gap + text if column.style else text + gap
        padded_columns.append([padded[cell] for cell in cells])
    return ["  ".join(cells).rstrip() for cells in zip(*padded_columns, strict=True)]


def stacked(tables: Sequence[Table]) -> Table:
    """Tables with the same columns, one below the other, for a file."""
    columns = [
        replace(same[0], values=list(chain.from_iterable(column.cells for column in same)))
        for same in zip(*(table.columns for table in tables), strict=True)
        if same[0].name
    ]
    return replace(tables[0], columns=columns, photo_at=None)


def as_text(value: Any, style: str) -> str:
    if value is None or value != value:
        return "–" if style else ""
    return "< 0.0001" if style == P_VALUE and value < 0.0001 else format(value, style)


def span(values: np.ndarray, style: str) -> str:
    """The range as text, such as "3–5", or "3" if all values are equal."""
    return "–".join(dict.fromkeys(format(value, style) for value in (values.min(), values.max())))


def replicates_span(n: np.ndarray) -> str:
    return span(n[n > 0], "d") if n.any() else "0"


def style_for(values: np.ndarray) -> str:
    """A number format with as many decimals as values of this size need."""
    largest = np.nanmax(np.abs(values), initial=0)
    return ",.1f" if largest >= 10 or not largest else ".2f" if largest >= 1 else ".3f"
