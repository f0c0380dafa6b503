"""Run by `.ci/run` in an empty folder, against the installed wheel."""

import sys
from pathlib import Path

sys.modules["PySide6"] = None

from floragui import assets  # noqa: E402
from floragui.formats.photos import encode_jpeg  # noqa: E402
from floragui.project.folder import Project  # noqa: E402
from floragui.workflows.demo.canopy import draw_canopy  # noqa: E402
from floragui.workflows.detect import DetectOptions, detect  # noqa: E402

assert assets.MODELS.is_relative_to(Path.cwd()), f"not the wheel: {assets.MODELS}"
assert any(assets.RESOURCES.rglob("*.svg")), "the wheel has no icons"
assert any(assets.RESOURCES.rglob("*.qm")), "the wheel has no translations"

picture, drawn = draw_canopy(1280, 1280, 20, seed=1)
Path("photos").mkdir()
Path("photos/a.jpg").write_bytes(encode_jpeg(picture))
run = detect(Project.open(Path("photos")), DetectOptions()).run
found = run.read("a.jpg").above(run.thresholds)
assert abs(len(found) - len(drawn)) <= 5, f"found {len(found)} of {len(drawn)} drawn shoots"
print("The wheel works.")
