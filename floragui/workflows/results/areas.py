"""The area that each file's count is divided by."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress

import numpy as np

from floragui.core.errors import FloraError
from floragui.formats.photos.decode import photo_size
from floragui.project.project import Project
from floragui.project.trial.layout import Layout
from floragui.project.trial.settings import StudySettings


def tiles_per_photo(project: Project, layout: Layout) -> dict[str, int]:
    """For each tile, into how many its photo was cut.

    Some of a photo's tiles may be missing, so that is the most that any photo has of tiles of that size.
    """
    sources = defaultdict(list)
    for key, row in layout.rows.items():
        if row.source_photo not in ("", key):
            sources[row.date, row.plot, row.plant, row.source_photo].append(key)
    photos = list(sources.values())
    cut_alike = len({len(tiles) for tiles in photos}) == 1
    sizes = [None if cut_alike else _tile_size(project, tiles) for tiles in photos]
    most: Counter[object] = Counter()
    for size, tiles in zip(sizes, photos, strict=True):
        most[size] = max(most[size], len(tiles))
    return {key: most[size] for size, tiles in zip(sizes, photos, strict=True) for key in tiles}


def counted_areas(
    photos: Sequence[str],
    layout: Layout,
    settings: StudySettings,
    framed: Collection[str],
    cut: dict[str, int],
) -> np.ndarray:
    """In m², or NaN. An area that is given for every photo is a whole photo's, and its tiles share it."""

    def area(key: str) -> float | None:
        if key in layout.unknown_area:
            return None
        if layout.is_refused:  # It may say which photos are tiles, so the frame's size is no guide.
            return settings.area_m2
        if (row := layout.rows.get(key)) and row.area_m2:
            return row.area_m2
        if key in framed:
            return settings.area_m2 or settings.frame_m2
        tiles = cut.get(key, 1)
        if settings.area_m2:
            return settings.area_m2 / tiles
        # A tile shows only a part of the frame, so the confirmation cannot have been meant for it.
        return settings.frame_m2 if settings.cropped_to_frame and tiles == 1 else None

    return np.array([area(key) for key in photos], float)


def _tile_size(project: Project, tiles: list[str]) -> tuple[int, ...] | None:
    """Roughly, since the tiles of one photo differ by a pixel where its sides do not divide evenly."""
    for key in tiles:
        with suppress(FloraError):  # The unreadable ones are among the study's problems.
            return tuple(sorted(round(20 * np.log(side)) for side in photo_size(project.photo_path(key))))
    return None
