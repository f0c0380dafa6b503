"""Class names that differ only in case. They are never merged unasked, and so must be named."""

from collections import Counter
from collections.abc import Iterator, Mapping

from floragui.core.text import listed
from floragui.project.labels.read import Labels


def usual_spellings(labelled: Mapping[str, Labels]) -> dict[str, str]:
    """Each rarer name, and the commoner one that differs from it only in case."""
    names = {name for labels in labelled.values() for name in labels.boxes.names}
    if len({name.casefold() for name in names}) == len(names):
        return {}
    totals: Counter[str] = Counter()
    for labels in labelled.values():
        totals.update(labels.boxes.counts())
    commonest: dict[str, str] = {}
    # Between two that are equally common, the one in lower case is taken as the right one.
    for name in sorted(totals, key=lambda name: (-totals[name], not name.islower())):
        commonest.setdefault(name.casefold(), name)
    return {name: usual for name in totals if (usual := commonest[name.casefold()]) != name}


def misspelt(labelled: Mapping[str, Labels], spellings: Mapping[str, str]) -> Iterator[tuple[str, str, str]]:
    """Each photo that has a rarer spelling, the first of those, and what to say about it."""
    for key, labels in labelled.items() if spellings else ():
        if odd := [name for name in labels.boxes.names if name in spellings]:
            pairs = listed([f"“{name}” and “{spellings[name]}”" for name in odd])
            yield key, odd[0], f"Class names that differ only in case are counted apart: {pairs}."
