"""Which bundled model suits some labelled photos."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from floragui.core.tiles import View
from floragui.engine.training.examples import Example, sample_of
from floragui.engine.training.start import Model, adapt, load_model_file
from floragui.engine.training.validation import validate
from floragui.workflows.models import BASE_MODEL, bundled_models

_ANYTHING = ("anything",)
# The general model learns a new crop best, so another must do clearly better than it.
_GENERAL_MODELS_LEAD = 0.03


def best_bundled(examples: Sequence[Example]) -> Model:
    """The one that finds their boxes best, whatever it calls them."""
    unnamed = [
        replace(one, boxes=replace(one.boxes, class_id=np.zeros_like(one.boxes.class_id), names=_ANYTHING))
        for one in sample_of(examples)
    ]

    def fit(model: Model) -> float:
        ap50 = validate(adapt(model, _ANYTHING, View(scale=1)).detector(), unnamed).ap50
        return ap50 + _GENERAL_MODELS_LEAD * (model.name == BASE_MODEL)

    return max(map(load_model_file, bundled_models()), key=fit)
