"""One module for each command, named as the command is typed, with `_` for `-`.

`cli/main.py` finds them by listing this package and its groups, and runs the module's `command`.
"""

from collections.abc import Callable
from pathlib import Path

OpenWindow = Callable[[Path | None, Path | None, Path | None], None]
