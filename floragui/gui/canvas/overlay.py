"""What follows the pointer. It is drawn over the finished scene at every move."""

import numpy as np
from PySide6.QtGui import QPainter

from floragui.core.boxes import Boxes
from floragui.gui.canvas import marks
from floragui.gui.canvas.dots import Kind, paint_dots, radius_px
from floragui.gui.canvas.mouse import Aim, Mouse
from floragui.gui.canvas.scene import Scene
from floragui.gui.canvas.surface import Surface, Tool
from floragui.gui.widgets import theme

_MOST_FAINT = 400  # on screen; more are too small to judge, and would slow every move


def paint_overlay(painter: QPainter, canvas: Surface, mouse: Mouse) -> None:
    scene = canvas.scene
    if canvas.tool is Tool.REVIEW:
        _paint_faint(painter, scene)
    if mouse.gesture:
        mouse.gesture.paint(painter)
    elif canvas.tool is Tool.FRAME:
        _paint_frame_corners(painter, scene, mouse)
    elif canvas.tool is Tool.REVIEW:
        _paint_aim(painter, canvas, mouse.aim())
    else:
        if canvas.tool is not Tool.DRAW and (hovered := mouse.hovered()) is not None:
            _paint_hover(painter, scene, scene.content.boxes[[hovered]], scene.content.suggested[hovered])
        if len(scene.selection) == 1:
            box = scene.content.boxes[scene.selection]
            marks.paint_handles(painter, scene.view, box.xyxy[0], theme.class_colour(box.label[0]))
    if mouse.position is not None and (canvas.always_crosshair or canvas.tool is Tool.DRAW):
        marks.paint_crosshair(painter, scene.view, mouse.position)


def _paint_frame_corners(painter: QPainter, scene: Scene, mouse: Mouse) -> None:
    if mouse.new_corners:
        pointer = [] if mouse.position is None else [scene.view.to_photo(mouse.position)]
        corners = np.array(mouse.new_corners + pointer)
        marks.paint_frame(painter, scene.view, corners, closed=len(corners) == 4, handles=True)
    elif frame := scene.content.frame:
        marks.paint_frame(painter, scene.view, np.array(frame.corners), closed=True, handles=True)


def _paint_faint(painter: QPainter, scene: Scene) -> None:
    faint, ratio = scene.content.faint, painter.device().devicePixelRatioF()
    points = scene.view.to_screen(scene.content.faint_centres)
    on_screen = ((points >= 0) & (points <= scene.view.size)).all(axis=1)
    if on_screen.sum() > _MOST_FAINT:
        return
    painter.save()
    painter.scale(1 / ratio, 1 / ratio)
    radius = radius_px(scene.look.line_width) * ratio
    for number, name in enumerate(faint.names):
        chosen = points[on_screen & (faint.class_id == number)]
        paint_dots(painter, chosen * ratio, theme.class_colour(name), Kind.FAINT, radius)
    painter.restore()


def _paint_aim(painter: QPainter, canvas: Surface, aim: Aim) -> None:
    scene, content = canvas.scene, canvas.scene.content
    if aim.removes is not None:
        box = content.boxes[[aim.removes]]
        _paint_hover(painter, scene, box, content.suggested[aim.removes])
        marks.paint_crosses(painter, scene.view, box.centres)
    elif aim.takes_faint is not None:
        _paint_hover(painter, scene, content.faint[[aim.takes_faint]], True, outlined=True)
    elif aim.adds is not None:
        marks.paint_box(painter, scene.view, aim.adds, canvas.drawing_colour, outlined=True)


def _paint_hover(painter: QPainter, scene: Scene, box: Boxes, scored: bool, outlined: bool = False) -> None:
    name, colour = box.label[0], theme.class_colour(box.label[0])
    marks.paint_box(painter, scene.view, box.xyxy[0], colour, outlined or scene.content.as_dots)
    marks.paint_tag(
        painter, scene.view, box.xyxy[0], f"{name}  {box.score[0]:.2f}" if scored else name, colour
    )
