from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from floragui.cli.options import json_option
from floragui.cli.results import LoadCounts, counting, table_as_text, table_option

if TYPE_CHECKING:
    from floragui.workflows.results.count import Counts


@click.command("count")
@counting
@table_option
@json_option
def command(load_counts: LoadCounts, out: Path | None, as_json: bool) -> None:
    """Counts per photo, and density per plot and treatment.

    A photo has a person's labels, or else stored predictions, or else no count.
    """
    from floragui.cli.output import finish
    from floragui.cli.progress import reporting
    from floragui.reports.count_tables import untested_notes
    from floragui.reports.save_tables import save_counts

    with reporting() as progress:
        counts = load_counts(progress)
        written = save_counts(counts, out, progress) if out else []
    notes = [*counts.notes, *untested_notes(counts)]
    for message in [*notes, *(f"Wrote {path}" for path in written)]:
        click.echo(message, err=True)
    finish(_as_json(counts) | {"notes": notes} if as_json else _as_text(counts), counts.problems)


def _as_json(counts: "Counts") -> dict[str, object]:
    from floragui.reports.count_tables import for_each_class, table_makers

    per_label = {label: counts.per_photo(label).tolist() for label in counts.classes}
    sources = zip(
        counts.by_person.tolist(), counts.by_model.tolist(), counts.study.areas.tolist(), strict=True
    )
    photos = {
        key: {
            "counts": {label: int(found[n]) for label, found in per_label.items() if found[n] >= 0}
            if by_person or by_model
            else None,
            "source": "labels" if by_person else "model" if by_model else None,
            "area_m2": area if area > 0 else None,
        }
        for n, (key, (by_person, by_model, area)) in enumerate(zip(counts.study.photos, sources, strict=True))
    }
    makers = table_makers(counts)
    tables = {
        name: for_each_class(counts, makers[name]).as_records() if name in makers else []
        for name in ("plots", "treatments", "differences", "dates")
    }
    model = counts.predictions.run.info.model if counts.predictions else None
    return {
        "photos": photos,
        **tables,
        "model": model,
        "thresholds": counts.thresholds,
    }


def _as_text(counts: "Counts") -> str:
    from floragui.reports.count_tables import QUADRANTS, class_title, table_makers

    makers, parts = table_makers(counts), []
    for label in counts.classes_or_all:
        for name in ("photos", "plots", "treatments", "differences"):
            if name in makers and len(table := makers[name](counts, label)):
                # Quadrants would have every photo opened, and make the lines too long.
                table = replace(table, columns=[c for c in table.columns if c.name not in QUADRANTS])
                parts.append(f"{table.title}: {class_title(label)}\n{table_as_text(table)}")
    return "\n\n".join(parts)
