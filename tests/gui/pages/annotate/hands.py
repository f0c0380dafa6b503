"""Works the window as a person does. Events enter at the window, so focus and shortcuts are real."""

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu

from floragui.core.boxes import Boxes
from floragui.project.labels.read import read_labels

LEFT, RIGHT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton
PLAIN, CTRL = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier

SMALL, BIG, FAR = [160, 160, 240, 240], [100, 100, 400, 300], [800, 500, 900, 600]
SURE = [[100, 100, 200, 200], [800, 100, 900, 200], [100, 600, 200, 700], [800, 600, 900, 700]]
FAINT = [400, 200, 460, 330]
SUGGESTED = Boxes.of([*SURE, FAINT], ["bud"] * 5, [0.9, 0.8, 0.53, 0.7, 0.2])


class Hands:
    """Points are in photo pixels."""

    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.page = window.view.page("annotate")
        self.canvas, self.desk, self.workspace = self.page.canvas, self.page.desk, self.page.workspace
        self.wait_for_photo()

    def wait_for_photo(self):
        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: bool(self.canvas.ready or self.desk.photo_problem))

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self.window.windowHandle(), combination.key(), combination.keyboardModifiers())
            self.wait_for_photo()

    def at(self, point):
        x, y = self.canvas.view.to_screen(point)
        return self.canvas.mapTo(self.window, QPoint(round(x), round(y)))

    def hover(self, point):
        # Qt drops a move to where the pointer already is, as it may be from the test before.
        QTest.mouseMove(self.window.windowHandle(), self.at(point) + QPoint(1, 0))
        QTest.mouseMove(self.window.windowHandle(), self.at(point))

    def click(self, point, modifiers=PLAIN, button=LEFT):
        self.hover(point)
        QTest.mouseClick(self.window.windowHandle(), button, modifiers, self.at(point))

    def double_click(self, point):
        QTest.mouseDClick(self.window.windowHandle(), LEFT, PLAIN, self.at(point))

    def drag(self, start, end, modifiers=PLAIN, button=LEFT, meanwhile=lambda: None):
        handle, first, last = self.window.windowHandle(), self.at(start), self.at(end)
        QTest.mouseMove(handle, first)
        QTest.mousePress(handle, button, modifiers, first)
        QTest.mouseMove(handle, (first + last) / 2)
        self.canvas.repaint()
        meanwhile()
        QTest.mouseMove(handle, last)
        QTest.mouseRelease(handle, button, modifiers, last)

    def draw(self, box):
        self.press("W")
        self.drag(box[:2], box[2:])

    def wheel(self, point, notches, modifiers=PLAIN):
        where = QPointF(self.canvas.mapFrom(self.window, self.at(point)))
        phase, buttons = Qt.ScrollPhase.NoScrollPhase, Qt.MouseButton.NoButton
        event = QWheelEvent(
            where, where, QPoint(), QPoint(0, 120 * notches), buttons, modifiers, phase, False
        )
        QApplication.sendEvent(self.canvas, event)

    def click_widget(self, widget, where=None):
        point = widget.mapTo(self.window, where or widget.rect().center())
        QTest.mouseClick(self.window.windowHandle(), LEFT, PLAIN, point)

    def pick(self, drop_down, text):
        self.click_widget(drop_down)
        for _ in range(drop_down.findText(text) - drop_down.currentIndex()):
            QTest.keyClick(drop_down.view(), Qt.Key.Key_Down)
        QTest.keyClick(drop_down.view(), Qt.Key.Key_Return)
        self.window.activateWindow()
        QApplication.processEvents()

    def choose_in_menu(self, text):
        menu = QApplication.activePopupWidget()
        assert isinstance(menu, QMenu)
        entry = next(entry for entry in menu.actions() if entry.text() == text)
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(entry).center())

    def answer(self, *answers):
        """Answers the next dialogs in turn: by the button of that name, else by typing it."""

        def reply():
            dialog = QApplication.activeModalWidget()
            if dialog is None:
                self.answer(*answers)
                return
            if len(answers) > 1:
                self.answer(*answers[1:])
            buttons = {button.text(): button for button in dialog.findChildren(QAbstractButton)}
            if answers[0] in buttons:
                QTest.mouseClick(buttons[answers[0]], LEFT)
            else:
                QTest.keyClicks(dialog.field, answers[0])
                dialog.field.completer().popup().hide()
                QTest.keyClick(dialog.field, Qt.Key.Key_Return)
            self.window.activateWindow()

        QTimer.singleShot(5, self.window, reply)

    @property
    def boxes(self):
        return self.desk.shown.boxes.xyxy.tolist()

    @property
    def labels(self):
        return self.desk.shown.boxes.label

    @property
    def selected(self):
        return self.desk.shown.boxes.xyxy[self.desk.selection].tolist()

    @property
    def message(self):
        return self.window.statusBar().currentMessage()

    def on_disk(self, key=None):
        """The label file, once autosave has had its turn."""
        self.qtbot.waitUntil(lambda: not self.workspace.editor.unsaved)
        return read_labels(self.workspace.project, key or self.desk.key)


def near(box, expected):
    """A screen pixel is nearly two of the photo's."""
    return all(abs(a - b) <= 2 for a, b in zip(box, expected, strict=True))
