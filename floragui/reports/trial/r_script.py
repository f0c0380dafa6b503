"""Tidy data and a script for R, to go on with a design that is not analysed here."""

import json
from collections.abc import Iterable
from pathlib import Path
from string import Template

import numpy as np

from floragui.formats.files import write_atomically
from floragui.formats.tables.write import write_tables
from floragui.project.trial.roles import Role
from floragui.reports.table import Column, Table, stacked
from floragui.reports.titles import label_column
from floragui.reports.trial.user_columns import free_name
from floragui.workflows.results.count import Counts

_OURS = ("photo", "plot", "date", "label", "count", "area_m2", "basis")
_SCRIPT = Template("""\
# Run this in the folder that holds the data. It needs only R itself.
$refusal
# Check these against how the trial was really laid out. The columns are named in quotes.
factors <- c($factors)
blocks <- c($blocks)
whole_plot <- c($whole_plot)  # what tells a block's whole plots apart; empty unless it is a split plot
message("Taken as factors: ", toString(factors), ". Whole plots: ", toString(whole_plot), ". Is that right?")

# A count is a person's, or the model's as the reviews correct it. Tests here take those as exact.
photos <- read.csv($data, fileEncoding = "UTF-8-BOM", colClasses = "character", check.names = FALSE)
photos <- photos[photos[["basis"]] != "unchecked" & photos[["plot"]] != "", ]
area <- ifelse(photos[["area_m2"]] == "", 1, as.numeric(photos[["area_m2"]]))
units <- photos[unique(c("label", "date", "plot", factors, blocks, whole_plot))]
plots <- aggregate(data.frame(.count = as.numeric(photos[["count"]]), .area = area), units, sum)
plots[[".density"]] <- plots[[".count"]] / plots[[".area"]]

quoted <- function(names) vapply(names, function(name) deparse(as.name(name), backtick = TRUE), "")
for (part in split(plots, plots[c("label", "date")], drop = TRUE)) {
  varying <- function(names) quoted(Filter(function(name) length(unique(part[[name]])) > 1, names))
  if (!length(varying(factors))) next
  terms <- c(varying(blocks), paste(varying(factors), collapse = " * "))
  if (length(whole_plot)) {
    part[[".whole_plot"]] <- interaction(part[c(blocks, whole_plot)], drop = TRUE)
    terms <- c(terms, "Error(.whole_plot)")
  }
  cat("\\n", part[["label"]][1], part[["date"]][1], "\\n")
  print(summary(aov(reformulate(terms, ".density"), part)))
}
""")


def save_for_r(counts: Counts, path: Path) -> list[Path]:
    """Writes NAME-tidy.csv and NAME.R, for a `path` that is NAME with any extension."""
    data, script = path.with_name(f"{path.stem}-tidy.csv"), path.with_suffix(".R")
    tidy = stacked([_tidy_table(counts, label) for label in counts.classes_or_all])
    write_tables(data, {tidy.name: tidy.as_columns()})
    plan = counts.design.plan

    def having(*roles: Role | None) -> str:
        return _literals(_exported(name) for name, role in plan.roles.items() if role in roles)

    text = _SCRIPT.substitute(
        refusal=f"# No test was made: {' '.join(plan.refusal.split())}\n" if plan.refusal else "",
        factors=having(Role.FACTOR, Role.WHOLE_PLOT_FACTOR, None),
        blocks=having(Role.BLOCK),
        whole_plot=having(Role.WHOLE_PLOT_FACTOR, Role.WHOLE_PLOT),
        data=_literals([data.name]),
    )
    write_atomically(script, text.encode("utf-8", "replace"))
    return [data, script]


def _tidy_table(counts: Counts, label: str | None) -> Table:
    study, figures, photos = counts.study, counts.figures(label), len(counts.study.photos)
    columns = [
        Column("photo", "", study.photos),
        Column("plot", "", [row.plot for row in study.rows]),
        Column("date", "", [row.date for row in study.rows]),
        label_column(label, photos),
        Column("count", "", figures.completed.expected),
        Column("area_m2", "", study.areas),
        Column("basis", "", [basis.value for basis in figures.basis(np.arange(photos), photos)]),
    ]
    for name in study.layout.columns:
        if name not in ("photo", "plot", "date", "area_m2"):
            texts = [study.layout.cells.get(key, {}).get(name, "") for key in study.photos]
            if counts.design.plan.roles.get(name, Role.UNUSED) != Role.UNUSED:
                # A plot's treatment may be written in only one of its rows.
                of_plot = {row.plot: text for row, text in zip(study.rows, texts, strict=True) if text}
                texts = [
                    text or of_plot.get(row.plot, "") for row, text in zip(study.rows, texts, strict=True)
                ]
            columns.append(Column(_exported(name), "", texts))
    return Table("tidy", "", columns)


def _exported(name: str) -> str:
    return free_name(name, _OURS)


def _literals(texts: Iterable[str]) -> str:
    """R reads JSON's strings as they are meant, so no name can become code."""
    return ", ".join(json.dumps(text, ensure_ascii=False) for text in texts)
