"""Joins the days of one round through a trial, which often takes more than a day, into one visit."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

_LONGEST_PAUSE_DAYS = 3  # from Friday to Monday
_LONGEST_VISIT_DAYS = 7


class Sighting(NamedTuple):
    day: str
    plot: str
    treatment: str
    visit: str  # the user's own name for it, if any


def first_days(sightings: Iterable[Sighting]) -> dict[str, str]:
    """For each day, the first day of its visit."""
    by_day = defaultdict(list)
    for sighting in set(sightings):
        by_day[sighting.day].append(sighting)
    first: dict[str, str] = {}
    visit: list[Sighting] = []
    for day in sorted(by_day):
        visit = visit + by_day[day] if visit and _continues(visit, by_day[day]) else by_day[day]
        first[day] = visit[0].day
    return first


def _continues(visit: list[Sighting], day: list[Sighting]) -> bool:
    seen, plots = ({sighting.plot for sighting in part} for part in (visit, day))
    # Work may have stopped in the middle of one plot.
    if len(seen & plots) > 1 or plots <= seen or seen <= plots:
        return False
    if names := {sighting.visit for sighting in visit + day} - {""}:
        return len(names) == 1
    first, last, this = (datetime.date.fromisoformat(one.day) for one in (visit[0], visit[-1], day[0]))
    is_soon = (this - last).days <= _LONGEST_PAUSE_DAYS and (this - first).days < _LONGEST_VISIT_DAYS
    # If each day had its own treatments, a day's growth would pass for their effect.
    return is_soon and any({one.treatment for one in visit} & {one.treatment for one in day})
