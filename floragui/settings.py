"""Per-user preferences, in one JSON file."""

import json
import logging
from pathlib import Path
from typing import TypeVar

from floragui.core.errors import FloraError, logged
from floragui.formats.files import write_atomically
from floragui.user_folders import data_folder

REVIEWER = "reviewer"  # the name that the user's reviews are stored under

_Value = TypeVar("_Value")


def setting(key: str, default: _Value) -> _Value:
    """The stored value, or the default if there is none of the default's type."""
    value = _read().get(key, default)
    return value if default is None or isinstance(value, type(default)) else default


def store_setting(key: str, value: object) -> None:
    # A preference that cannot be kept is no reason to interrupt the user's work.
    with logged(f"The setting {key} was not stored", OSError, FloraError):
        write_atomically(_path(), json.dumps({**_read(), key: value}, indent=1).encode())


def _path() -> Path:
    return data_folder() / "settings.json"


def _read() -> dict:
    try:
        stored = json.loads(_path().read_bytes())
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        logging.getLogger(__name__).warning("The settings cannot be read, so the defaults hold: %s", error)
        return {}
    return stored if isinstance(stored, dict) else {}
