"""The analysis of variance: on each date, and over all dates."""

from collections.abc import Iterator, Sequence

import numpy as np

from floragui.analysis.anova.comparison import Comparison
from floragui.analysis.anova.scales import Scale
from floragui.core.translation import translate
from floragui.reports.table import Column, Table, style_for
from floragui.reports.titles import label_column
from floragui.reports.trial.rows import Record, column_of, comparisons, dated, term_columns, term_record
from floragui.reports.trial.wording import design_sentence, scale_words
from floragui.workflows.results.count import Counts


def anova_table(counts: Counts, label: str | None, dates: Sequence[str] | None = None) -> Table:
    records = [
        {"date": date, "scale": test.scale.value, **record}
        for date, test in comparisons(counts, label, dates)
        for record in _sources(test)
    ]
    df, *tests = term_columns(records)
    squares, errors = (np.array([r.get(name) for r in records], float) for name in ("mean_square", "sed"))
    columns = [
        *dated(records, label),
        column_of(records, "term", translate("Results", "Source")),
        df,
        Column("mean_square", translate("Results", "Mean square"), squares, style_for(squares)),
        *tests,
        Column("sed", translate("Results", "SED"), errors, ".4g"),
        column_of(records, "cv", translate("Results", "CV"), ".1%"),
        *scale_columns(records),
    ]
    caption = [
        design_sentence(counts.design.plan),
        translate("Results", "SED is the average standard error of a difference between two means."),
    ]
    if any(record["scale"] != Scale.PLAIN for record in records):
        caption.append(translate("Results", "It and the mean squares are on the scale of the test."))
    if any(record["df"] == 0 for record in records):
        caption.append(translate("Results", "A term with 0 df cannot be estimated from these plots."))
    return Table("anova", translate("Results", "ANOVA"), columns, caption=" ".join(filter(None, caption)))


def _sources(test: Comparison) -> Iterator[Record]:
    """In the usual order: blocks, and then each stratum's terms above its residual."""
    fit, model, plan = test.fit, test.model, test.model.plan

    def mean_square(weights: np.ndarray) -> float:
        return np.mean((weights @ fit.values[0]) ** 2) if len(weights) else np.nan

    for name, weights in model.block_weights.items():
        yield {"term": name, "df": len(weights), "mean_square": mean_square(weights)}
    families = {means.term: means for means in (test.cells, *test.factors.values())}
    residuals = [translate("Results", "Residual"), translate("Results", "Residual of whole plots")]
    for stratum in reversed(range(len(fit.mean_squares))):
        for term, (factors, weights) in zip(test.terms, fit.weights.terms.items(), strict=True):
            if stratum == (
                model.is_split and all(plan.factors[n] in plan.whole_plot_factors for n in factors)
            ):
                sed = families[term.name].sed if term.df and term.name in families else None
                yield {**term_record(term), "mean_square": mean_square(weights), "sed": sed}
        yield {
            "term": residuals[stratum],
            "df": max(round(fit.error_dfs[stratum]), 1),
            "mean_square": fit.mean_squares[stratum],
            "cv": test.cvs[stratum],
        }


def repeated_table(counts: Counts, label: str | None) -> Table:
    found, records, caption = counts.figures(label).repeated, [], ""
    if found:
        dates = [counts.design.dates[number] for number in found.dates]
        shared = {"scale": found.scale.value, "plots": found.plots, "dates": " ".join(dates)}
        records = [term_record(term) | shared for term in found.terms]
        caption = translate(
            "Results",
            "The {plots} plots that were counted on each of {dates} dates, from {first} to {last}. "
            "A term with “date” asks whether the differences change in time (Greenhouse–Geisser).",
        ).format(plots=found.plots, dates=len(dates), first=dates[0], last=dates[-1])
    columns = [
        label_column(label, len(records)),
        column_of(records, "term", translate("Results", "Source")),
        *term_columns(records),
        *scale_columns(records),
        column_of(records, "plots", "", "d"),
        column_of(records, "dates", ""),
    ]
    return Table("repeated", translate("Results", "Treatment × date"), columns, caption=caption)


def scale_columns(records: Sequence[Record]) -> list[Column]:
    words = scale_words()
    return [
        column_of(records, "scale", ""),
        Column("", translate("Results", "Tested on"), [words[record["scale"]] for record in records]),
    ]
