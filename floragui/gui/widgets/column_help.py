"""What the headings of tables mean, for readers who do not train detectors for a living."""

from floragui.core.translation import translate
from floragui.gui.widgets.basics import tooltip


def jargon_wording() -> str:
    """For a line under a table of models, where a tooltip would go unnoticed."""
    return translate(
        "Glossary",
        "AP50 is how well a model finds what is labelled, from 0 to 1. GFLOPs is its arithmetic: less is "
        "quicker.",
    )


def explanation(column: str) -> str | None:
    """A tooltip for a column, by its name in exported files."""
    text = {
        "threshold": translate("Glossary", "The least score at which a model's box counts."),
        "ap50": translate(
            "Glossary", "How well the model finds what is labelled, over all thresholds. 1 is perfect."
        ),
        "ap50_95": translate("Glossary", "Like AP50, but it also asks how tightly the boxes fit."),
        "precision": translate("Glossary", "The share of the model's boxes that are right."),
        "recall": translate("Glossary", "The share of the labels that the model finds."),
        "f1": translate("Glossary", "Precision and recall in one figure. 1 is perfect."),
        "count_mae": translate("Glossary", "By how many boxes a photo's count is off, on average."),
        "count_bias": translate(
            "Glossary", "The model's count minus a person's, on average. Below 0, it counts too few."
        ),
        "concordance": translate(
            "Glossary", "How closely the model's counts equal a person's. 1 is perfect."
        ),
        "gflops": translate("Glossary", "The arithmetic that a tile takes. Less is quicker."),
        "break_even": translate("Glossary", "The precision at which recall equals it."),
    }.get(column)
    return text and tooltip(text)
