"""Which class colours stand out from a project's photos. Settled once, so that no class changes colour."""

from contextlib import suppress

import numpy as np

from floragui.core.colours import palette_against
from floragui.core.errors import FloraError, logged
from floragui.formats.photos.decode import read_photo
from floragui.project.project import Project

_STORED = ("classes", "palette")
_PHOTOS_SAMPLED = 6


def stored_palette(project: Project) -> list[str]:
    """Empty until `choose_palette` has looked at the photos."""
    with suppress(FloraError):  # The project check names a damaged state.
        return project.state.get(*_STORED, [])
    return []


def choose_palette(project: Project) -> list[str]:
    keys, pixels = list(project.photos), []
    for key in keys[:: len(keys) // _PHOTOS_SAMPLED + 1]:
        with suppress(FloraError):  # The project check names unreadable photos.
            small = read_photo(project.photo_path(key), 8).reshape(-1, 3)
            pixels.append(small[:: len(small) // 4000 + 1])
    return palette_against(np.vstack(pixels)) if pixels else []


def store_palette(project: Project, palette: list[str]) -> None:
    with logged("The class colours were not stored", FloraError):
        project.state.put(*_STORED, palette)
