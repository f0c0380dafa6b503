"""The methods paragraph: what a paper must say for someone else to get the same figures."""

from importlib.metadata import version

import numpy as np

from floragui.core.translation import translate
from floragui.reports.count_tables import class_title, replicate_word, yield_wording
from floragui.reports.evaluate_tables import threshold_wording
from floragui.reports.table import replicates_span, span
from floragui.workflows.results.audit import Audit
from floragui.workflows.results.count import ALL_CLASSES, Counts


def methods_paragraph(counts: Counts, audit: Audit | None) -> str:
    used = counts.entered
    sentences = [
        translate(
            "Results",
            "Objects ({classes}) were counted with floragui {version} in {counted} of {photos} photos.",
        ).format(
            classes=", ".join(map(class_title, counts.classes_or_all)),
            version=version("floragui"),
            counted=f"{used.sum():,}",
            photos=f"{len(used):,}",
        ),
        _who_counted(counts, used),
        _area(counts, used),
        *_statistics(counts),
        yield_wording(counts),
    ]
    if audit and audit.reviews:
        text = translate(
            "Results",
            "To measure the model's error, a person corrected {reviews} photos drawn at random (seed "
            "{seed}). "
            "The figures under Audit, and only those, are corrected by the difference estimator with a "
            "finite-population correction.",
        )
        sentences.append(text.format(reviews=audit.reviews, seed=audit.draw.seed))
    return " ".join(filter(None, sentences))


def _who_counted(counts: Counts, used: np.ndarray) -> str:
    if counts.predictions is None or not (counts.by_model & used).any():
        return translate("Results", "A person labelled or reviewed all of them.") if used.any() else ""
    info = counts.predictions.run.info
    return translate(
        "Results",
        "A person labelled or reviewed {reviewed} of them; the other {predicted} were counted by the model "
        "{model} "
        "({architecture}, file hash {hash}, tiling {tiles}) at a score threshold of {threshold}.",
    ).format(
        reviewed=f"{(counts.by_person & used).sum():,}",
        predicted=f"{(counts.by_model & used).sum():,}",
        model=info.model,
        architecture=info.architecture,
        hash=info.model_hash[:8],
        tiles=info.tiles,
        threshold=threshold_wording(counts.thresholds),
    )


def _area(counts: Counts, used: np.ndarray) -> str:
    if not counts.per_m2 or not used.any():
        return translate("Results", "No area was given, so counts are {unit}.").format(unit=counts.unit)
    area = span(counts.areas[used], ".4g")
    text = translate("Results", "The counted area was {area} m² of canopy per photo.").format(area=area)
    if counts.study.frames:
        text += " " + translate(
            "Results", "Where a frame was marked, a box counted if its centre lay inside it."
        )
    return text


def _statistics(counts: Counts) -> list[str]:
    design = counts.design
    if not design.visits:
        return []
    n = np.max([counts.density(label).plots.n for label in (ALL_CLASSES, *counts.classes)], axis=0)
    sentences = [
        translate("Results", "Tiles were pooled by the photo that they were cut from.")
        if design.has_tiles
        else "",
        translate(
            "Results",
            "For each plot and date, the mean and its 95% t interval are over the plot's {replicates} (n = "
            "{n}); "
            "photos without a count were left out, and not taken as zero.",
        ).format(replicates=replicate_word(counts).lower(), n=replicates_span(n)),
    ]
    tests = [
        test for date in design.dates for label in counts.classes if (test := counts.comparison(label, date))
    ]
    if tests:
        text = translate(
            "Results",
            "Treatments were compared on each date by analysis of variance of the plot means ({formula}, "
            "type II sums of squares) and by Tukey's test.",
        )
        formula = "density ~ block + treatment" if tests[0].blocked else "density ~ treatment"
        sentences.append(text.format(formula=formula))
    if len(counts.classes) > 1:
        text = translate(
            "Results", "Class shares are ratios of sums, with errors taken from the same replicates."
        )
        sentences.append(text)
    return sentences
