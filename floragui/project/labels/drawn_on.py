"""On which picture a label file was drawn. The file itself shows neither a half turn nor another photo."""

from pathlib import Path

from floragui.core.errors import logged
from floragui.core.limits import MAX_LABEL_FILE_BYTES
from floragui.core.pose import Pose, Turn
from floragui.formats.files import BadFile, read_limited, stamp_of, version_of
from floragui.formats.labels.label_file import Size
from floragui.project.identity.identities import Withheld
from floragui.project.identity.record import stem_of
from floragui.project.project import Project

# A script that turns a photo and its labels may write the labels first.
_TOGETHER_NS = 2_000_000_000


class OtherPicture(Withheld):
    """The label file was drawn on the picture that had this name before."""


def turn_since_drawn(project: Project, key: str, version: str) -> Turn:
    past, pose = project.identities.past(key), _pose_when_drawn(project, key, version)
    return pose.turn.to(past.now.turn) if pose and past.now else Turn.NONE


def require_own_picture(project: Project, key: str, version: str, path: Path) -> None:
    identities, record = project.identities, project.identities.record(key)
    drawn_on = identities.past(key).drawn_on
    # Cameras reuse names, so the labels of a deleted photo may fit one in another folder.
    is_inherited = record and record.labels != version and (stem_of(key), version) in identities.left_behind
    if drawn_on[version] is None if version in drawn_on else is_inherited:
        raise OtherPicture(
            f"These boxes were drawn on another picture than {key} holds now, so it has no count. "
            "If photos were renamed, rename their label files alike.",
            path,
        )


def require_labels_came_along(project: Project, key: str) -> None:
    """For a photo without labels: a model's count must not take the place of those it was parted from."""
    record = project.identities.record(key)
    if record is None or not (record.past.labelled_as and record.labels):
        return
    for path in project.label_files_with_stem(stem_of(record.past.labelled_as)):
        with logged("A label file was not compared", BadFile):
            if version_of(read_limited(path, MAX_LABEL_FILE_BYTES)) == record.labels:
                break
    else:
        return
    raise Withheld(
        f"This was {record.past.labelled_as}, and its labels are still in {project.name_of(path)}, "
        "so it has no count. Rename that file to match the photo.",
        project.photo_path(key),
    )


def before_saving(project: Project, key: str, old: str | None, new: str) -> None:
    """An edit leaves the other boxes as they were drawn."""
    pose = _pose_when_drawn(project, key, old) if old else None
    if old and pose and turn_since_drawn(project, key, old) is not Turn.NONE:
        _note(project, key, {old: pose, new: pose})


def mark_as_fitting(project: Project, key: str, version: str, size: Size) -> None:
    past = project.identities.past(key)
    if past.drawn_on or past.before_turn:
        _note(project, key, {version: past.now or Pose(*size)})
    project.identities.change("labels", {key: version})


def _note(project: Project, key: str, poses: dict[str, Pose | None]) -> None:
    if record := project.identities.record(key):
        project.identities.replace([record.with_past(drawn_on=record.past.drawn_on | poses)])


def _pose_when_drawn(project: Project, key: str, version: str) -> Pose | None:
    past = project.identities.past(key)
    if version in past.drawn_on or past.before_turn is None:
        return past.drawn_on.get(version)
    stamp = stamp_of(project.label_path(key) or "")
    return past.before_turn if stamp and stamp.mtime_ns < past.turned_at_ns - _TOGETHER_NS else None
