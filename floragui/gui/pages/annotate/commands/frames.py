"""Placing, proposing and copying the quadrat frame."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Signal

from floragui.core.errors import FloraError
from floragui.core.frame import Frame
from floragui.core.translation import translate
from floragui.gui.background.jobs import LatestJob
from floragui.gui.canvas.surface import Tool
from floragui.gui.canvas.view import Canvas
from floragui.gui.pages.annotate.commands.base import Commands
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.widgets.basics import choose
from floragui.gui.widgets.prompts import wait_for
from floragui.workflows.annotate.bulk_edits import copy_frame
from floragui.workflows.annotate.propose_frame import propose_frame


class FrameCommands(Commands):
    moved = Signal()  # the frame that the open photo had

    def __init__(self, desk: Desk, canvas: Canvas) -> None:
        super().__init__(desk, canvas)
        self._search = LatestJob(self)
        command = self.command
        self.find = command(
            self.tr("Find the frame in this photo"), self.propose, "Shift+F", needs=self.can_edit
        )
        self.from_previous = command(
            self.tr("Take the previous photo's frame"), self._take_previous, "Ctrl+Alt+F", needs=self.can_edit
        )
        self.to_others = command(
            self.tr("Copy the frame to other photos…"), self._copy_out, needs=self._has_frame
        )
        self.remove = command(self.tr("Remove the frame"), partial(self._set, None), needs=self._has_frame)
        canvas.frame_placed.connect(self._place)

    def offer(self) -> None:
        """On taking up the frame tool, a frame that is plain to see is already there to be adjusted."""
        if self.canvas.tool is Tool.FRAME and self.desk.content.frame is None:
            self.propose(asked=False)

    def propose(self, asked: bool = True) -> None:
        desk = self.desk
        path, size = self.editor.project.photo_path(desk.key), desk.size
        take = partial(self._on_found, desk.key, desk.content.frame, asked)
        self._search.start(lambda _: propose_frame(path, size), take, self.say)

    def _on_found(self, key: str, had: Frame | None, asked: bool, found: Frame | None) -> None:
        if (key, had) != (self.desk.key, self.desk.content.frame) or self.canvas.mouse.new_corners:
            return  # the person has moved on, or got there first
        if found:
            self._set(found)
            self.say(self.tr("Frame found. With the frame tool (F), drag any corner that is off."))
        elif asked:
            self.say(self.tr("No frame is plain to see. Press F and click its four inner corners."))

    def _has_frame(self) -> bool:
        return self.desk.content.frame is not None and self.can_edit()

    def _set(self, frame: Frame | None) -> None:
        # Not through the desk: a frame is no work on the boxes, so D must not then finish the photo.
        had_frame = self.desk.content.frame is not None
        self.editor.apply({self.desk.key: replace(self.desk.shown.snapshot, frame=frame)})
        if had_frame:
            self.moved.emit()

    def _place(self, corners: np.ndarray) -> None:
        try:
            self._set(Frame(corners))
        except FloraError as error:
            self.say(str(error))

    def _take_previous(self) -> None:
        previous = self.desk.neighbour(-1)
        if previous and self.editor.document(previous).snapshot.frame:
            self._copy(previous, [self.desk.key])
        else:
            self.say(self.tr("The previous photo has no frame."))

    def _copy_out(self) -> None:
        desk = self.desk
        answers = [self.tr("Those without a frame"), self.tr("All that follow"), self.tr("All")]
        question = translate("FrameCommands", "Copy this frame to which of the {count} photos in the list?")
        answer = choose(self.canvas, question.format(count=len(desk.order)), answers)
        if answer is not None:
            start = desk.place_of.get(desk.key, -1) + 1 if answer == 1 else 0
            self._copy(desk.key, desk.order[start:], replacing=answer != 0)

    def _copy(self, source: str, targets: Sequence[str], replacing: bool = True) -> None:
        work = partial(copy_frame, self.editor, source, targets, replacing)
        if result := wait_for(self.canvas, self.tr("Copying the frame"), work):
            changed, problems = result
            text = self.tr("Photos given the frame: {count}.").format(count=changed)
            if problems:
                skipped = self.tr("Left out: {count}, such as {photo}: {reason}")
                text += " " + skipped.format(
                    count=len(problems), photo=problems[0].file, reason=problems[0].message
                )
            self.say(text)
