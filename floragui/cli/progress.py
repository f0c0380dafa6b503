"""Progress as a bar for people, or as JSON lines for the window that started this process."""

import json
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from floragui.core.errors import Cancelled, FloraError, Problem
from floragui.core.progress import Progress, ThrottledProgress

if TYPE_CHECKING:
    from rich.progress import Progress as RichProgress


class _Bar(ThrottledProgress):
    def __init__(self, bar: "RichProgress") -> None:
        super().__init__()
        self._bar = bar
        self._task = bar.add_task("", total=None)

    def _draw(self, done: float, total: float, stage: str) -> None:
        self._bar.update(self._task, completed=done, total=total, description=stage)

    def event(self, name: str, **details: object) -> None:
        if "message" in details:
            self._bar.console.print(details["message"], markup=False, highlight=False, soft_wrap=True)


def report_result(progress: Progress, problems: Sequence[Problem], **facts: object) -> None:
    """The event with which a worker ends a job."""
    progress.event("result", **facts, problems=[asdict(problem) for problem in problems])


class JsonLines(ThrottledProgress):
    def event(self, name: str, **details: object) -> None:
        click.echo(json.dumps({"event": name, **details}))


@contextmanager
def reporting(style: str = "bar") -> Iterator[Progress]:
    """Progress for one job. In the json style, a failure or a stop ends in an event that says so."""
    with _json_lines() if style == "json" else _bar() as progress:
        # Ctrl+C asks the job to stop where it can keep its work; a second one ends it at once.
        def ask_to_stop(*_: object) -> None:
            progress.stop.set()
            signal.signal(signal.SIGINT, previous)

        previous = signal.signal(signal.SIGINT, ask_to_stop)
        try:
            yield progress
        finally:
            signal.signal(signal.SIGINT, previous)


@contextmanager
def _bar() -> Iterator[ThrottledProgress]:
    from rich import console, progress

    errors = console.Console(stderr=True)
    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=errors,
        transient=True,
        refresh_per_second=2,
        disable=not errors.is_terminal,
    ) as bar:
        yield _Bar(bar)


def take_input() -> int:
    """Moves it off standard input: on Windows, a library that looks there waits for a pending read to end."""
    requests = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return requests


@contextmanager
def _json_lines() -> Iterator[ThrottledProgress]:
    progress, requests = JsonLines(), take_input()

    def wait_for_stop() -> None:
        os.read(requests, 1)
        progress.stop.set()

    threading.Thread(target=wait_for_stop, daemon=True).start()
    try:
        yield progress
    except (FloraError, OSError) as error:
        progress.event("error", message=str(error))
        raise
    except Cancelled:
        progress.event("cancelled")
        raise
