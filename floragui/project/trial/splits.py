"""Which labelled photos train a model and which judge it.

Photos of one plant, and tiles of one photo, share light and leaves, so they stay on one side.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError, Problem
from floragui.project.trial.layout import Row

_VALIDATION_SHARE, _LEAST_SHARE, _MOST_SHARE = 0.2, 0.12, 0.3


@dataclass(frozen=True)
class Split:
    train: list[str]
    val: list[str]
    problems: list[Problem]


def split_photos(boxes: Mapping[str, Boxes], rows: Mapping[str, Row], seen: Collection[str] = ()) -> Split:
    """`seen` are photos that the starting model has learnt from, which could not judge it fairly."""
    side: dict[str, str] = {}
    problems, undecided = [], []
    for name, keys in _groups(boxes, rows).items():
        given = {key: rows[key].split for key in keys if key in rows and rows[key].split}
        if unknown := set(given.values()) - {"train", "val", "test"}:
            raise FloraError(f'The layout has the split "{min(unknown)}". Use train, val or test.')
        if len(set(given.values())) > 1:
            message = f"The layout puts photos of {name} in different splits, which flatters the scores."
            problems.append(Problem(keys[0], message))
        if given:
            side |= {key: given.get(key, min(given.values())) for key in keys}
        else:
            side |= dict.fromkeys(keys, "train")
            undecided.append((lot_of(name), keys))

    for keys in _held_out(sorted(undecided), boxes, side, seen):
        side |= dict.fromkeys(keys, "val")
    if "val" not in side.values() and not undecided:
        # The layout only says what to keep for testing, so validation comes out of its training photos.
        inner = {key: rows[key]._replace(split="") for key in side if side[key] == "train" and key in rows}
        if inner:
            return split_photos({key: boxes[key] for key in side if side[key] == "train"}, inner, seen)
    train, val = ([key for key in boxes if side[key] == wanted] for wanted in ("train", "val"))
    return Split(train, val, problems)


def _groups(boxes: Mapping[str, Boxes], rows: Mapping[str, Row]) -> dict[str, list[str]]:
    by_plant, by_source = defaultdict(list), defaultdict(list)
    for key in boxes:
        row = rows.get(key, Row())
        source = row.source_photo or key
        by_source[source].append(key)
        by_plant[f"plant {row.plant} of plot {row.plot}" if row.plant else source].append(key)
    return by_plant if len(by_plant) > 1 else by_source


def lot_of(name: str) -> float:
    """Between 0 and 1 and fixed by the name, so that a group keeps its side as photos are added."""
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:4]) / 2**32


def _held_out(
    undecided: list[tuple[float, list[str]]],
    boxes: Mapping[str, Boxes],
    side: Mapping[str, str],
    seen: Collection[str],
) -> list[list[str]]:
    fresh = [(lot, keys) for lot, keys in undecided if not any(key in seen for key in keys)]
    has_boxes = any(len(boxes[key]) for key in side if side[key] == "val")
    least = 0 if has_boxes else _LEAST_SHARE * len(undecided)
    holders = defaultdict(set)
    for key in side:
        for label in boxes[key].counts() if side[key] == "train" else ():
            holders[label].add(key)

    chosen: list[list[str]] = []
    for lot, keys in fresh if fresh or has_boxes else undecided:
        enough = len(chosen) >= least and (
            lot >= _VALIDATION_SHARE or len(chosen) >= _MOST_SHARE * len(undecided)
        )
        with_boxes = any(len(boxes[key]) for key in keys)
        takes_a_whole_class = any(photos.issubset(keys) for photos in holders.values())
        if not takes_a_whole_class and (not enough or (with_boxes and not has_boxes)):
            chosen.append(keys)
            has_boxes |= with_boxes
            for photos in holders.values():
                photos.difference_update(keys)
    return chosen
