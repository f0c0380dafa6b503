"""The answer to "Are you boxing this class yourself?", for the classes that a model does not find."""

from collections.abc import Iterable, Mapping

from floragui.project.project import Project

_STORED = ("classes", "by_hand")


class ByHand:
    """Until the answer is yes, accepting suggestions leaves the class uncounted, and never records zero."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._answers: dict[str, bool] = project.state.get(*_STORED) or {}

    def answers(self, renamed: Mapping[str, str]) -> dict[str, bool]:
        return {renamed.get(name, name): answer for name, answer in self._answers.items()}

    def answer(self, classes: Iterable[str], is_boxed: bool) -> None:
        answers = self._answers | dict.fromkeys(classes, is_boxed)
        self._project.state.put(*_STORED, answers)
        self._answers = answers
