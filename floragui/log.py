"""The log that the window, the commands and their workers share, and the details for a bug report.

Modules only call `logging.getLogger(__name__)`. The program's entry point calls `start_log`, so a script
that imports floragui keeps its own logging, and no file is written for it.
"""

import faulthandler
import logging
import platform
import re
import sys
import threading
from datetime import datetime
from pathlib import Path
from types import TracebackType

from concurrent_log_handler import ConcurrentRotatingFileHandler

from floragui.user_folders import log_folder

_LOG, _CRASHES = "floragui.log", "crashes.log"
_MAX_BYTES = 500_000
_REPORTED_CHARACTERS = 20_000
_REPORTED_PACKAGES = ("floragui", "PySide6-Essentials", "numpy", "openvino", "torch")

_log = logging.getLogger(__name__)


def start_log() -> None:
    try:
        crashes = log_folder() / _CRASHES
        is_full = crashes.exists() and crashes.stat().st_size > _MAX_BYTES
        # A crash in native code needs a file that is open already, and Windows cannot rotate an open file.
        faulthandler.enable(crashes.open("w" if is_full else "a"))
    except OSError as error:
        _log.warning("No log is kept: %s", error)
        return
    handler = ConcurrentRotatingFileHandler(
        crashes.with_name(_LOG), maxBytes=_MAX_BYTES, backupCount=1, encoding="utf-8"
    )
    handler.setFormatter(logging.Formatter("%(asctime)s [%(process)d] %(levelname)s %(name)s: %(message)s"))
    package = logging.getLogger("floragui")
    package.addHandler(handler)
    package.setLevel(logging.INFO)
    sys.excepthook = log_uncaught
    threading.excepthook = lambda failure: log_uncaught(*failure[:3])
    sys.unraisablehook = lambda lost: log_uncaught(lost.exc_type, lost.exc_value, lost.exc_traceback)
    _log.info("Started: %s", " ".join(["floragui", *sys.argv[1:]]))


def log_uncaught(kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
    error = error or kind()
    _log.error("Uncaught exception", exc_info=(kind, error, trace))
    sys.__excepthook__(kind, error, trace)


def report_details() -> str:
    """Versions, the system and the end of the log, without the name of the user's home folder."""
    from importlib.metadata import version  # Slow to import, for every command.

    folder = log_folder()
    parts = [
        ", ".join(f"{package} {version(package)}" for package in _REPORTED_PACKAGES),
        f"Python {platform.python_version()} on {platform.platform()}",
        f"\nRecent log, from {folder}:",
        _last_lines(folder / f"{_LOG}.1", folder / _LOG),
    ]
    if crashes := _last_lines(folder / _CRASHES):
        latest = datetime.fromtimestamp((folder / _CRASHES).stat().st_mtime)
        parts += [f"Crashes, the last on {latest:%Y-%m-%d %H:%M}:", crashes]
    details, user = "\n".join(parts), re.escape(Path.home().name)
    return re.sub(rf"(?<!\w){user}(?!\w)", "<user>", details, flags=re.IGNORECASE) if user else details


def _last_lines(*files: Path) -> str:
    text = "".join(file.read_text("utf-8", errors="replace") for file in files if file.exists())
    # Whole lines, since half of the user's name would not be recognised and left out.
    return text if len(text) <= _REPORTED_CHARACTERS else text[-_REPORTED_CHARACTERS:].partition("\n")[2]
