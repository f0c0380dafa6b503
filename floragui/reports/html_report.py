"""The study as one HTML page that needs no other file, and its tables and charts as files of their own."""

import html
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from string import Template

from floragui.assets import RESOURCES
from floragui.core.errors import FloraError, problem_lines
from floragui.core.progress import SILENT, Progress
from floragui.core.translation import translate
from floragui.formats.files import write_atomically
from floragui.project.trial.layout import split_of
from floragui.reports import evaluate_charts, evaluate_tables
from floragui.reports.chart import Chart
from floragui.reports.count_charts import CountCharts
from floragui.reports.count_tables import class_title, differences_table, table_makers
from floragui.reports.evaluate_bias import bias_table
from floragui.reports.methods import methods_paragraph
from floragui.reports.review_views import audit_table, corrected_classes, reviewed_pairs, reviews_chart
from floragui.reports.svg import chart_as_svg
from floragui.reports.table import Table
from floragui.workflows.results.count import Counts
from floragui.workflows.results.evaluate import PhotoChoice, assess
from floragui.workflows.results.review_progress import unchecked_wording

# Past this a page is no longer read but searched, which a spreadsheet does better.
_MOST_ROWS = 2000
_MOST_DATES = 20
_OPEN_ROWS = 24


def check_report_path(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise FloraError(f"{path.name}: the name of a report must end in .html.")


def write_report(
    counts: Counts, path: Path, chart_folder: Path | None = None, progress: Progress = SILENT
) -> None:
    check_report_path(path)
    page = _Page(counts, progress)
    body = "\n".join(page.parts())
    template = Template((RESOURCES / "report.html").read_text(encoding="utf-8"))
    text = template.substitute(title=html.escape(counts.study.project.root.name), body=body)
    write_atomically(path, text.encode(errors="replace"))
    if chart_folder:
        for number, svg in enumerate(page.figures, 1):
            write_atomically(chart_folder / f"figure-{number:02}.svg", svg.encode())


def _tag(name: str, text: str, kind: str = "") -> str:
    return f"<{name}{f' class={kind!r}' if kind else ''}>{html.escape(text)}</{name}>"


def _folded(summary: str, parts: Iterable[str], is_open: bool) -> str:
    return f"<details{' open' if is_open else ''}>{_tag('summary', summary)}{''.join(parts)}</details>"


def _notes(notes: Sequence[str]) -> str:
    return "".join(_tag("p", note, "note") for note in notes)


def _table(table: Table) -> str:
    if not len(table):
        return ""
    columns, rows = table.shown, range(min(len(table), _MOST_ROWS))
    kinds = ["n" if column.style else "" for column in columns]
    lines = [[_tag("th", column.title, kind) for column, kind in zip(columns, kinds, strict=True)]]
    lines += [[_tag("td", c.text(row), kind) for c, kind in zip(columns, kinds, strict=True)] for row in rows]
    caption = table.caption
    if len(table) > _MOST_ROWS:
        text = translate(
            "Results", "These are the first {shown} of {rows} rows. The exported tables hold them all."
        )
        caption += " " + text.format(shown=f"{_MOST_ROWS:,}", rows=f"{len(table):,}")
    body = "\n".join(f"<tr>{''.join(cells)}</tr>" for cells in lines)
    parts = [f"<div class='wide'><table>{body}</table></div>", _tag("p", caption, "caption")]
    return _folded(table.title, parts, len(table) <= _OPEN_ROWS)


class _Page:
    def __init__(self, counts: Counts, progress: Progress) -> None:
        self._counts, self._progress = counts, progress
        self.figures: list[str] = []

    def parts(self) -> Iterator[str]:
        counts = self._counts
        yield _tag("h2", translate("Results", "Methods"))
        yield _tag("p", methods_paragraph(counts))
        yield _notes([*filter(None, [unchecked_wording(counts)]), *counts.notes])
        counts.count_quadrants(counts.study.photos[:_MOST_ROWS], self._progress)
        for done, label in enumerate(counts.classes_or_all):
            self._progress.step(done, len(counts.classes_or_all), "Writing the report")
            yield from self._class_section(label)
        yield from self._correction_section()
        if counts.predictions:
            yield from self._model_section()
        if problems := counts.problems:
            yield _tag("h2", translate("Results", "Problems"))
            listed = [_tag("li", line) for line in problem_lines(problems)[:_MOST_ROWS]]
            summary = translate("Results", "Problems found in the files: {count}").format(count=len(problems))
            yield _folded(summary, ["<ul>", *listed, "</ul>"], len(listed) <= _OPEN_ROWS)

    def _figure(self, chart: Chart, width: int = 860, height: int = 380) -> str:
        self.figures.append(chart_as_svg(chart, width, height))
        title = translate("Results", "Figure {number}. {title}.").format(
            number=len(self.figures), title=chart.title
        )
        caption = f"<figcaption>{_tag('b', title)} {html.escape(chart.caption)}</figcaption>"
        return f"<figure>{self.figures[-1]}{caption}</figure>"

    def _pairs(self, *charts: Chart) -> str:
        return f"<div class='pairs'>{''.join(self._figure(chart, 420, 340) for chart in charts)}</div>"

    def _class_section(self, label: str | None) -> Iterator[str]:
        counts, dates = self._counts, self._counts.design.dates
        yield _tag("h2", f"{class_title(label)} {counts.unit}")
        charts = CountCharts(counts, label, dates[-1] if dates else "").available()
        if "time" in charts or not dates:
            yield self._figure(charts["time" if dates else "photos"]())
        names = ["treatments", "plots", "map", *(["shares"] if label == counts.classes_or_all[0] else [])]
        if len(dates) > _MOST_DATES:
            text = translate("Results", "The last {shown} of {dates} dates have figures of their own below.")
            yield _tag("p", text.format(shown=_MOST_DATES, dates=len(dates)), "caption")
        for date in dates[-_MOST_DATES:]:
            charts = CountCharts(counts, label, date).available()
            parts = [self._figure(charts[name]()) for name in names if name in charts]
            parts.insert(1, _table(differences_table(counts, label, [date])))
            yield _folded(date, parts, date == dates[-1]) if date else "".join(parts)
        makers = table_makers(counts)
        for name in ("dates", "treatments", "plots", "photos"):
            if name in makers:
                yield _table(makers[name](counts, label))

    def _correction_section(self) -> Iterator[str]:
        counts = self._counts
        for label in corrected_classes(counts):
            if reviewed_pairs(counts, label).any():
                yield _tag("h2", translate("Results", "The correction of {label}").format(label=label))
                yield self._figure(reviews_chart(counts, label))
                yield _table(audit_table(counts, label))

    def _model_section(self) -> Iterator[str]:
        counts = self._counts
        assert counts.predictions
        yield _tag("h2", translate("Results", "The model against people's labels"))
        # Where a model does not say what it was trained on, the layout's splits are the best evidence.
        splits = {split_of(key, counts.study.layout) for key in counts.study.labelled}
        held_out = [
            name for name in ("test", "val") if name in splits and not counts.predictions.run.info.trained_on
        ]
        if held_out:
            yield _tag("p", translate("Results", "Scored on the split “{split}”.").format(split=held_out[0]))
        try:
            assessment = assess(
                counts.study, [counts.predictions], PhotoChoice(next(iter(held_out), None)), self._progress
            )
        except FloraError as error:
            yield _notes([str(error)])
            return
        model = assessment.models[0]
        agreement = evaluate_charts.AgreementCharts(assessment, model)
        yield _notes(assessment.all_notes)
        yield _table(evaluate_tables.models_table(assessment))
        yield _table(evaluate_tables.classes_table(assessment))
        if biases := bias_table(assessment, model):
            yield _table(biases)
        yield self._pairs(
            evaluate_charts.confusion_chart(model),
            agreement.scatter(),
            *evaluate_charts.curve_charts(assessment),
            agreement.differences(),
        )
