"""The trial layout: which plot, plant and date each photo belongs to."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from floragui.core.errors import FloraError, Problem
from floragui.core.text import listed
from floragui.formats.tables.dates import UnclearDates, iso_dates
from floragui.formats.tables.layout_sheet import Sheet, plain_heading, read_sheet
from floragui.project.discovery.photo_names import find_photos
from floragui.project.project import Project
from floragui.project.trial.layout_files import layout_path, unused_workbook, with_workbook_corrections
from floragui.project.trial.renamed_photos import with_present_names

_SPLITS = {"training": "train", "valid": "val", "validation": "val", "testing": "test"}
_NO_VALUE = ("", "na", "n/a", "nan", "-", "—")
# What R, pandas and Excel write into a cell that has no value.
_EMPTY_CELLS = ("NA", "<NA>", "NaN", "nan", "N/A", "n/a", "#N/A")
# A Chinese keyboard types wide letters and digits, which look like the narrow ones.
_TIDY = {code: code - 0xFEE0 for code in range(0xFF10, 0xFF5B) if chr(code).isalnum()} | dict.fromkeys(
    [*range(9), *range(14, 28), 0x200B, 0xFEFF]
)


class Row(NamedTuple):
    """Blank text means not given. A row that cannot be trusted has no plot, and so enters no mean."""

    plot: str = ""
    plant: str = ""
    treatment: str = ""
    block: str = ""
    date: str = ""
    area_m2: float | None = None
    source_photo: str = ""  # the photo's own key, unless it is a tile
    split: str = ""
    row: str = ""
    column: str = ""


@dataclass
class Layout:
    rows: dict[str, Row] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    unclear_dates: UnclearDates | None = None
    unknown_area: set[str] = field(default_factory=set)  # given, but unreadable: no default stands in
    is_refused: bool = False  # The file cannot be read at all.


def split_of(key: str, layout: Layout) -> str:
    """The layout's word for it, or else that of a folder such as train/ or valid/."""
    folders = map(split_named, key.split("/")[:-1])
    from_folder = next((name for name in folders if name in _SPLITS.values()), "")
    return (key in layout.rows and layout.rows[key].split) or from_folder


def split_named(text: str) -> str:
    name = _spelling(_name(text))
    return _SPLITS.get(name, name)


def read_layout(project: Project, date_order: str | None = None) -> Layout:
    path = layout_path(project)
    if path is None:
        return Layout()
    try:
        sheet, renamed = with_present_names(project, with_workbook_corrections(project, read_sheet(path)))
    except (FloraError, OSError) as error:
        return Layout(problems=[Problem(path.name, str(error))], is_refused=True)
    layout = layout_from_sheet(sheet, project.photos, path.name, date_order)
    layout.problems += unused_workbook(project)
    layout.problems += [Problem(path.name, renamed)] if renamed else []
    return layout


def layout_from_sheet(
    sheet: Sheet, photos: Sequence[str], file: str, date_order: str | None = None
) -> Layout:
    return _Reader(sheet, file).read(photos, date_order)


@lru_cache(maxsize=4096)
def _name(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).translate(_TIDY).split())


def _spelling(name: str) -> str:
    return name.casefold().rstrip(".")


@lru_cache(maxsize=4096)
def _area(text: str) -> float | None:
    text = re.sub(r"\s*m\^?2$", "", unicodedata.normalize("NFKC", text).casefold())
    if text in _NO_VALUE:
        return None
    area = float(text.replace(",", "."))
    if not 1e-9 < area < math.inf:
        raise ValueError
    return area


