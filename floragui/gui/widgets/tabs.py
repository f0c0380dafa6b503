"""A row of tabs that switches what one view shows, so that hidden charts and tables cost nothing."""

from collections.abc import Callable, Collection, Mapping
from functools import partial

from PySide6.QtWidgets import QMenu, QTabBar


class Tabs(QTabBar):
    def __init__(self, on_pick: Callable[[], object]) -> None:
        super().__init__()
        self._titles: dict[str, str] = {}
        self._picked = ""
        self._rare: Collection[str] = ()
        self.setDrawBase(False)
        self.setExpanding(False)
        self.currentChanged.connect(self._remember)
        self.currentChanged.connect(lambda: on_pick())

    @property
    def name(self) -> str:
        return list(self._titles)[self.currentIndex()]

    def pick(self, name: str) -> None:
        self.setCurrentIndex(list(self._titles).index(name))

    def fold(self, rare: Collection[str], menu: QMenu) -> None:
        """These are listed in the menu, and have a tab only while they are picked."""
        self._rare = rare
        menu.aboutToShow.connect(partial(self._list_rare, menu))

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
        self._hide_rare()
        self.blockSignals(False)

    def _remember(self) -> None:
        self._picked = self.name
        self._hide_rare()

    def _hide_rare(self) -> None:
        for index, name in enumerate(self._titles):
            wanted = name not in self._rare or index == self.currentIndex()
            # A call that changes nothing would make Qt forget that an earlier one did.
            if wanted != self.isTabVisible(index):
                self.setTabVisible(index, wanted)
        self.updateGeometry()

    def _list_rare(self, menu: QMenu) -> None:
        menu.clear()
        for name, title in self._titles.items():
            if name in self._rare:
                menu.addAction(title, partial(self.pick, name))
