"""Finds the `resources/`, `models/` and `docs/` folders, in a checkout or in an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# An editable install copies `_bundled/` once and that copy goes stale, so a checkout wins.
_HOME = _PACKAGE.parent if (_PACKAGE.parent / "pyproject.toml").is_file() else _PACKAGE / "_bundled"

RESOURCES = _HOME / "resources"
MODELS = _HOME / "models"
DOCS = (_HOME / "docs").resolve()
