"""What is probably a slip in a study, but may be meant. It is named beside the results, and still counted."""

import numpy as np

from floragui.core.text import listed
from floragui.core.translation import translate
from floragui.project.editing.comparisons import awaiting_a_choice
from floragui.project.photos import PhotoIndex
from floragui.workflows.results.study import Study

# A slipped decimal point gives 10. A square metre beside a frame of a ninth gives 9, and may be meant.
_ODD_AREA_RATIO = 9.5


def photos_in_two_plots(study: Study) -> list[str]:
    """Each group of identical files that the layout puts in several plots, as it is told to the user."""
    plots = {key: row.plot for key, row in study.layout.rows.items() if row.plot}
    groups = PhotoIndex(study.project).identical(plots) if len(set(plots.values())) > 1 else []
    return [
        " = ".join(f"{key} ({plot})" for plot, key in list(in_plots.items())[:3])
        for group in groups
        if len(in_plots := {plots[key]: key for key in group}) > 1
    ]


def oddities(study: Study) -> list[str]:
    doubled = [key for key in study.labelled if study.labels_of(key).repeats]
    named = {
        translate(
            "Results",
            "Two people's work differs, and one side counts until you choose between them: {photos}.",
        ): awaiting_a_choice(study.project),
        translate("Results", "One photo is counted in more than one plot: {photos}."): list(
            study.in_two_plots
        ),
        translate("Results", "Boxes that lie exactly on another are counted twice: {photos}."): doubled,
        translate("Results", "Areas differ tenfold or more, so check their units: {photos}."): _odd_areas(
            study
        ),
    }
    return [text.format(photos=listed(photos)) for text, photos in named.items() if photos]


def _odd_areas(study: Study) -> list[str]:
    """The photos whose area is far from the usual one, with one that has the usual area."""
    areas = study.areas
    known = np.flatnonzero(np.isfinite(areas))
    if not len(known):
        return []
    usual = known[np.argsort(areas[known], kind="stable")[(len(known) - 1) // 2]]
    ratio = areas[known] / areas[usual]
    odd = known[np.maximum(ratio, 1 / ratio) > _ODD_AREA_RATIO].tolist()
    numbers = [*odd[:2], usual, *odd[2:]] if odd else []
    return [f"{study.photos[number]} ({areas[number]:g} m²)" for number in numbers]
