"""A careful reviewer at the real window, of this version or of 0.2.0. It takes the place of the event loop.

It knows the true boxes, and of the program only what is on screen: the marks, and what pointing lights up.
Pointing is free. Each click, drag, key and notch of the wheel is one gesture.
"""

import json
import os
import runpy
import sys
import time
from itertools import product
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMainWindow
from scipy.optimize import linear_sum_assignment

from floragui.core.boxes import paired_iou

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
MOST_MARKS_A_STROKE = 6
# Places to try in a box, as shares of its sides, from the middle outwards.
PLACES = sorted(
    product(np.linspace(0.1, 0.9, 5), repeat=2), key=lambda at: np.hypot(at[0] - 0.5, at[1] - 0.5)
)


def middles(xyxy):
    return (xyxy[..., :2] + xyxy[..., 2:]) / 2


def places_in(box):
    return box[:2] + (box[2:] - box[:2]) * np.array(PLACES)


class Reviewer:
    """0.2.0 by its manual: X on a false box, and a double click on a missed object."""

    def __init__(self, measure):
        self.measure, self.gestures = measure, 0
        self.window = next(top for top in QApplication.topLevelWidgets() if isinstance(top, QMainWindow))
        self.handle = self.window.windowHandle()
        self.window.showNormal()
        self.window.resize(1366, 700)
        self.window.activateWindow()
        self.wait(lambda: self.window.view is not None)
        self.page = self.window.view.page("annotate")
        self.canvas = self.page.canvas

    # Looking

    @property
    def marks(self):
        return self.canvas.scene.content.boxes.xyxy

    def fits(self, marks, truth):
        """As the marks will be written, in whole pixels."""
        marks, truth = np.rint(marks).reshape(-1, 1, 4), truth.reshape(1, -1, 4)
        if self.measure == "iou":
            return paired_iou(marks, truth) >= 0.5
        return ((middles(marks) >= truth[..., :2]) & (middles(marks) <= truth[..., 2:])).all(axis=2)

    def pairs(self, marks, truth):
        fits = self.fits(marks, truth)
        mark, true = linear_sum_assignment(fits, maximize=True)
        return mark[fits[mark, true]], true[fits[mark, true]]

    def false(self):
        return np.setdiff1d(np.arange(len(self.marks)), self.pairs(self.marks, self.truth)[0])

    def missed(self):
        return np.delete(self.truth, self.pairs(self.marks, self.truth)[1], axis=0)

    # The hand

    def wait(self, until=lambda: True):
        QApplication.processEvents()
        while not until():
            time.sleep(0.002)
            QApplication.processEvents()

    def at(self, point):
        return self.canvas.mapTo(self.window, QPoint(*np.rint(self.canvas.view.to_screen(point)).astype(int)))

    def point(self, point):
        QTest.mouseMove(self.handle, self.at(point))

    def key(self, key, modifiers=PLAIN):
        self.gestures += 1
        QTest.keyClick(self.handle, key, modifiers)

    def click(self, point):
        self.gestures += 1
        QTest.mouseClick(self.handle, LEFT, PLAIN, self.at(point))

    def drag(self, path):
        self.gestures += 1
        self.point(path[0])
        QTest.mousePress(self.handle, LEFT, PLAIN, self.at(path[0]))
        for point in path[1:]:
            self.point(point)
        QTest.mouseRelease(self.handle, LEFT, PLAIN, self.at(path[-1]))

    # The work

    def take_tools(self):
        pass

    def remove_some(self, false):
        for row in false:
            for place in places_in(self.marks[row]):
                self.point(place)
                if self.canvas.mouse.hovered() == row:
                    return self.key(Qt.Key.Key_X)
        # Smaller boxes cover it, so it is chosen in the list of boxes.
        self.gestures += 1
        self.page.desk.select(false[:1])
        self.key(Qt.Key.Key_Delete)

    def add_some(self, missed):
        """W and a drag cost as much as a double click, and never give a wrong box."""
        self.key(Qt.Key.Key_W)
        self.drag(missed[0].reshape(2, 2))

    def correct(self, truth):
        """Returns the gestures, and how many marks were added or removed."""
        self.truth, before = np.array(truth).reshape(-1, 4), {tuple(box) for box in self.marks.round()}
        for _ in range(10 * (len(truth) + len(before)) + 1):
            if len(false := self.false()):
                self.remove_some(false)
            elif len(missed := self.missed()):
                self.add_some(missed)
            else:
                return self.gestures, len(before ^ {tuple(box) for box in self.marks.round()})
        sys.exit(f"{self.page.desk.key} could not be made to match.")

    def go_on(self):
        self.key(Qt.Key.Key_Return)

    def work(self, truth):
        results = []
        for number in range(len(truth)):
            self.wait(lambda: self.canvas.ready)
            self.gestures = 0
            if number == 0:
                self.take_tools()
            results.append(self.correct(truth.pop(self.page.desk.key)))
            if not len(self.marks):
                self.key(Qt.Key.Key_D)
            else:
                self.go_on()
        return results


