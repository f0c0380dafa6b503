"""Fails a test that leaves a thread running or a widget alive, which would also outlive a user's project."""

import gc
import sys
import threading

import pytest

_SECONDS_TO_END = 2


@pytest.fixture(autouse=True)
def no_leaks():
    threads, widgets = set(threading.enumerate()), _top_level_widgets()
    yield
    leaks = [f"widget {type(widget).__name__}" for widget in _leaked_widgets(widgets)]
    for thread in set(threading.enumerate()) - threads:
        thread.join(_SECONDS_TO_END)
        if thread.is_alive():
            leaks.append(f"thread {thread.name}")
    if leaks:
        pytest.fail(f"The test left behind: {', '.join(sorted(leaks))}", pytrace=False)


def _leaked_widgets(before):
    if _top_level_widgets() <= before:
        return set()
    gc.collect()  # Python owns a widget that has no parent
    return _top_level_widgets() - before


def _top_level_widgets():
    if "PySide6.QtWidgets" not in sys.modules:
        return set()
    from PySide6.QtCore import QEvent
    from PySide6.QtWidgets import QApplication

    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return set(QApplication.topLevelWidgets())
