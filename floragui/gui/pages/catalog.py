"""The window's pages. Each is a `QWidget(workspace)`, imported and made on its first visit.

A page may offer `menu_actions()` (menu name: actions, None for a separator), `gestures()` (rows for the
shortcut sheet) and `can_close()`.
"""

import pkgutil
from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from floragui.core.translation import translate
from floragui.gui.workspace import Workspace


@dataclass(frozen=True)
class Page:
    name: str
    icon: str
    widget_class: str
    title: str
    purpose: str

    def make(self, workspace: Workspace) -> QWidget:
        return pkgutil.resolve_name(f"floragui.gui.pages.{self.widget_class}")(workspace)


def pages() -> list[Page]:
    return [
        Page(
            "annotate",
            "square-dashed-mouse-pointer",
            "annotate.page:AnnotatePage",
            translate("Pages", "Annotate"),
            translate("Pages", "Draw and correct boxes, photo by photo"),
        ),
        Page(
            "gallery",
            "layout-grid",
            "crops.gallery:GalleryPage",
            translate("Pages", "Gallery"),
            translate("Pages", "See all boxes side by side, and reject wrong ones in bulk"),
        ),
        Page(
            "mistakes",
            "search-alert",
            "crops.mistakes:MistakesPage",
            translate("Pages", "Mistakes"),
            translate("Pages", "Go through labels that are likely to be wrong"),
        ),
        Page(
            "train",
            "graduation-cap",
            "train.page:TrainPage",
            translate("Pages", "Train"),
            translate("Pages", "Teach a model with the photos you have corrected"),
        ),
        Page(
            "counts",
            "chart-column",
            "results.counts:CountsPage",
            translate("Pages", "Counts"),
            translate("Pages", "Density by plot, date and treatment"),
        ),
        Page(
            "evaluate",
            "target",
            "results.evaluate:EvaluatePage",
            translate("Pages", "Evaluate"),
            translate("Pages", "How well a model agrees with your labels"),
        ),
        Page(
            "check",
            "stethoscope",
            "check.page:CheckPage",
            translate("Pages", "Check"),
            translate("Pages", "Find damaged photos and label files"),
        ),
    ]
