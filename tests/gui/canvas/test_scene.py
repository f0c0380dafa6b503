from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QImage

from floragui.core.boxes import Boxes
from floragui.core.frame import Frame
from floragui.gui.canvas.content import NO_ROWS, CanvasContent
from floragui.gui.canvas.scene import Scene
from floragui.gui.canvas.viewport import Viewport


@pytest.mark.parametrize(("count", "ratio"), [(60, 1), (60, 2), (1203, 1.25)])
def test_painting_only_what_changed_gives_the_picture_that_painting_all_does(qapp, count, ratio):
    rng, view = np.random.default_rng(0), Viewport()
    view.set_photo_size((1200, 800))
    picture = QImage(1200, 800, QImage.Format.Format_RGB32)
    picture.fill("green")
    corners = rng.integers(0, 700, (count, 2))
    boxes = Boxes.of(np.hstack([corners, corners + 90]), rng.choice(["bud", "bloom"], count).tolist())
    frame, scene = Frame([(50, 60), (1100, 40), (1150, 700), (80, 750)]), Scene(view)
    scene.picture = picture
    for step in range(16):
        row, xyxy = rng.integers(len(boxes)), boxes.xyxy.copy()
        xyxy[row] += 17 * (step % 4 == 0)
        boxes = replace(boxes, xyxy=xyxy, difficult=np.arange(len(boxes)) == step // 3)
        boxes = boxes[:-1] if step % 4 == 1 else boxes
        everywhere = np.ones(len(boxes), bool)
        scene.content = CanvasContent(boxes, np.arange(len(boxes)) % 3 == 0, everywhere, everywhere, frame)
        scene.selection = np.array([step]) if step % 4 == 2 else scene.selection
        scene.lifted = scene.selection if step % 8 == 3 else NO_ROWS
        scene.invalidate()
        fresh = Scene(view)
        for name in ("picture", "content", "selection", "lifted"):
            setattr(fresh, name, getattr(scene, name))
        assert scene.render(ratio) == fresh.render(ratio), step
