"""What the user has said about the study. Nothing here has a default, since none would be safe."""

from dataclasses import asdict, dataclass, fields

from floragui.project.project import Project


@dataclass(frozen=True)
class StudySettings:
    area_m2: float | None = None  # of every photo; instead of a frame size
    frame_cm: tuple[float, float] | None = None  # inner width and height
    cropped_to_frame: bool = False  # confirmed for the photos on which no frame is marked
    surface_m2: float | None = None
    buds_per_500g: float | None = None
    weighed: str = ""

    @property
    def frame_m2(self) -> float | None:
        return self.frame_cm[0] * self.frame_cm[1] / 10_000 if self.frame_cm else None


def read_settings(project: Project) -> StudySettings:
    stored = project.state.get("study", "settings", {})
    values = {field.name: stored[field.name] for field in fields(StudySettings) if field.name in stored}
    values["frame_cm"] = tuple(stored.get("frame_cm") or ()) or None
    return StudySettings(**values)


def store_settings(project: Project, settings: StudySettings) -> None:
    project.state.put("study", "settings", asdict(settings))
