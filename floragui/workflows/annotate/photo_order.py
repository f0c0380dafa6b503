"""Filtering and sorting the photo list."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from floragui.core.errors import FloraError
from floragui.core.progress import Progress
from floragui.core.text import natural_order
from floragui.formats.photos.decode import photo_date
from floragui.project.editing.overview import Status, Summary, all_summaries
from floragui.project.project import Project
from floragui.project.runs.predictions import Predictions
from floragui.project.trial.layout import Row, read_layout


@dataclass(frozen=True)
class Query:
    text: str = ""
    statuses: tuple[Status, ...] = ()
    plot: str = ""
    date: str = ""
    class_name: str = ""
    least: int = 0
    most: int | None = None
    least_doubt: int = 0
    sort: str = "name"
    descending: bool = False

    @property
    def needs_summaries(self) -> bool:
        by_count = self.class_name or self.least or self.most is not None or self.least_doubt
        return bool(self.statuses or by_count) or self.sort in ("status", "class", "count", "doubt")


def ordered_photos(
    project: Project, predictions: Predictions | None, query: Query, progress: Progress
) -> list[str]:
    """Reads only what the query needs, so that a search by name is quick in any project."""
    keys = [key for key in project.photos if query.text.casefold() in key.casefold()]
    needs_layout = query.plot or query.date or query.sort in ("plot", "date")
    rows, no_row = read_layout(project).rows if needs_layout else {}, Row()
    keys = [key for key in keys if query.plot in ("", rows.get(key, no_row).plot)]
    keys = [key for key in keys if query.date in ("", rows.get(key, no_row).date)]
    summaries = dict.fromkeys(keys, Summary(Status.PROBLEM))
    if query.needs_summaries:
        summaries |= all_summaries(project, predictions, progress)
        keys = [key for key in keys if _fits(summaries[key], query)]

    def date_of(key: str) -> str | None:
        progress.step(0, 0)
        if date := rows.get(key, no_row).date:
            return date
        with suppress(FloraError):  # The project check names unreadable photos.
            if taken := photo_date(project.photo_path(key)):
                return taken.isoformat()
        return None

    def commonest_class(key: str) -> str | None:
        counts = summaries[key].counts or {}
        return max(counts, key=counts.__getitem__, default=None)

    sort_keys: dict[str, Callable[[str], Any]] = {
        "name": lambda key: 0,
        "status": lambda key: summaries[key].status,
        "plot": lambda key: natural_order(plot) if (plot := rows.get(key, no_row).plot) else None,
        "date": date_of,
        "class": commonest_class,
        "count": lambda key: _count(summaries[key], query),
        "doubt": lambda key: -summaries[key].doubt,
    }
    values = {key: sort_keys[query.sort](key) for key in keys}
    known = sorted((key for key in keys if values[key] is not None), key=values.__getitem__)
    # Unknown is not lowest or highest: those photos come last either way.
    return (known[::-1] if query.descending else known) + [key for key in keys if values[key] is None]


def _count(summary: Summary, query: Query) -> int | None:
    if summary.counts is None:
        return None
    return summary.counts.get(query.class_name, 0) if query.class_name else sum(summary.counts.values())


def _fits(summary: Summary, query: Query) -> bool:
    if (query.statuses and summary.status not in query.statuses) or summary.doubt < query.least_doubt:
        return False
    least = max(query.least, 1) if query.class_name and query.most != 0 else query.least
    if (count := _count(summary, query)) is None:
        return least == 0 and query.most is None
    return count >= least and (query.most is None or count <= query.most)
