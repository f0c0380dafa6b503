"""Tells a project's cameras apart, since each may have a magnification of its own."""

import math
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from floragui.formats.files import BadFile
from floragui.formats.photos.decode import photo_camera, photo_size
from floragui.project.project import Project

# Sizes are rounded, so that photos that were each cropped a little do not each count as a camera.
_SIZES_AN_OCTAVE = 4


def camera_of(photo: Path) -> str:
    """The same for photos of one make and model of camera and about one size, upright or not."""
    size_class = round(_SIZES_AN_OCTAVE * math.log2(max(*photo_size(photo), 1)))
    return f"{photo_camera(photo)}/{size_class}"


def by_camera(project: Project, keys: Iterable[str]) -> dict[str, list[str]]:
    """Without the photos that cannot be read, which the job that needs their pixels reports."""
    cameras = defaultdict(list)
    for key in keys:
        with suppress(BadFile):
            cameras[camera_of(project.photo_path(key))].append(key)
    return cameras
