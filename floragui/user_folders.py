"""Per-user folders. `FLORAGUI_HOME` moves them all, for portable installs and tests."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """Settings and recovery copies."""
    return _folder("data", platformdirs.user_data_path("floragui", appauthor=False))


def cache_folder() -> Path:
    """What can be made again: thumbnails, compiled models."""
    return _folder("cache", platformdirs.user_cache_path("floragui", appauthor=False))


def log_folder() -> Path:
    return _folder("log", platformdirs.user_log_path("floragui", appauthor=False))


def _folder(name: str, default: Path) -> Path:
    home = os.environ.get("FLORAGUI_HOME")
    folder = Path(home) / name if home else default
    folder.mkdir(parents=True, exist_ok=True)
    return folder