class _Reader:
    def __init__(self, sheet: Sheet, file: str) -> None:
        self._sheet, self._file, self._layout = sheet, file, Layout()

    def read(self, photos: Sequence[str], date_order: str | None) -> Layout:
        layout = self._layout
        self._check_columns()
        numbers = self._rows_by_photo(photos)
        dates = self._dates([number for rows in numbers.values() for number in rows], date_order)
        for key in photos:
            if key not in numbers:
                layout.problems.append(Problem(key, f"No row in {self._file}, so it belongs to no plot."))
                continue
            first, *repeats = [self._row(key, number, dates) for number in numbers[key]]
            if repeats:
                rows = f"Rows {', '.join(map(str, numbers[key]))} all name {key}"
                if any(row != first for row in repeats):
                    self._report(f"{rows}, and disagree, so it is left out. Keep one of them.")
                    first = first._replace(plot="")
                else:
                    self._report(f"{rows}. It is counted once.")
                if any(row.area_m2 != first.area_m2 for row in repeats):
                    layout.unknown_area.add(key)
            layout.rows[key] = first
        self._check_plots()
        self._check_gaps()
        return layout

    def _report(self, message: str) -> None:
        self._layout.problems.append(Problem(self._file, message))

    def _check_columns(self) -> None:
        columns = self._sheet.columns
        if "plot" not in columns:
            self._report("There is no “plot” column, so there are no figures per plot.")
        for name in columns:
            if "area_m2" not in columns and re.fullmatch(r"(area|面积)(\w\w2)?", plain_heading(name)):
                self._report(f"The column “{name}” is not used. Give areas in m², headed “area_m2”.")

    def _rows_by_photo(self, photos: Sequence[str]) -> dict[str, list[int]]:
        fits = find_photos((row.get("photo", "") for row in self._sheet.rows.values()), photos)
        numbers = defaultdict(list)
        for number, row in self._sheet.rows.items():
            name = row.get("photo", "")
            if len(keys := fits[name]) == 1:
                numbers[keys[0]].append(number)
            elif keys:
                self._report(f"Row {number}: {name} fits both {keys[0]} and {keys[1]}. Give its whole path.")
            elif "plot" in row or re.search(r"\.[a-zA-Z]{3,4}$", name):  # else a total, units or a note
                self._report(
                    f"Row {number}: " + (f"there is no photo {name}." if name else "no photo is named.")
                )
        return numbers

    def _dates(self, numbers: list[int], order: str | None) -> dict[str, str]:
        texts = [self._sheet.rows[number].get("date", "") for number in numbers]
        try:
            return iso_dates(texts, order)
        except UnclearDates as unclear:
            self._layout.unclear_dates = unclear
            self._report(f"Row {numbers[texts.index(unclear.example)]}: {unclear}")
            return {}

    def _row(self, key: str, number: int, dates: dict[str, str]) -> Row:
        cells = {name: text for name, text in self._sheet.rows[number].items() if text not in _EMPTY_CELLS}
        fault, area = "", None
        plot, date = _name(cells.get("plot", "")), cells.get("date", "")
        try:
            area = _area(cells.get("area_m2", ""))
        except ValueError:
            fault = f"the area “{cells['area_m2']}” is not a number above 0"
        if number in self._sheet.overfull:
            fault, area = "there are more cells than headings (put quotes around a decimal comma)", None
        if fault:
            self._layout.unknown_area.add(key)
        elif self._layout.unclear_dates:
            plot = ""
        elif date not in dates and date.casefold() not in _NO_VALUE:
            fault = f"“{date}” is not a date (write it as YYYY-MM-DD)"
        elif plot in ("", "-", "—") and "plot" in self._sheet.columns:
            fault = "the plot is blank"
        if fault:
            self._report(f"Row {number}: {fault}, so {key} is left out of the plots.")
        return Row(
            "" if fault else plot,
            _name(cells.get("plant", "")),
            _name(cells.get("treatment", "")),
            _name(cells.get("block", "")),
            dates.get(date, ""),
            area,
            cells.get("source_photo", key),
            split_named(cells.get("split", "")),
            _name(cells.get("row", "")),
            _name(cells.get("column", "")),
        )

    def _check_plots(self) -> None:
        rows, plots = self._layout.rows, defaultdict(list)
        for key, row in rows.items():
            if row.plot:
                plots[row.plot].append(key)
        usage = Counter(name for row in rows.values() for name in (row.treatment, row.block))
        dated = any(row.date for row in rows.values())
        for plot, keys in plots.items():
            treatment = self._one_value(plot, "treatment", [rows[key].treatment for key in keys], usage)
            block = self._one_value(plot, "block", [rows[key].block for key in keys], usage)
            dates_with_plants = {rows[key].date for key in keys if rows[key].plant}
            for key in keys:
                row = rows[key]
                lacks = "date" if dated and not row.date else ""
                lacks = "plant" if row.date in dates_with_plants and not row.plant else lacks
                if lacks:
                    self._report(
                        f"{key} has no {lacks} while other photos do, so it is left out of the plots."
                    )
                if treatment is None or block is None or lacks:
                    rows[key] = row._replace(plot="")
                elif (row.treatment, row.block) != (treatment, block):
                    rows[key] = row._replace(treatment=treatment, block=block)
        for column in ("plot", "treatment", "block"):
            seen: dict[str, str] = {}
            for name in dict.fromkeys(getattr(row, column) for row in rows.values()):
                if (other := seen.setdefault(_spelling(name), name)) != name:
                    self._report(f"“{other}” and “{name}” count as two {column}s. If one, spell them alike.")

    def _check_gaps(self) -> None:
        plots = {row.plot: row for row in self._layout.rows.values() if row.plot}
        treated = [row for row in plots.values() if row.treatment]
        if treated and (lacking := [plot for plot, row in plots.items() if not row.treatment]):
            self._report(f"Plots with no treatment, which are compared with none: {listed(lacking)}.")
        if 0 < len(lacking := [row.plot for row in treated if not row.block]) < len(treated):
            self._report(f"Treatments cannot be compared while these plots have no block: {listed(lacking)}.")

    def _one_value(self, plot: str, column: str, values: list[str], usage: Counter[str]) -> str | None:
        """The plot's treatment or block, which need only be written once. None if its rows disagree."""
        given = dict.fromkeys(filter(None, values))
        if len(set(map(_spelling, given))) > 1:
            self._report(
                f"Plot {plot} is left out, as it has more than one {column}: {', '.join(given)}. "
                "Correct that, or give each plot a name of its own."
            )
            return None
        return max(given, key=usage.__getitem__, default="")
