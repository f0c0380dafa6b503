"""Short interruptions: asking for a class or a file's name, and waiting for a change to many photos."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QEventLoop, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import (
    QCompleter,
    QDialog,
    QFileDialog,
    QLineEdit,
    QListWidget,
    QProgressDialog,
    QWidget,
)

from floragui.core.errors import Cancelled, FloraError, Problem
from floragui.core.progress import Progress
from floragui.core.translation import translate
from floragui.formats.labels.label_file import class_name
from floragui.gui.widgets.basics import button, column, row, show_error, text_label

_Result = TypeVar("_Result")


class ClassPrompt(QDialog):
    """Opens at the pointer with a name selected, so that Enter repeats it and typing replaces it."""

    def __init__(self, parent: QWidget, question: str, names: Sequence[str], offered: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("Class"))
        self.field = QLineEdit(offered)
        self.field.selectAll()
        completer = QCompleter(list(names), self)
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        self.field.setCompleter(completer)
        self.known = QListWidget()
        self.known.setMaximumHeight(150)
        self.known.addItems(names)
        self.known.itemClicked.connect(lambda item: self.field.setText(item.text()))
        self.known.itemDoubleClicked.connect(self.accept)
        ok = button(self.tr("OK"), self.accept, primary=True)
        ok.setDefault(True)
        ok.setEnabled(bool(offered))
        self.field.textChanged.connect(lambda text: ok.setEnabled(bool(class_name(text))))
        buttons = row(None, button(self.tr("Cancel"), self.reject), ok)
        self.setLayout(column(text_label(question, wrap=True), self.field, self.known, buttons, margin=12))
        self.known.setVisible(bool(names))
        self.resize(300, self.sizeHint().height())
        room, pointer = parent.screen().availableGeometry(), QCursor.pos()
        self.move(
            min(pointer.x(), room.right() - self.width()),
            min(pointer.y(), room.bottom() - self.height() - 40),
        )


def ask_class(parent: QWidget, question: str, names: Sequence[str], offered: str | None = None) -> str | None:
    prompt = ClassPrompt(parent, question, names, offered or "")
    name = class_name(prompt.field.text()) if prompt.exec() else ""
    prompt.deleteLater()
    return name or None


def ask_save_path(parent: QWidget, suggestion: Path, kinds: dict[str, str]) -> Path | None:
    """`kinds` maps each description to its extension, which is added if the user leaves it out."""
    filters = {f"{name} (*{suffix})": suffix for name, suffix in kinds.items()}
    dialog = QFileDialog(parent, directory=str(suggestion), filter=";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds.values())))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path


def show_unrenamed(parent: QWidget, problems: Sequence[Problem]) -> None:
    if problems:
        text = translate(
            "ClassPanel", "These files could not be read, and keep the old name if they have it:"
        )
        show_error(parent, "\n".join([text, *(problem.file for problem in problems[:12])]))


class _Waiting(Progress):
    def __init__(self, dialog: QProgressDialog) -> None:
        self._dialog = dialog

    def show(self, done: float, total: float, stage: str = "") -> None:
        self._dialog.setValue(round(100 * done / max(total, 1)))
        # Input only once the dialog is up to receive it, so that nothing is edited meanwhile.
        flags = QEventLoop.ProcessEventsFlag
        QCoreApplication.processEvents(
            flags.AllEvents if self._dialog.isVisible() else flags.ExcludeUserInputEvents
        )

    @property
    def cancelled(self) -> bool:
        return self._dialog.wasCanceled()


def wait_for(parent: QWidget, title: str, work: Callable[[Progress], _Result]) -> _Result | None:
    """Runs on the window's thread, which the editor belongs to. None if it failed or was cancelled."""
    dialog = QProgressDialog(title, translate("Widgets", "Cancel"), 0, 101, parent)
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.setMinimumDuration(400)
    try:
        return work(_Waiting(dialog))
    except Cancelled:
        return None
    except FloraError as error:
        show_error(parent, str(error))
        return None
    finally:
        dialog.reset()
        dialog.deleteLater()
