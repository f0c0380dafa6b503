"""What is done to both programs. Runs on Python 3.9 with PyQt5, and on today's with PySide6."""

import time
from functools import partial

WINDOW = (1600, 1000)
LONE_BOX = (1500, 1200, 1600, 1300)
EMPTY_SPOT = (1900, 1400)
LOOK_SECONDS = 0.6  # a person's shortest look at a photo; the programs may use it to fetch ahead


class Script:
    """A subclass supplies `window`, `canvas`, `is_shown`, `jump_to`, `zoom_to` and `on_canvas`."""

    def __init__(self, core, gui, test):
        self.core, self.gui, self.test, self.qt = core, gui, test, core.Qt
        self.app = core.QCoreApplication.instance()

    def timed(self, act):
        started = time.perf_counter()
        act()
        self.wait_until_shown()
        return 1000 * (time.perf_counter() - started)

    def wait_until_shown(self):
        self.app.processEvents()
        while not self.is_shown():
            time.sleep(0.001)
            self.app.processEvents()
        self.app.sendPostedEvents()

    def rest(self, seconds=LOOK_SECONDS):
        loop = self.core.QEventLoop()
        self.core.QTimer.singleShot(int(1000 * seconds), loop.quit)
        loop.exec()

    def prepare(self):
        self.window.showNormal()
        self.window.resize(*WINDOW)
        self.window.activateWindow()
        self.rest()

    def step(self):
        self.test.QTest.keyClick(self.canvas, self.qt.Key.Key_D)

    def photos(self):
        times = {"step": [], "jump": []}
        for act, name in [(self.step, "step")] * 7 + [
            (partial(self.jump_to, n), "jump") for n in (36, 12, 30, 18, 24)
        ]:
            self.rest()
            times[name].append(self.timed(act))
        return times

    def mouse(self, kind, place, held):
        """`place` is on the screen, since LabelImg pans by moving its canvas."""
        buttons, types = self.qt.MouseButton, self.core.QEvent.Type
        button = buttons.NoButton if kind == "MouseMove" else buttons.LeftButton
        local, screen = self.core.QPointF(self.canvas.mapFromGlobal(place)), self.core.QPointF(place)
        down, plain = buttons.LeftButton if held else buttons.NoButton, self.qt.KeyboardModifier.NoModifier
        self.app.sendEvent(
            self.canvas, self.gui.QMouseEvent(getattr(types, kind), local, screen, button, down, plain)
        )

    def wheel(self, place, notches):
        point, qt = self.core.QPoint, self.qt
        places = self.core.QPointF(self.canvas.mapFromGlobal(place)), self.core.QPointF(place)
        keys = qt.MouseButton.NoButton, qt.KeyboardModifier.ControlModifier
        event = self.gui.QWheelEvent(
            *places, point(), point(0, 120 * notches), *keys, qt.ScrollPhase.NoScrollPhase, False
        )
        self.app.sendEvent(self.canvas, event)

    def on_screen(self, x, y):
        return self.canvas.mapToGlobal(self.core.QPoint(*map(round, self.on_canvas(x, y))))

    def sweep(self, start, held):
        """Out and back again, which leaves the boxes as they were."""
        self.mouse("MouseMove", start, False)
        if held:
            self.mouse("MouseButtonPress", start, True)
        self.rest(0.2)
        path = [start + self.core.QPoint(4 * n, 2 * n) for n in [*range(1, 21), *range(19, -1, -1)]]
        times = [self.timed(partial(self.mouse, "MouseMove", place, held)) for place in path]
        if held:
            self.mouse("MouseButtonRelease", start, False)
        return times

    def carries(self, start):
        """Moves a box to and fro, letting go of it each time."""
        ends, times = [start, start + self.core.QPoint(24, 12)], {"lift": [], "drop": []}
        for _ in range(20):
            self.mouse("MouseMove", ends[0], False)
            self.mouse("MouseButtonPress", ends[0], True)
            self.rest(0.05)
            times["lift"].append(self.timed(partial(self.mouse, "MouseMove", ends[1], True)))
            times["drop"].append(self.timed(partial(self.mouse, "MouseButtonRelease", ends[1], False)))
            self.rest()
            ends.reverse()
        return times

    def frames(self):
        box_middle = self.on_screen((LONE_BOX[0] + LONE_BOX[2]) / 2, (LONE_BOX[1] + LONE_BOX[3]) / 2)
        times = {"hover": self.sweep(box_middle, False), "drag": self.sweep(box_middle, True)}
        times.update(self.carries(box_middle))
        turns = ([1] * 8 + [-1] * 8) * 2
        times["zoom"] = [self.timed(partial(self.wheel, box_middle, notches)) for notches in turns]
        self.zoom_to(0.5)
        self.rest()
        times["pan"] = self.sweep(self.on_screen(*EMPTY_SPOT), True)
        return times

    def run(self, task, started_at):
        self.wait_until_shown()
        if task == "start":
            return {"seconds": time.time() - started_at}
        self.prepare()
        return {**(self.photos() if task == "edit" else {}), **self.frames()}
