"""Failures worded for the user."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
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


@contextmanager
def logged(consequence: str, *kinds: type[Exception]) -> Iterator[None]:
    """Like `contextlib.suppress`, for a failure that the user need not see but that must leave a trace."""
    try:
        yield
    except kinds as error:
        logging.getLogger(__name__).warning("%s: %s", consequence, error)
