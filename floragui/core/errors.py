"""Failures worded for the user."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from floragui.core.translation import translate

_MOST_LISTED_APART = 5
# File names, numbers and quoted values, in which problems of one kind differ.
_DETAILS = re.compile(r"^.*\.\w{3,4}: |\S+\.[a-zA-Z]{3,4}\b|\d[\d,.]*|“[^”]*”")


class FloraError(Exception):
    """A failure whose message says what went wrong and what to do next. Shown without a traceback."""


class Cancelled(Exception):
    """The user stopped a job. What it had finished is kept."""


@dataclass(frozen=True)
class Problem:
    """Something wrong with one file, which does not stop the work on the others."""

    file: str
    message: str

    def __str__(self) -> str:
        return f"{self.file}: {self.message}"


def alike(problems: Iterable[Problem]) -> list[list[int]]:
    """The problems' places, with many of one kind in one group, and each other alone. In order of arrival."""
    by_kind = defaultdict(list)
    for place, problem in enumerate(problems):
        by_kind[_DETAILS.sub("", problem.message)].append(place)
    groups: list[list[int]] = []
    for places in by_kind.values():
        groups += [places] if len(places) > _MOST_LISTED_APART else [[place] for place in places]
    return sorted(groups)


def with_count(text: str, count: int) -> str:
    """One problem's text, standing for a group of this size."""
    if count == 1:
        return text
    return translate("Problems", "{count} like this one: {text}").format(text=text, count=f"{count:,}")


def problem_lines(problems: Sequence[Problem]) -> list[str]:
    return [with_count(str(problems[group[0]]), len(group)) for group in alike(problems)]


@contextmanager
def logged(consequence: str, *kinds: type[Exception]) -> Iterator[None]:
    """Like `contextlib.suppress`, for a failure that the user need not see but that must leave a trace."""
    try:
        yield
    except kinds as error:
        logging.getLogger(__name__).warning("%s: %s", consequence, error)
