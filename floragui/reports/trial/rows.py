"""What the tables of tests share: they are made row by row, for each date that has a comparison."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from floragui.analysis.anova.comparison import Comparison
from floragui.analysis.anova.fit import Term
from floragui.core.translation import translate
from floragui.reports.table import P_VALUE, Column
from floragui.reports.titles import label_column, layout_titles
from floragui.workflows.results.count import Counts

Record = Mapping[str, Any]


def comparisons(
    counts: Counts, label: str | None, dates: Sequence[str] | None
) -> Iterator[tuple[str, Comparison]]:
    return ((date, test) for date in dates or counts.design.dates if (test := counts.comparison(label, date)))


def column_of(records: Sequence[Record], name: str, title: str, style: str = "") -> Column:
    return Column(name, title, [record.get(name, None if style else "") for record in records], style)


def dated(records: Sequence[Record], label: str | None) -> list[Column]:
    return [column_of(records, "date", layout_titles()["date"]), label_column(label, len(records))]


def interval_columns(records: Sequence[Record], style: str) -> list[Column]:
    return [
        column_of(records, "low", translate("Results", "95% from"), style),
        column_of(records, "high", translate("Results", "to"), style),
    ]


def term_record(term: Term) -> dict[str, Any]:
    return {"term": term.name, "df": term.df, "df_error": term.df_error, "f": term.f, "p": term.p}


def term_columns(records: Sequence[Record]) -> list[Column]:
    return [
        column_of(records, "df", translate("Results", "df"), ".4g"),
        column_of(records, "df_error", translate("Results", "Error df"), ".4g"),
        column_of(records, "f", "F", ".2f"),
        column_of(records, "p", "p", P_VALUE),
    ]
