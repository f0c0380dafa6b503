"""The answer to "Are you boxing this class yourself?", for the classes that a model does not find."""

from collections.abc import Iterable
from typing import Any

from floragui.project.labels.classes import Renames
from floragui.project.project import Project

_STORED = ("classes", "by_hand")


class ByHand:
    """Until the answer is yes, accepting suggestions leaves the class uncounted, and never records zero."""

    def __init__(self, project: Project) -> None:
        self._project = project
        # By class: the answer, and a moment at which the class had that name.
        self._answers: dict[str, list[Any]] = project.state.get(*_STORED) or {}

    def answers(self, renames: Renames) -> dict[str, bool]:
        return {renames.since(at).get(name, name): answer for name, (answer, at) in self._answers.items()}

    def answer(self, classes: Iterable[str], is_boxed: bool, renames: Renames) -> None:
        answers = self.answers(renames) | dict.fromkeys(classes, is_boxed)
        stored = {name: [answer, renames.now] for name, answer in answers.items()}
        self._project.state.put(*_STORED, stored)
        self._answers = stored
