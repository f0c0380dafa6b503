from pathlib import Path
from typing import Any

import click

from floragui.cli.options import count_options, json_option, project_argument

_NEXT_PHOTOS = 20


@click.command("audit")
@project_argument
@count_options
@click.option("--draw", "draw_anew", is_flag=True, help="Draw a sample, in place of any earlier one.")
@click.option(
    "--within",
    type=click.Choice(["study", "date", "treatment", "plot"]),
    default="study",
    help="With --draw: draw and correct within each of these.",
)
@click.option("--date", metavar="YYYY-MM-DD", help="With --draw: only the photos of this date.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="With --draw: repeat a draw.")
@click.option(
    "--precision",
    type=float,
    default=5,
    metavar="PERCENT",
    help="Wanted half-width of the interval, in per cent of the mean. Default: 5.",
)
@json_option
def command(
    folder: Path,
    draw_anew: bool,
    within: str,
    date: str | None,
    seed: int | None,
    precision: float,
    as_json: bool,
    **options: Any,
) -> None:
    """Correct the model's counts by a person's review of a random sample."""
    from floragui.api.arguments import check_positive
    from floragui.api.counting import load_counts
    from floragui.cli.output import finish
    from floragui.cli.progress import reporting
    from floragui.core.errors import FloraError
    from floragui.reports.audit_views import audit_table, draw_wording, forecast_wording, outcome_wording
    from floragui.reports.table import stacked
    from floragui.workflows.results.audit import Audit, SampleOptions, current_sample, draw_sample

    check_positive("precision", precision)
    if not draw_anew and (within != "study" or date or seed is not None):
        raise FloraError("--within, --date and --seed say how to draw a sample, so they need --draw.")
    with reporting() as progress:
        counts = load_counts(folder, progress=progress, **options)
    draw = (
        draw_sample(counts, SampleOptions(within, date, seed))
        if draw_anew
        else current_sample(counts.study.project)
    )
    if draw is None:
        raise FloraError("No sample has been drawn yet. Draw one with --draw.")
    audits = [Audit(counts, draw, label) for label in draw.classes]
    queue, notes = audits[0].queue(_NEXT_PHOTOS), list(dict.fromkeys(n for a in audits for n in a.notes))
    if as_json:
        result = {
            "seed": draw.seed,
            "reviews": audits[0].reviews,
            "groups": stacked([audit_table(audit) for audit in audits]).as_records(),
            "more_reviews": {audit.label: audit.reviews_needed(precision) for audit in audits},
            "next": queue,
            "notes": notes,
        }
        finish(result, counts.problems)
    parts = [draw_wording(audits[0])]
    for audit in audits:
        lines = [outcome_wording(audit), forecast_wording(audit, precision), audit_table(audit).as_text()]
        parts.append("\n".join(filter(None, lines)))
    parts += [*notes, *(["\n".join(["Review these next, in this order:", *queue])] if queue else [])]
    finish("\n\n".join(parts), counts.problems)
