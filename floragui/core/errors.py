"""Failures worded for the user."""

from dataclasses import dataclass


class FloraError(Exception):
    """A failure whose message says what went wrong and what to do next. Shown without a traceback."""


class Cancelled(Exception):
    """The user stopped a job. What it had finished is kept."""


@dataclass(frozen=True)
class Problem:
    """Something wrong with one file, which does not stop the work on the others."""

    file: str
    message: str
