"""The part of the canvas that the mouse and its gestures act on: the scene, the tool and the signals."""

from enum import Enum, auto

from PySide6.QtCore import QPoint, QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from floragui.gui.canvas.preview import Preview
from floragui.gui.canvas.scene import Scene
from floragui.gui.canvas.viewport import Viewport


class Tool(Enum):
    SELECT = auto()
    DRAW = auto()
    REVIEW = auto()  # a click or a stroke removes marks or adds them; elsewhere a drag draws
    FRAME = auto()


class Surface(QWidget):
    selected = Signal(object)  # rows
    drawn = Signal(object)  # xyxy
    reshaped = Signal(object, object)  # rows, xyxy
    dropped = Signal(object, object)  # rows, xyxy: dragged with the right button
    add_requested = Signal(object)  # xyxy, as the preview has it
    remove_requested = Signal(object)  # rows
    faint_taken = Signal(object)  # rows of the faint boxes
    nudged = Signal(int, int)
    frame_placed = Signal(object)  # corners
    menu_requested = Signal(QPoint)
    escaped = Signal()
    released = Signal()
    painted = Signal()
    pointer_moved = Signal()
    view_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.view = Viewport()
        self.scene = Scene(self.view)
        self.preview = Preview()
        self.tool = Tool.SELECT
        self.editable = True
        self.always_square = self.always_crosshair = self.wheel_zooms = False
        self.drawing_colour = QColor("white")
        self.at_rest = QTimer(self, singleShot=True, interval=120)

    @property
    def ready(self) -> bool:
        return self.scene.picture is not None

    def redraw(self) -> None:
        self.scene.invalidate()
        self.update()

    def view_moved(self) -> None:
        """While the view moves the photo is scaled roughly, and smoothly once it rests."""
        self.scene.smooth = False
        self.at_rest.start()
        self.redraw()
        self.view_changed.emit()
