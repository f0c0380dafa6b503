"""What a person has decided about each photo, beyond what its label file holds.

Half-finished work on an unlabelled photo is a draft, kept here and not in a label file. No count, score,
export or outside script can therefore mistake it for a finished photo.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from floragui.core.boxes import Boxes
from floragui.core.pose import Move
from floragui.project.editing.provenance import Provenance
from floragui.project.editing.snapshot import Snapshot
from floragui.project.photos import PhotoIndex
from floragui.project.project import Project

_KIND = "review"


def _boxes_to_json(boxes: Boxes) -> list[list[Any]]:
    rows = zip(boxes.label, boxes.xyxy.tolist(), boxes.difficult.tolist(), strict=True)
    return [[label, [round(value, 2) for value in xyxy], difficult] for label, xyxy, difficult in rows]


def _boxes_from_json(rows: list[list[Any]]) -> Boxes:
    return Boxes.of([row[1] for row in rows], [row[0] for row in rows], difficult=[row[2] for row in rows])


@dataclass(frozen=True)
class Review:
    draft: Boxes = field(default_factory=Boxes.of)
    dismissed: Boxes = field(default_factory=Boxes.of)  # where a person said no; never suggested again
    done_quadrants: frozenset[int] = frozenset()
    models: frozenset[str] = frozenset()  # hashes of the models whose suggestions were taken
    accepted_version: str | None = None  # an outside edit changes the version, and so ends the review
    provenance: Provenance = field(default_factory=Provenance)
    unfinished: bool = False

    @classmethod
    def of(cls, snapshot: Snapshot, draft: Boxes, accepted_version: str | None = None) -> Self:
        return cls(
            draft,
            snapshot.dismissed,
            snapshot.done_quadrants,
            snapshot.models,
            accepted_version,
            snapshot.provenance,
            snapshot.unfinished,
        )

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(
            _boxes_from_json(stored.get("draft", [])),
            _boxes_from_json(stored.get("dismissed", [])),
            frozenset(stored.get("done", [])),
            frozenset(stored.get("models", [])),
            stored.get("accepted"),
            Provenance.from_json(stored),
            stored.get("unfinished", False),
        )

    def moved(self, move: Move | None) -> Self:
        """As it lies on the photo resized or turned."""
        if move is None:
            return self
        quadrants = frozenset(map(move.quadrant, self.done_quadrants))
        return replace(
            self, draft=move.boxes(self.draft), dismissed=move.boxes(self.dismissed), done_quadrants=quadrants
        )

    def to_json(self) -> dict[str, Any]:
        stored = {
            "draft": _boxes_to_json(self.draft),
            "dismissed": _boxes_to_json(self.dismissed),
            "done": sorted(self.done_quadrants),
            "models": sorted(self.models),
            "accepted": self.accepted_version,
            **self.provenance.to_json(),
            "unfinished": self.unfinished,
        }
        return {name: value for name, value in stored.items() if value}


def review_of(project: Project, key: str) -> Review:
    return Review.from_json(project.state.get(_KIND, key) or {}).moved(project.identities.since_first(key))


def all_reviews(project: Project) -> dict[str, Review]:
    since_first = project.identities.since_first
    return {
        key: Review.from_json(stored).moved(since_first(key))
        for key, stored in project.state.all(_KIND).items()
    }


def store_review(project: Project, key: str, review: Review) -> None:
    store_reviews(project, {key: review})


def store_reviews(project: Project, reviews: Mapping[str, Review]) -> None:
    changed = {}
    for key, review in reviews.items():
        move = project.identities.since_first(key)
        stored = review.moved(move and move.back).to_json() or None
        if stored != project.state.get(_KIND, key):
            changed[key] = stored
    if changed:
        project.state.put_many(_KIND, changed)
        PhotoIndex(project).remember(key for key in changed if changed[key])


def provenances(project: Project) -> dict[str, Provenance]:
    """Of the photos that were worked on here. Far quicker than `all_reviews`, since it builds no boxes."""
    return {key: Provenance.from_json(stored) for key, stored in project.state.all(_KIND).items()}


def reviewers(project: Project) -> dict[str, str]:
    """By photo, who finished it, where they gave a name."""
    return {
        key: stored["reviewer"]
        for key, stored in project.state.all(_KIND).items()
        if "reviewer" in stored and key in project and project.label_path(key)
    }


def corrections_made(project: Project) -> dict[str, tuple[str, int]]:
    """For each photo accepted over suggestions: its label file's version then, and the boxes corrected."""
    return {
        key: (stored["accepted"], stored.get("corrections", 0))
        for key, stored in project.state.all(_KIND).items()
        if "accepted" in stored and "sought" in stored
    }


def suggested_by(project: Project) -> dict[str, set[str]]:
    """For each photo, the hashes of the models whose suggestions became its labels."""
    return {
        key: set(stored["models"])
        for key, stored in project.state.all(_KIND).items()
        if "models" in stored and "draft" not in stored
    }


def took_suggestions(project: Project, model_hash: str) -> set[str]:
    """The photos, finished or not, that hold some of this model's suggestions."""
    return {key for key, stored in project.state.all(_KIND).items() if model_hash in stored.get("models", ())}
