"""Working copies of the projects that releases stored."""

import shutil
from pathlib import Path


def copy_released(version, target):
    """A project's `.floragui` is kept as `state`, since git would ignore it."""
    shutil.copytree(Path(__file__).parent / "project" / "released" / version, target)
    (target / "state").rename(target / ".floragui")
    return target
