"""What becomes of one photo when someone else's work on it arrives. Nobody's work is dropped unseen."""

from dataclasses import replace

from floragui.core.errors import logged
from floragui.formats.files import BadFile
from floragui.project.editing.comparisons import same_places
from floragui.project.editing.snapshot import Snapshot
from floragui.project.labels.history import earlier_versions
from floragui.project.labels.save import read_version
from floragui.project.project import Project


def has_work(snapshot: Snapshot) -> bool:
    return snapshot.labelled or snapshot.in_progress


def has_marks(snapshot: Snapshot) -> bool:
    """Whether more is known of the boxes than a label file says."""
    provenance = snapshot.provenance
    return bool(snapshot.accepted or snapshot.models or provenance.sought or provenance.reviewer)


def same_boxes(ours: Snapshot, theirs: Snapshot) -> bool:
    return ours.labelled == theirs.labelled and same_places(ours.boxes, theirs.boxes)


def combined(ours: Snapshot, theirs: Snapshot, may_replace: bool) -> Snapshot:
    """Theirs fills in what the project lacks. Finished labels come before unfinished work."""
    if (may_replace and theirs.labelled >= ours.labelled) or theirs.labelled > ours.labelled:
        return theirs
    if not same_boxes(ours, theirs):
        return ours if has_work(ours) else theirs
    knows_more = theirs.accepted > ours.accepted or has_marks(theirs) > has_marks(ours) or not has_work(ours)
    return replace(
        theirs if knows_more else ours,
        boxes=ours.boxes,
        ids=ours.ids,
        frame=ours.frame or theirs.frame,
        verified=ours.verified or theirs.verified,
    )


def once_had(project: Project, key: str, work: Snapshot) -> bool:
    """Whether these were the photo's labels before they were corrected."""
    for earlier in earlier_versions(project, key) if work.labelled else ():
        with logged("An earlier version cannot be compared", BadFile):
            if same_places(read_version(project, key, earlier).boxes, work.boxes):
                return True
    return False


def are_two_people(ours: Snapshot, theirs: Snapshot) -> bool | None:
    """None unless both gave a name."""
    names = {ours.provenance.reviewer, theirs.provenance.reviewer}
    return None if "" in names else len(names) == 2
