"""Prints a command's result and sets its exit status."""

import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict

import click

from floragui.core.boxes import Boxes
from floragui.core.errors import Problem


def boxes_as_json(boxes: Boxes, with_scores: bool = False) -> list[dict[str, object]]:
    corners = boxes.xyxy.astype(float).round(2).tolist()
    rows = [{"label": label, "box": box} for label, box in zip(boxes.labels, corners, strict=True)]
    if with_scores:
        for row, score in zip(rows, boxes.score.astype(float).round(4).tolist(), strict=True):
            row["score"] = score
    return rows


def finish(result: Mapping[str, object] | str, problems: Sequence[Problem] = ()) -> None:
    """Print a JSON object or text for people, name each problem, and exit with 1 if there were any."""
    if isinstance(result, str):
        click.echo(result)
        for problem in problems:
            click.echo(f"{problem.file}: {problem.message}", err=True)
    else:
        listed = [asdict(problem) for problem in problems]
        click.echo(json.dumps({**result, "problems": listed}, allow_nan=False))
    sys.exit(1 if problems else 0)
