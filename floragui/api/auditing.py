"""`floragui.audit`."""

from dataclasses import replace

from floragui.api import arguments
from floragui.api.arguments import LOGGED, ClassMap, PathLike
from floragui.api.counting import load_counts
from floragui.api.result import Result
from floragui.core.errors import FloraError
from floragui.core.progress import Progress
from floragui.reports.review_views import audit_table
from floragui.reports.table import Table, stacked
from floragui.workflows.results.count import Counts, names_differ_wording
from floragui.workflows.results.review_order import current_order, draw_order, next_photos
from floragui.workflows.results.review_progress import review_progress
from floragui.workflows.results.review_records import ReviewRecords

_NEXT_PHOTOS, _NEXT_PRINTED = 50, 20
_WITHIN = ("study", "date", "treatment", "plot")


class AuditResult(Result):
    """`next` names the photos to review, in order. `groups` has the counts before and after correction."""

    def __init__(self, counts: Counts, classes: list[str], precision: float) -> None:
        draw, _ = current_order(counts)
        date = draw.only_date if draw.only_date in counts.design.dates else None
        self._tables = {label: audit_table(counts, label, draw.within, date) for label in classes}
        self._precision, self._progress = precision, review_progress(counts)
        self.seed: int = draw.seed
        self.reviews = int(counts.reviews.sampled.sum())
        self.groups: Table = stacked(list(self._tables.values()))
        self.more_reviews = {
            label: counts.figures(label).outlook(precision / 100, date).more for label in classes
        }
        self.may_stop: bool = self._progress.may_stop
        self.next: list[str] = next_photos(counts, _NEXT_PHOTOS, date)
        self.notes: list[str] = [
            *filter(None, dict.fromkeys([self._progress.sentence, counts.reviews.doubt]))
        ]
        self.problems = counts.problems

    def _fields(self) -> dict[str, object]:
        return {
            "seed": self.seed,
            "reviews": self.reviews,
            "groups": self.groups.as_records(),
            "more_reviews": self.more_reviews,
            "may_stop": self.may_stop,
            "next": self.next,
            "notes": self.notes,
        }

    def _summary(self) -> str:
        return f"{self.reviews:,} reviews in random order"

    def __str__(self) -> str:
        parts = [f"The order has seed {self.seed}. These are the counts after {self.reviews:,} reviews."]
        for label, table in self._tables.items():
            forecast = f"More reviews for ±{self._precision:g}%: about {self.more_reviews[label]:,}."
            parts.append("\n".join([label, table.as_text(), forecast]))
        parts += self.notes
        if self.next:
            parts.append("\n".join(["Review these next, in this order:", *self.next[:_NEXT_PRINTED]]))
        return "\n\n".join(parts)


def audit(
    project: PathLike,
    *,
    draw: bool = False,
    within: str = "study",
    date: str | None = None,
    seed: int | None = None,
    precision: float = 5,
    model: PathLike | None = None,
    area_m2: float | None = None,
    dates: str | None = None,
    map: ClassMap | None = None,
    labels: PathLike | None = None,
    no_boxes: str | None = None,
    progress: Progress = LOGGED,
) -> AuditResult:
    """Which photos to review next, and how near the counts are to a full review, as `floragui audit` says.

    A label file that any program writes for one of those photos is its review. `precision` is in per cent.
    """
    arguments.check_positive("precision", precision)
    arguments.check_choice("within", within, _WITHIN)
    arguments.check_number("seed", seed, 0, whole=True)
    if not draw and (within != "study" or date or seed is not None):
        raise FloraError("--within, --date and --seed say how to draw a sample, so they need --draw.")
    counts = load_counts(project, model, area_m2, dates, map, labels, no_boxes, progress)
    if counts.names_differ:
        raise FloraError(names_differ_wording())
    classes = [
        label for label in counts.classes if counts.predictions and label in counts.predictions.classes
    ]
    if not classes:
        raise FloraError("No photo here is counted by a model, so there is nothing to audit.")
    if draw:
        draw_order(counts, within, date, seed)
        study = replace(counts.study, records=ReviewRecords.read(counts.study.project))
        counts = Counts(study, counts.predictions, counts.scores)
    return AuditResult(counts, classes, precision)
