"""What follows the pointer. It is drawn over the finished scene at every move."""

import numpy as np
from PySide6.QtGui import QPainter

from floragui.gui.canvas import marks
from floragui.gui.canvas.mouse import Mouse
from floragui.gui.canvas.scene import Scene
from floragui.gui.canvas.surface import Surface, Tool
from floragui.gui.widgets import theme


def paint_overlay(painter: QPainter, canvas: Surface, mouse: Mouse) -> None:
    scene = canvas.scene
    if mouse.gesture:
        mouse.gesture.paint(painter)
    elif canvas.tool is Tool.FRAME:
        _paint_frame_corners(painter, scene, mouse)
    else:
        if canvas.tool is not Tool.DRAW and (hovered := mouse.hovered()) is not None:
            _paint_hover(painter, scene, hovered)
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


def _paint_hover(painter: QPainter, scene: Scene, row: int) -> None:
    box = scene.content.boxes[[row]]
    name, colour = box.label[0], theme.class_colour(box.label[0])
    marks.paint_box(painter, scene.view, box.xyxy[0], colour, outlined=False)
    text = f"{name}  {box.score[0]:.2f}" if scene.content.suggested[row] else name
    marks.paint_tag(painter, scene.view, box.xyxy[0], text, colour)
