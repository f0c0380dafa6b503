"""Simulated trials through the product's estimator: python -m benchmarks.estimate JOB [TRIALS [FIELD]]

validity   with no true effect: how often a test shows one, and how often intervals hold the truth
power      a real effect, with half and with all of the photos reviewed; and the error with a quarter
savings    reviews needed for ±5%, against an audit by differences
reviewers  how often a careful and a careless person are doubted

Real predictions are included where FLORAGUI_TEST_DATA is set. Everything is seeded.
"""

import os
import sys
from pathlib import Path

import numpy as np

from benchmarks.estimate.fields import DRAWN, Drawn, Real
from benchmarks.estimate.real import real_sources
from benchmarks.estimate.reviewers import SUGGESTIONS, share_doubted
from benchmarks.estimate.savings import reviews_for_precision
from benchmarks.estimate.trials import REVIEWERS, coverage, errors_of_treatments, power_ratio, score


def _fields(named: str | None) -> dict[str, Drawn | Real]:
    data = os.environ.get("FLORAGUI_TEST_DATA")
    fields = DRAWN | (real_sources(Path(data)) if data and named not in DRAWN else {})
    return {named: fields[named]} if named else fields


def _row(*cells: object) -> None:
    texts = (
        ("–" if np.isnan(cell) else f"{cell:.1%}") if isinstance(cell, float) else cell for cell in cells
    )
    print("|", " | ".join(map(str, texts)), "|", flush=True)


def validity(trials: int = 2000, field: str | None = None) -> None:
    _row("field", "review", "reviewed", "F test", "Tukey", "shown", "plots", "treatments", "dates")
    for name, source in _fields(field).items():
        for how, review in REVIEWERS.items():
            total = score(source, review, trials)
            effects = (total[test] / total["tests"] for test in ("anova", "tukey"))
            shown = total["treatments", "shown"] / total["treatments"]
            held = (coverage(total, level) for level in ("plots", "treatments", "dates"))
            _row(name, how, total["reviews"], *effects, shown, *held)


def power(trials: int = 2000, field: str | None = None) -> None:
    _row("field", "effect", "found by all", "by half", "ratio", "RMSE by a quarter", "all three within 15%")
    for name, source in _fields(field).items():
        effect = 0.6 if isinstance(source, Real) else 0.9 if source.buds[0] < 5 else 0.35
        errors = errors_of_treatments(source, 0.25, trials)
        near = (np.abs(errors) <= 0.15).all(axis=1).mean()
        _row(name, effect, *power_ratio(source, effect, trials), np.sqrt(np.mean(errors**2)), near)


def savings(trials: int = 300, field: str | None = None) -> None:
    _row("field", "bias", "photos", "by difference", "floragui", "ratio", "within its margin")
    for name, source in _fields(field).items():
        if isinstance(source, Real):
            for photos in (360, 1440):
                before, now, held = reviews_for_precision(source, photos, 0.05, trials)
                bias = source.model.sum() / source.person.sum() - 1
                _row(name, bias, photos, round(before), round(now), now / before, held)


def reviewers(trials: int = 2000) -> None:
    _row("suggestions", "fixes all", "fixes half", "fixes none")
    for name, suggestions in SUGGESTIONS.items():
        _row(name, *(share_doubted(suggestions, fixes, trials) for fixes in (1, 0.5, 0)))


if __name__ == "__main__":
    job = {one.__name__: one for one in (validity, power, savings, reviewers)}[sys.argv[1]]
    job(*map(int, sys.argv[2:3]), *sys.argv[3:])
