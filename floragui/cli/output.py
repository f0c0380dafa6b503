"""Prints a command's result and sets its exit status."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import NoReturn

import click
import numpy as np

from floragui.core.boxes import Boxes
from floragui.core.errors import Problem


def finish(result: Mapping[str, object] | str, problems: Sequence[Problem] = ()) -> NoReturn:
    """Print a JSON object or text for people, name each problem, and exit with 1 if there were any."""
    if isinstance(result, str):
        click.echo(result)
        for problem in problems:
            click.echo(f"{problem.file}: {problem.message}", err=True)
    else:
        click.echo(_with_problems(result, problems))
    sys.exit(1 if problems else 0)


def finish_with_boxes(
    photos: Iterable[tuple[str, Boxes | None]],
    result: Mapping[str, object],
    problems: Sequence[Problem],
    with_scores: bool = False,
) -> NoReturn:
    """`finish` with a "photos" key, written photo by photo: a season's boxes do not fit in memory as JSON."""
    sys.stdout.write('{"photos": {')
    for number, (key, boxes) in enumerate(photos):
        listed = "null" if boxes is None else _boxes_as_json(boxes, with_scores)
        sys.stdout.write(f"{', ' if number else ''}{json.dumps(key)}: {listed}")
    click.echo("}, " + _with_problems(result, problems)[1:])
    sys.exit(1 if problems else 0)


def _with_problems(result: Mapping[str, object], problems: Sequence[Problem]) -> str:
    return json.dumps({**result, "problems": [asdict(problem) for problem in problems]}, allow_nan=False)


def _boxes_as_json(boxes: Boxes, with_scores: bool) -> str:
    starts = [f'{{"label": {json.dumps(name)}, "box": '.replace("%", "%%") for name in boxes.names]
    is_whole = not with_scores and (boxes.xyxy == boxes.xyxy.round()).all()
    end = "[%d, %d, %d, %d]" if is_whole else "[%.2f, %.2f, %.2f, %.2f]"
    end += ', "score": %.4f}' if with_scores else "}"
    numbers = np.column_stack([boxes.xyxy, boxes.score]) if with_scores else boxes.xyxy
    template = ", ".join([starts[class_id] + end for class_id in boxes.class_id.tolist()])
    return f"[{template}]" % tuple(numbers.astype(int if is_whole else float).ravel().tolist())
