"""Runs in LabelImg's own environment."""

import json
import os
import sys

from labelImg.labelImg import get_main_app
from PyQt5 import QtCore, QtGui, QtTest

from benchmarks.editing.script import Script


class LabelImg(Script):
    def __init__(self, window):
        super().__init__(QtCore, QtGui, QtTest)
        self.window, self.canvas = window, window.canvas

    def is_shown(self):
        return True  # it loads a photo within the event that asks for it

    def jump_to(self, place):
        self.window.file_item_double_clicked(self.window.file_list_widget.item(place))

    def zoom_to(self, scale):
        self.window.set_zoom(round(100 * scale))

    def on_canvas(self, x, y):
        offset = self.canvas.offset_to_center()
        return (x + offset.x()) * self.canvas.scale, (y + offset.y()) * self.canvas.scale


task, started_at, folder = sys.argv[1:]
app, window = get_main_app(["labelImg", *([folder, os.devnull, folder] if folder else [])])
print(json.dumps(LabelImg(window).run(task, float(started_at))), flush=True)
os._exit(0)  # closing would ask about the dragged box
