"""Small building blocks that give every page the same look. Text in them is never read as markup."""

import html
import logging
from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QTableView,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from floragui.core.translation import translate
from floragui.gui.widgets.icons import icon

_Stretched = tuple[QWidget | QLayout, int]
_Item = QWidget | QLayout | _Stretched | None


def text_label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """`role` picks a look from the style sheet: title, heading, figure, muted, warning or danger."""
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setProperty("role", role)
    label.setWordWrap(wrap)
    return label


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so this makes it markup that shows the text as it is."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>"


def button(
    text: str, on_click: Callable[[], object], icon_name: str = "", primary: bool = False
) -> QPushButton:
    made = QPushButton(text)
    # A click must not take the keyboard from the canvas or grid that the button acts on.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if primary:
        made.setProperty("role", "primary")
    if icon_name:
        made.setIcon(icon(icon_name, "on_accent" if primary else "text"))
        made.setIconSize(QSize(21 if text else 16, 16))
    made.clicked.connect(lambda: on_click())
    return made


def icon_button(icon_name: str, description: str, on_click: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(icon_name))
    made.setToolTip(tooltip(description))
    made.setAccessibleName(description)
    made.clicked.connect(lambda: on_click())
    return made


def action(
    owner: QObject,
    text: str,
    on_trigger: Callable[[], object],
    shortcut: str | Sequence[str] = "",
    icon_name: str = "",
    checked: bool | None = None,
) -> QAction:
    """A menu command, which is a switch if `checked` is given."""
    made = QAction(text, owner)
    keys = [shortcut] if isinstance(shortcut, str) else shortcut
    made.setShortcuts([QKeySequence(key) for key in keys if key])
    if icon_name:
        made.setIcon(icon(icon_name))
    if checked is not None:
        made.setCheckable(True)
        made.setChecked(checked)
    made.triggered.connect(lambda: on_trigger())
    return made


def stretched(item: QWidget | QLayout, factor: int = 1) -> _Stretched:
    """In a row or a column, this item takes the spare room, in proportion to `factor`."""
    return item, factor


def row(*items: _Item, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    """Widgets and layouts side by side. None is a stretch."""
    return _filled(QHBoxLayout(), items, spacing, margin)


def column(*items: _Item, spacing: int = 10, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margin)


def _filled(layout: QBoxLayout, items: Sequence[_Item], spacing: int, margin: int) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        part, factor = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, factor)
        else:
            layout.addWidget(part, factor)
    return layout


def card(layout: QLayout) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", "card")
    layout.setContentsMargins(14, 12, 14, 12)
    frame.setLayout(layout)
    return frame


def look_like_a_list(table: QTableView) -> None:
    """Whole rows are selected, with no grid and no row numbers."""
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.verticalHeader().hide()
    table.horizontalHeader().setHighlightSections(False)


def show_error(parent: QWidget | None, message: str) -> None:
    """Shows the message over the window and returns at once."""
    logging.getLogger(__name__).warning("Shown: %s", message)
    box = _message_box(parent, message, QMessageBox.Icon.Warning)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if parent is None:
        box.exec()
    else:
        box.open()


def choose(parent: QWidget | None, question: str, verbs: Sequence[str]) -> int | None:
    """The index of the answer, or None for Cancel, which is also what Enter and Esc give."""
    box = _message_box(parent, question, QMessageBox.Icon.Question)
    answers = [box.addButton(verb, QMessageBox.ButtonRole.AcceptRole) for verb in verbs]
    cancel = box.addButton(translate("Widgets", "Cancel"), QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(cancel)
    box.exec()
    box.deleteLater()
    return next((index for index, answer in enumerate(answers) if answer is box.clickedButton()), None)


def confirm(parent: QWidget | None, question: str, verb: str) -> bool:
    return choose(parent, question, [verb]) == 0


def _message_box(parent: QWidget | None, text: str, kind: QMessageBox.Icon) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("floragui")
    box.setIcon(kind)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setText(text)
    return box


class FormDialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.cancel_button = button(self.tr("Cancel"), self.reject)
        self.save_button = button(self.tr("Save"), self.accept, primary=True)
        self.save_button.setDefault(True)

    def lay_out(self, *items: QWidget | QLayout) -> None:
        self.setLayout(column(*items, row(None, self.cancel_button, self.save_button), margin=16))


class IconPicture(QWidget):
    """Unlike a label's pixmap, it follows a change of theme or of screen."""

    def __init__(self, shown: QIcon, side_px: int) -> None:
        super().__init__()
        self._icon = shown
        self.setFixedSize(side_px, side_px)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())


class EmptyState(QWidget):
    """Stands in for content that is not there yet, and says what to do next."""

    def __init__(self, icon_name: str, title: str, hint: str, button: QPushButton | None = None) -> None:
        super().__init__()
        picture = row(None, IconPicture(icon(icon_name, "disabled"), 48), None)
        self.title = text_label(title, "title", wrap=True)
        self.hint = text_label(hint, "muted", wrap=True)
        for label in (self.title, self.hint):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        texts = QWidget()
        texts.setMaximumWidth(480)
        texts.setLayout(column(None, picture, self.title, self.hint, row(None, button, None), None))
        self.setLayout(row(None, stretched(texts, 100), None, margin=16))

    def set_text(self, title: str, hint: str) -> None:
        self.title.setText(title)
        self.hint.setText(hint)
