"""Finds the photo that a name typed in a sheet stands for."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from posixpath import splitext


def find_photos(names: Iterable[str], photos: Sequence[str]) -> dict[str, list[str]]:
    """The photos that each name fits.

    A name that is not exact may differ in case or slashes, lack its extension or folders, or be a full
    path. It never takes a photo that another name fits exactly.
    """
    known = set(photos)
    fitting = {name: [name] if name in known else [] for name in names}
    inexact = [name for name, keys in fitting.items() if not keys]
    if not inexact:
        return fitting
    whole, endings = defaultdict(list), defaultdict(list)
    for key in photos:
        if key not in fitting:
            for path in {_plain(key), splitext(_plain(key))[0]}:
                whole[path].append(key)
                for ending in _endings(path):
                    endings[ending].append(key)
    for name in inexact:
        path = _plain(name)
        fits = [whole.get(path), endings.get(path), *map(whole.get, _endings(path))]
        fitting[name] = next(filter(None, fits), [])
    return fitting


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().replace("\\", "/").removeprefix("./")


def _endings(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(1, len(parts))]
