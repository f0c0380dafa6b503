"""A row of tabs that switches what one view shows, so that hidden charts and tables cost nothing."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QTabBar


class Tabs(QTabBar):
    def __init__(self, on_pick: Callable[[], object]) -> None:
        super().__init__()
        self._titles: dict[str, str] = {}
        self._picked = ""
        self.setDrawBase(False)
        self.setExpanding(False)
        self.currentChanged.connect(self._remember)
        self.currentChanged.connect(lambda: on_pick())

    @property
    def name(self) -> str:
        return list(self._titles)[self.currentIndex()]

    def pick(self, name: str) -> None:
        self.setCurrentIndex(list(self._titles).index(name))

    def offer(self, titles: Mapping[str, str], default: str = "") -> None:
        """Stays on the tab that the user picked, if it is still there."""
        if list(titles.items()) == list(self._titles.items()):
            return
        self._titles = dict(titles)
        self.blockSignals(True)
        while self.count():
            self.removeTab(0)
        for title in titles.values():
            self.addTab(title)
        self.setCurrentIndex(next((list(titles).index(n) for n in (self._picked, default) if n in titles), 0))
        self.blockSignals(False)

    def _remember(self) -> None:
        self._picked = self.name
