"""Where each photo's quadrat frame is stored."""

from floragui.core.frame import Frame
from floragui.project.project import Project

_KIND = "frame"


def frame_of(project: Project, key: str) -> Frame | None:
    corners = project.state.get(_KIND, key)
    return Frame(corners) if corners else None


def all_frames(project: Project) -> dict[str, Frame]:
    return {key: Frame(corners) for key, corners in project.state.all(_KIND).items()}


def set_frame(project: Project, key: str, frame: Frame | None) -> None:
    if frame:
        project.state.put(_KIND, key, frame.corners)
    else:
        project.state.delete(_KIND, key)
