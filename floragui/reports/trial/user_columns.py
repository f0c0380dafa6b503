"""Carries the layout's other columns into the tables that are saved."""

from collections.abc import Sequence

import numpy as np

from floragui.formats.tables.layout_sheet import plain_heading
from floragui.reports.table import Column, Table
from floragui.workflows.results.study import Study

_ALWAYS_THERE = ("photo", "plot", "plant", "date", "area_m2")


def user_columns(table: Table, study: Study, photo_row: np.ndarray) -> list[Column]:
    """Those that have one value for each of the table's rows. `photo_row` is -1 for none."""
    placed = [
        (study.layout.cells.get(key, {}), row)
        for key, row in zip(study.photos, photo_row.tolist(), strict=True)
        if row >= 0
    ]
    ours, added = {column.name: column for column in table.columns}, []
    for name in study.layout.columns:
        given = (
            set() if name in _ALWAYS_THERE else {(row, cells[name]) for cells, row in placed if name in cells}
        )
        if not given or len(by_row := dict(given)) < len(given):
            continue
        is_read = name in ("treatment", "block")
        if is_read and (
            name not in ours
            or all(plain_heading(ours[name].text(row)) == plain_heading(text) for row, text in given)
        ):
            continue
        added.append(
            Column(free_name(name, list(ours)), "", [by_row.get(row, "") for row in range(len(table))])
        )
    return added


def free_name(name: str, taken: Sequence[str]) -> str:
    return free_name(f"{name}_layout", taken) if name in taken else name
