"""Zoom, and what the canvas shows."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QColorDialog, QFormLayout, QMenu, QSlider, QWidget, QWidgetAction

from floragui.gui.canvas.photo_layer import Tone
from floragui.gui.canvas.view import Canvas
from floragui.gui.pages.annotate.commands.base import Commands
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.widgets import theme
from floragui.gui.widgets.basics import button
from floragui.settings import setting, store_setting

_ZOOM_STEP = 0.1
_BRIGHTNESS_STEP = 15


class ViewCommands(Commands):
    def __init__(self, desk: Desk, canvas: Canvas) -> None:
        super().__init__(desk, canvas)
        command, switch = self.command, self.switch
        self.zoom_in = command(
            self.tr("Zoom in"), partial(self._zoom, 1), ["Ctrl++", "+"], "zoom-in", repeats=True
        )
        self.zoom_out = command(
            self.tr("Zoom out"), partial(self._zoom, -1), ["Ctrl+-", "-"], "zoom-out", repeats=True
        )
        self.actual_size = command(self.tr("Zoom to 100%"), partial(canvas.zoom_to, 1.0), "Ctrl+=")
        self.fit_window = command(
            self.tr("Fit the window"), partial(self._fit, "window"), "Ctrl+F", "maximize"
        )
        self.fit_width = command(self.tr("Fit the width"), partial(self._fit, "width"), "Ctrl+Shift+F")
        self.hide_all = command(self.tr("Hide all boxes"), partial(self._hide, True), "Ctrl+H", "eye-off")
        self.show_all = command(self.tr("Show all boxes"), partial(self._hide, False), "Ctrl+A")
        self.line_colour = command(
            self.tr("Line colour of the current class…"),
            self.pick_colour,
            "Ctrl+L",
            needs=lambda: desk.current_class,
        )
        self.captions = switch(
            self.tr("Class names on boxes"),
            "captions",
            False,
            partial(self._set, "show_captions"),
            "Ctrl+Shift+P",
            "tag",
        )
        self.grid = switch(
            self.tr("Quadrant grid"), "grid", True, partial(self._set, "show_grid"), "G", "grid-2x2"
        )
        self.crosshair = switch(
            self.tr("Always show the crosshair"),
            "crosshair",
            False,
            partial(setattr, canvas, "always_crosshair"),
        )
        self.wheel_zooms = switch(
            self.tr("The wheel zooms without Ctrl"),
            "wheel_zooms",
            False,
            partial(setattr, canvas, "wheel_zooms"),
        )
        self.dots = command(
            self.tr("Dots in place of boxes"), self._toggle_dots, "O", "circle-dot", checked=False
        )
        marks = {
            "auto": self.tr("Dots where boxes would crowd"),
            "dots": self.tr("Dots"),
            "boxes": self.tr("Boxes"),
        }
        self.marks = self._choices(self.tr("Marks"), "marks", "auto", marks, desk.choose_marks)
        widths = {1: self.tr("Thin"), 2: self.tr("Medium"), 3: self.tr("Thick"), 4: self.tr("Very thick")}
        self.line_width = self._choices(self.tr("Line width"), "line_width", 2, widths, self._set_line_width)
        desk.changed.connect(lambda: self.dots.setChecked(desk.shown.as_dots))
        self.brightness, self.contrast = self._slider(), self._slider()
        self.brighter = command(self.tr("Brighter"), partial(self._brighten, 1), "B", repeats=True)
        self.darker = command(self.tr("Darker"), partial(self._brighten, -1), "Shift+B", repeats=True)
        self.tone_menu = self._tone_menu()

    def pick_colour(self, name: str | None = None) -> None:
        name = name or self.desk.current_class or ""
        if (colour := QColorDialog.getColor(theme.class_colour(name), self.canvas)).isValid():
            theme.choose_class_colour(name, colour)
            self.desk.class_changed.emit()

    def _choices(
        self, title: str, name: str, default: object, texts: Mapping[Any, str], apply: Callable[[Any], object]
    ) -> QMenu:
        """A menu whose choice is remembered between runs."""

        def choose(value: object) -> None:
            store_setting(name, value)
            apply(value)

        menu, group = QMenu(title, self.canvas), QActionGroup(self)
        chosen = stored if (stored := setting(name, default)) in texts else default
        for value, text in texts.items():
            menu.addAction(
                group.addAction(self.command(text, partial(choose, value), checked=value == chosen))
            )
        apply(chosen)
        return menu

    def _toggle_dots(self) -> None:
        _, dots, boxes = self.marks.actions()
        (boxes if self.desk.shown.as_dots else dots).trigger()

    def _set_line_width(self, width: int) -> None:
        self.canvas.scene.look = replace(self.canvas.scene.look, line_width=width)
        self.canvas.redraw()

    def _set(self, option: str, on: bool) -> None:
        setattr(self.canvas.scene, option, on)
        self.canvas.redraw()

    def _zoom(self, direction: int) -> None:
        scale = self.canvas.view.scale
        # Ten points at a time, as in LabelImg, until that would be too little to notice.
        self.canvas.zoom_to(scale + direction * max(_ZOOM_STEP, scale / 20 if scale > 2 else 0))

    def _fit(self, fit: Literal["window", "width"]) -> None:
        self.desk.enter_cell(None)
        self.canvas.view.fit_to(fit)
        self.canvas.view_moved()

    def _hide(self, hidden: bool) -> None:
        desk = self.desk
        desk.all_hidden, desk.hidden_ids, desk.only_class = hidden, set(), None
        desk.refresh()
        self.say(self.tr("Boxes are hidden. Ctrl+A shows them.") if hidden else "")

    def _slider(self) -> QSlider:
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(-100, 100)
        slider.setMinimumWidth(170)
        slider.valueChanged.connect(self._apply_tone)
        return slider

    def _brighten(self, direction: int) -> None:
        self.brightness.setValue(self.brightness.value() + direction * _BRIGHTNESS_STEP)

    def _apply_tone(self) -> None:
        self.canvas.scene.tone = Tone(self.brightness.value(), self.contrast.value())
        self.canvas.view_moved()

    def _reset_tone(self) -> None:
        self.brightness.setValue(0)
        self.contrast.setValue(0)

    def _tone_menu(self) -> QMenu:
        menu = QMenu(self.tr("Brightness and contrast"), self.canvas)
        panel = QWidget()
        form = QFormLayout(panel)
        form.addRow(self.tr("Brightness"), self.brightness)
        form.addRow(self.tr("Contrast"), self.contrast)
        form.addRow(button(self.tr("As photographed"), self._reset_tone))
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(panel)
        menu.addAction(holder)
        return menu
