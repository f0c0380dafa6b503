"""On Linux, Qt aborts without some system libraries that its wheel lacks. This names them first."""

import ctypes
import os
import sys

from floragui.core.errors import FloraError

# Library: its package on Debian and Ubuntu, its package on Fedora.
_ALWAYS = {
    "libEGL.so.1": ("libegl1", "mesa-libEGL"),
    "libGL.so.1": ("libgl1", "mesa-libGL"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
_ON_X11 = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}


def require_qt_libraries() -> None:
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if "WAYLAND_DISPLAY" in os.environ else "xcb")
    needed = _ALWAYS | _ON_X11 if platform == "xcb" else _ALWAYS
    missing = [library for library in needed if not _loads(library)]
    if missing:
        debian, fedora = (" ".join(dict.fromkeys(needed[name][i] for name in missing)) for i in (0, 1))
        raise FloraError(
            f"The window needs system libraries that are not installed: {', '.join(missing)}.\n"
            f"  Debian or Ubuntu:  sudo apt install {debian}\n"
            f"  Fedora:            sudo dnf install {fedora}"
        )
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        raise FloraError("There is no screen to open the window on. `floragui --help` lists the commands.")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
