"""Prints a command's result and sets its exit status: 1 if any file had a problem."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NoReturn

import click

from floragui.api.result import Result, json_object
from floragui.core.errors import Problem, problem_lines


def finish(result: Mapping[str, object] | str, problems: Sequence[Problem] = ()) -> NoReturn:
    """Print a JSON object, or text for people and then each problem."""
    if not isinstance(result, str):
        finish_with_json([json_object(result, problems)], problems)
    click.echo(result)
    for line in problem_lines(problems):
        click.echo(line, err=True)
    sys.exit(1 if problems else 0)


def finish_with_json(pieces: Iterable[str], problems: Sequence[Problem]) -> NoReturn:
    sys.stdout.writelines(pieces)
    click.echo()
    sys.exit(1 if problems else 0)


def finish_with_result(result: Result, as_json: bool) -> NoReturn:
    if as_json:
        finish_with_json(result.json_text(), result.problems)
    finish(str(result), result.problems)


def print_notes(notes: Iterable[str], written: Iterable[Path]) -> None:
    for message in [*notes, *(f"Wrote {path}" for path in written)]:
        click.echo(message, err=True)
