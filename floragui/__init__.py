"""Count buds and flowers in field photos.

    import floragui

    floragui.detect("my-trial")
    print(floragui.count("my-trial", area_m2=0.25).plots)

The names in `__all__` are the whole public interface; docs/python.md explains them. Each is imported when
it is first used, so that importing floragui is instant and loads neither torch nor Qt.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from floragui.api.auditing import AuditResult, audit
    from floragui.api.counting import CountResult, ReportResult, count, report
    from floragui.api.detection import DetectResult, Model, detect, load_model
    from floragui.api.evaluation import EvaluateResult, evaluate
    from floragui.api.training import TrainResult, train
    from floragui.core.boxes import Boxes
    from floragui.core.errors import Cancelled, FloraError, Problem
    from floragui.core.progress import Progress
    from floragui.reports.table import Table

__all__ = [
    "AuditResult",
    "Boxes",
    "Cancelled",
    "CountResult",
    "DetectResult",
    "EvaluateResult",
    "FloraError",
    "Model",
    "Problem",
    "Progress",
    "ReportResult",
    "Table",
    "TrainResult",
    "audit",
    "count",
    "detect",
    "evaluate",
    "load_model",
    "report",
    "train",
]

_NAMES_BY_MODULE = {
    "api.auditing": ("AuditResult", "audit"),
    "api.counting": ("CountResult", "ReportResult", "count", "report"),
    "api.detection": ("DetectResult", "Model", "detect", "load_model"),
    "api.evaluation": ("EvaluateResult", "evaluate"),
    "api.training": ("TrainResult", "train"),
    "core.boxes": ("Boxes",),
    "core.errors": ("Cancelled", "FloraError", "Problem"),
    "core.progress": ("Progress",),
    "reports.table": ("Table",),
}

if not TYPE_CHECKING:  # or editors would accept any misspelt name

    def __getattr__(name):
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(importlib.import_module(f"floragui.{module}"), name)
        raise AttributeError(f"module 'floragui' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
