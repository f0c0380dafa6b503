"""How far the review has come, what would settle an unchecked figure, and whether the work may stop."""

from dataclasses import dataclass

import numpy as np

from floragui.core.text import listed
from floragui.core.translation import translate
from floragui.workflows.results.count import Counts


@dataclass(frozen=True)
class ReviewProgress:
    sentence: str = ""  # empty where no model counts
    may_stop: bool = False
    more: int = 0  # a forecast of the reviews that are still worth making
    margin: float = np.nan  # how far a date's mean may be from a full review's, as a share of it
    doubted: bool = False  # the reviews themselves are in question


def review_progress(counts: Counts) -> ReviewProgress:
    figures, doubted = counts.model_figures, counts.reviews.verdict.doubted
    if figures is None or counts.names_differ:
        return ReviewProgress(doubted=doubted)
    outlook = figures.outlook()
    doubted = doubted or bool(counts.reviews.set_aside.any() and np.isnan(outlook.margin))
    margin = f"±{max(outlook.margin, 0.001):.1%}"
    if doubted:
        sentence = counts.reviews.doubt
    elif not (figures.unreviewed & counts.in_scope).any():
        sentence = translate("Results", "Every counted photo is reviewed.")
    elif np.isnan(outlook.margin):
        sentence = unchecked_wording(counts)
    elif outlook.more:
        text = translate(
            "Results", "Within {margin} of a full review. Reviews still worth making: about {more}."
        )
        sentence = text.format(margin=margin, more=f"{outlook.more:,}")
    else:
        sentence = translate("Results", "Within {margin} of a full review. You may stop.").format(
            margin=margin
        )
    return ReviewProgress(sentence, not (doubted or outlook.more), outlook.more, outlook.margin, doubted)


def reviews_to_check(counts: Counts, date: str | None = None) -> int:
    """How many more the figures of this date, or of all, need before they are results."""
    if counts.model_figures is None or counts.names_differ:
        return 0
    dates = counts.design.dates
    return counts.model_figures.least_reviewed.support.reviews_needed(dates.index(date) if date else None)


def unchecked_wording(counts: Counts, date: str | None = None, with_remedy: bool = True) -> str:
    """Empty if nothing is unchecked."""
    if not reviews_to_check(counts, date):
        return ""
    dates = [date] if date else _unchecked_dates(counts)
    if len(dates) < len(counts.design.dates):
        text = translate(
            "Results", "The model's counts of {dates} are unchecked, and give no interval or test."
        )
    else:
        text = translate("Results", "The model's counts are unchecked, and give no interval or test.")
    text = text.format(dates=listed(dates))
    return f"{text} {remedy_wording(counts, date)}." if with_remedy else text


def remedy_wording(counts: Counts, date: str | None = None) -> str:
    """What would settle the unchecked figures."""
    dates, more = [date] if date else _unchecked_dates(counts), reviews_to_check(counts, date)
    if len(dates) == 1 < len(counts.design.dates):
        one = translate("Results", "Review 1 more photo of {date}")
        several = translate("Results", "Review {more} more photos of {date}")
    else:
        one = translate("Results", "Review 1 more photo")
        several = translate("Results", "Review {more} more photos")
    return (one if more == 1 else several).format(more=f"{more:,}", date="".join(dates))


def _unchecked_dates(counts: Counts) -> list[str]:
    return [date for date in counts.design.dates if reviews_to_check(counts, date)]
