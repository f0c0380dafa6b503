from pathlib import Path
from typing import TYPE_CHECKING

import click

from floragui.cli.options import NumberRange, json_option, labels_option, project_argument
from floragui.cli.results import class_map_option, table_as_text, table_option

if TYPE_CHECKING:
    from floragui.workflows.results.evaluate import Assessment


@click.command("evaluate")
@project_argument
@click.option("--model", "models", multiple=True, metavar="M", help="Repeat it to compare models.")
@click.option("--split", metavar="NAME", help="Only the photos of this split, such as val or test.")
@click.option("--include-trained", is_flag=True, help="Also score photos that a model was trained on.")
@click.option("--min-score", type=NumberRange(0, 1), metavar="S", help="In place of each model's threshold.")
@class_map_option
@table_option
@labels_option
@json_option
def command(
    folder: Path,
    models: tuple[str, ...],
    split: str | None,
    include_trained: bool,
    min_score: float | None,
    class_map: dict[str, str],
    out: Path | None,
    labels: Path | None,
    as_json: bool,
) -> None:
    """Score models against people's labels. A model is first run where it has no predictions."""
    from floragui.cli.output import finish
    from floragui.cli.progress import reporting
    from floragui.project.project import Project
    from floragui.reports.evaluate_tables import evaluation_tables
    from floragui.reports.save_tables import check_table_path, save_tables
    from floragui.workflows.results.evaluate import PhotoChoice
    from floragui.workflows.results.evaluate_models import evaluate_models

    project = Project.open(folder, labels)
    if out:
        check_table_path(project, out)
    with reporting() as progress:
        choice = PhotoChoice(split, include_trained)
        assessment, problems = evaluate_models(project, models, choice, class_map, progress)
    if min_score is not None:
        for model in assessment.models:
            model.use_thresholds(dict.fromkeys(model.info.classes, min_score))
    written = save_tables(project, evaluation_tables(assessment), out) if out else []
    for message in [*assessment.all_notes, *(f"Wrote {path}" for path in written)]:
        click.echo(message, err=True)
    finish(_as_json(assessment) if as_json else _as_text(assessment), problems)


def _as_json(assessment: "Assessment") -> dict[str, object]:
    from floragui.reports.evaluate_tables import classes_table, models_table

    models, classes = [], classes_table(assessment).as_records()
    for model, figures in zip(assessment.models, models_table(assessment).as_records(), strict=True):
        distinct = set(model.thresholds.values())
        labels = [*model.evaluation.classes, "background"]
        details = {
            "threshold": distinct.pop() if len(distinct) == 1 else model.thresholds,
            "thresholds": model.thresholds,
            "confusion": {"labels": labels, "rows": model.scores.confusion.tolist()},
            "classes": [row for row in classes if row["model"] == model.name],
            "labels_from_this_model": model.own_labels,
            "notes": model.notes,
        }
        models.append({**figures, **details})
    left_out = assessment.trained_left_out
    return {
        "models": models,
        "photos": assessment.photos,
        "trained_left_out": left_out,
        "notes": assessment.notes,
    }


def _as_text(assessment: "Assessment") -> str:
    from floragui.reports.evaluate_tables import classes_table, models_table
    from floragui.reports.table import Column, Table

    tables = [models_table(assessment), classes_table(assessment)]
    for model in assessment.models:
        names = [*model.evaluation.classes, "background"]
        matrix = model.scores.confusion.astype(float)
        matrix[-1, -1] = float("nan")
        columns = [Column("", name, totals, ",.0f") for name, totals in zip(names, matrix.T, strict=True)]
        tables.append(Table("", "", [Column("", f"truth \\ {model.name}", names), *columns]))
    return "\n\n".join(map(table_as_text, tables))
