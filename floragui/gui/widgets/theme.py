"""The light and dark looks, and each class's colour."""

from collections.abc import Iterable, Sequence
from functools import cache
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from floragui.assets import RESOURCES
from floragui.core.colours import class_colours
from floragui.settings import setting, store_setting

# Each role's colour: in the light theme, in the dark one.
_COLOURS = {
    "window": ("#f3f5f2", "#1b1f1d"),
    "surface": ("#ffffff", "#242927"),
    "raised": ("#e8ece7", "#303633"),
    "border": ("#d3dad2", "#3c4440"),
    "text": ("#1c2420", "#e7ece8"),
    "muted": ("#5b675f", "#a0aca4"),
    "disabled": ("#a0aaa2", "#68726c"),
    "accent": ("#1d7a4c", "#56c48b"),
    "accent_hover": ("#17663f", "#72d4a1"),
    "accent_soft": ("#d9ede0", "#27433a"),
    "on_accent": ("#ffffff", "#0c1f15"),
    "warning": ("#8f5a00", "#f0b84f"),
    "danger": ("#b3261e", "#ff8a80"),
    "canvas": ("#2a2f2c", "#111413"),
}
_PALETTE_ROLES = {
    QPalette.ColorRole.Window: "window",
    QPalette.ColorRole.WindowText: "text",
    QPalette.ColorRole.Base: "surface",
    QPalette.ColorRole.AlternateBase: "window",
    QPalette.ColorRole.Text: "text",
    QPalette.ColorRole.PlaceholderText: "muted",
    QPalette.ColorRole.Button: "surface",
    QPalette.ColorRole.ButtonText: "text",
    QPalette.ColorRole.Highlight: "accent",
    QPalette.ColorRole.HighlightedText: "on_accent",
    QPalette.ColorRole.Accent: "accent",
    QPalette.ColorRole.Link: "accent",
    QPalette.ColorRole.Mid: "border",
    QPalette.ColorRole.ToolTipBase: "surface",
    QPalette.ColorRole.ToolTipText: "text",
}


class _Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.dark = False
        self.class_colours: dict[str, str] = {}
        self.palette: Sequence[str] = ()


@cache
def notifier() -> _Theme:
    return _Theme()


def is_dark() -> bool:
    return notifier().dark


def colour(role: str) -> QColor:
    return QColor(_COLOURS[role][is_dark()])


def use_classes(names: Iterable[str]) -> None:
    """Start afresh with a project's classes, so that no two of them share a colour."""
    notifier().class_colours = class_colours(names, setting("class_colours", {}), notifier().palette)


def use_palette(palette: Sequence[str]) -> None:
    before, notifier().palette = notifier().class_colours, palette
    use_classes(before)
    if notifier().class_colours != before:
        notifier().changed.emit()


def choose_class_colour(name: str, chosen: QColor) -> None:
    """The user's own colour for a class, in every project."""
    store_setting("class_colours", {**setting("class_colours", {}), name: chosen.name()})
    use_classes([*notifier().class_colours, name])
    notifier().changed.emit()


def class_colour(name: str) -> QColor:
    if name not in notifier().class_colours:
        use_classes([*notifier().class_colours, name])
    return QColor(notifier().class_colours[name])


def apply_theme(choice: str) -> None:
    """Switch to "light" or "dark"; any other choice follows the system."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
    # This also colours the title bar, on the systems that allow it.
    app.styleHints().setColorScheme(schemes.get(choice, Qt.ColorScheme.Unknown))
    notifier().dark = schemes.get(choice, app.styleHints().colorScheme()) == Qt.ColorScheme.Dark

    palette = QPalette(colour("surface"), colour("window"))
    for role, name in _PALETTE_ROLES.items():
        palette.setColor(role, colour(name))
        if name == "text":
            palette.setColor(QPalette.ColorGroup.Disabled, role, colour("disabled"))
    app.setPalette(palette)
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    colours = {role: colour(role).name() for role in _COLOURS}
    app.setStyleSheet(sheet.substitute(colours, marks=(RESOURCES / "marks").as_posix()))
    notifier().changed.emit()