class WithClickTool(Reviewer):
    """0.2.0 at its best: with E in hand, one drag adds any box."""

    def take_tools(self):
        self.key(Qt.Key.Key_E)

    def add_some(self, missed):
        self.drag(missed[0].reshape(2, 2))


class WithReviewTool(Reviewer):
    def take_tools(self):
        self.key(Qt.Key.Key_E)
        # Pressing O settles the view, which would otherwise follow each photo's crowding.
        self.key(Qt.Key.Key_O)
        if self.canvas.scene.content.as_dots != (self.measure == "counting"):
            self.key(Qt.Key.Key_O)

    def aim_at(self, point):
        self.point(point)
        return self.canvas.mouse.aim()

    def stroke(self, rows, centres, passed, hits):
        """From mark to nearest mark in straight lines, for as long as they touch no mark that must stay."""
        start = next((row for row in rows[np.argsort(centres[rows, 0])] if hits(row)), None)
        if start is None:
            return False
        on_screen = self.canvas.view.to_photo(np.rint(self.canvas.view.to_screen(centres)))
        path, left = [on_screen[start]], set(rows) - {start}
        while left and len(rows) - len(left) < MOST_MARKS_A_STROKE:
            by_distance = sorted(left, key=lambda row: np.hypot(*(centres[row] - path[-1])))
            legs = (
                (row, set(passed(path[-1], on_screen[row], self.canvas.view.scale))) for row in by_distance
            )
            row, touched = next(
                ((row, touched) for row, touched in legs if touched <= set(rows)), (None, None)
            )
            if row is None:
                break
            path.append(on_screen[row])
            left -= touched | {row}
        self.drag(path)
        return True

    def remove_some(self, false):
        content, centres = self.canvas.scene.content, middles(self.marks)
        if not self.stroke(
            false, centres, content.dots_along, lambda row: self.aim_at(centres[row]).removes == row
        ):
            super().remove_some(false)

    def add_some(self, missed):
        content = self.canvas.scene.content
        faint, centres = self.pairs(content.faint.xyxy, missed)[0], content.faint.centres
        if self.stroke(
            faint, centres, content.faint_along, lambda row: self.aim_at(centres[row]).takes_faint == row
        ):
            return
        box = missed[0]
        for place in places_in(box):
            if (previewed := self.aim_at(place).adds) is not None and self.fits(previewed, box).all():
                return self.click(place)
        for corners in (box[[0, 1, 2, 3]], box[[2, 3, 0, 1]], box[[0, 3, 2, 1]], box[[2, 1, 0, 3]]):
            if self.aim_at(corners[:2]).adds is not None:  # A drag from a mark would be a stroke.
                return self.drag(corners.reshape(2, 2))
        super().add_some(missed)
        self.key(Qt.Key.Key_E)

    def go_on(self):
        self.key(Qt.Key.Key_Return)
        if self.page.blind_count.task:
            self.key(Qt.Key.Key_Escape)
        self.wait(lambda: not (self.page.desk.editor.unsaved or self.page.tuning.busy))


def main(*_):
    reviewer = {"manual": Reviewer, "click_tool": WithClickTool, "review_tool": WithReviewTool}[way]
    print(json.dumps(reviewer(measure).work(json.loads(Path(truth_file).read_text()))), flush=True)
    os._exit(0)


folder, truth_file, way, measure = sys.argv[1:]
QApplication.exec = main
sys.argv = ["floragui", folder]
runpy.run_module("floragui", run_name="__main__")
