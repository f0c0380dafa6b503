"""Reads CSV and Excel files as grids of text."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from floragui.core.errors import FloraError
from floragui.formats.files import decode_text

Grid = dict[int, list[str]]  # by row number, as a spreadsheet shows it

MAX_SHEET_BYTES = 100_000_000
_MAX_COLUMNS = 200
_PROTECTED_FORMULA = re.compile(r"^'(?=[=+\-@])")


def candidate_grids(path: Path) -> Iterator[Grid]:
    """Each way to see the file: one grid per worksheet, or per separator. The caller knows its header."""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise FloraError("This kind of spreadsheet cannot be read. Save it as .xlsx or as CSV UTF-8.")
    _refuse_if_huge(path.stat().st_size)
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        yield from _worksheets(path)
        return
    text = decode_text(path.read_bytes())
    for separator in ",;\t":
        rows = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        try:
            yield {
                number: [_PROTECTED_FORMULA.sub("", cell) if "'" in cell else cell for cell in row]
                for number, row in enumerate(rows, 1)
            }
        except csv.Error as error:
            raise FloraError(f"Line {rows.line_num} cannot be read ({error}). Check its quotes.") from None


def _refuse_if_huge(size: int) -> None:
    if size > MAX_SHEET_BYTES:
        raise FloraError(f"This sheet holds more than the limit of {MAX_SHEET_BYTES // 1_000_000} MB.")


def _worksheets(path: Path) -> list[Grid]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            _refuse_if_huge(sum(member.file_size for member in archive.infolist()))
        # Its warnings are about styles and extensions, which are not read.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), data_only=True, keep_links=False)
        return [_grid(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except FloraError:
        raise
    except Exception as error:  # openpyxl lets whatever its parsers raise come through
        raise FloraError("This is not a readable Excel workbook. Save it again as .xlsx.") from error


def _grid(sheet: Any) -> Grid:
    # iter_rows would create every cell up to the last formatted one, which can be a million rows down.
    cells = {place: _as_text(cell) for place, cell in sheet._cells.items() if cell.value is not None}
    for merged in sheet.merged_cells.ranges:
        if top := cells.get((merged.min_row, merged.min_col)):
            cells.update({(row, merged.min_col): top for row in range(merged.min_row, merged.max_row + 1)})
    width = min(max((column for _, column in cells), default=0), _MAX_COLUMNS)
    rows = sorted({row for row, _ in cells})
    return {row: [cells.get((row, column), "") for column in range(1, width + 1)] for row in rows}


def _as_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    if isinstance(value, int | float) and not isinstance(value, bool) and value % 1 == 0:
        # The number 7 in the format 000 is plot 007 to whoever looks at the sheet.
        padded = set(cell.number_format) == {"0"}
        return str(int(value)).zfill(len(cell.number_format) if padded else 0)
    return str(value)
