import pytest

from floragui.core.errors import FloraError
from floragui.gui.app import qt_libraries


@pytest.fixture
def linux_without(monkeypatch):
    def remove(*absent, platform="xcb"):
        def load(library):
            if library in absent:
                raise OSError(f"{library}: cannot open shared object file")

        monkeypatch.setattr(qt_libraries.sys, "platform", "linux")
        monkeypatch.setattr(qt_libraries.ctypes, "CDLL", load)
        monkeypatch.setenv("QT_QPA_PLATFORM", platform)
        monkeypatch.delenv("DISPLAY", raising=False)

    return remove


def test_every_missing_library_is_named_with_its_package(linux_without):
    linux_without("libxcb-cursor.so.0", "libEGL.so.1")
    with pytest.raises(FloraError, match=r"sudo apt install libegl1 libxcb-cursor0\n.*xcb-util-cursor"):
        qt_libraries.require_qt_libraries()


def test_x11_libraries_are_not_asked_for_elsewhere(linux_without):
    linux_without("libxcb-cursor.so.0", "libEGL.so.1", platform="wayland")
    with pytest.raises(FloraError, match="sudo apt install libegl1\n"):
        qt_libraries.require_qt_libraries()


def test_no_screen_is_a_message_and_not_an_abort(linux_without):
    linux_without()
    with pytest.raises(FloraError, match="no screen"):
        qt_libraries.require_qt_libraries()
