"""The clicks, drags and keys that a review takes, here and in release 0.2.0, on the same predictions.

A simulated careful reviewer, who knows the published labels, works each `val` photo in the window until it
matches them. The release also makes the predictions, from its `tea`, fine-tuned on `train` for other crops.
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from floragui.project.labels.read import read_labels
from floragui.project.project import Project

HERE = Path(__file__).parent
HOME = Path(tempfile.gettempdir()) / "floragui-benchmark-gestures"
PROJECTS = ("tea", "crops/apple-unripe", "crops/strawberry-plant")
TRAINING_MINUTES = {"apple-unripe": 4, "strawberry-plant": 3}
LABELIMG_GESTURES = 2  # W and a drag, with a default label so that no dialog opens


def run(tree: Path, *arguments: object) -> str:
    with tempfile.TemporaryDirectory() as home:
        places = {"PYTHONPATH": str(tree), "FLORAGUI_HOME": home}
        environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, **places}
        Path(home, "data").mkdir()
        Path(home, "data", "settings.json").write_text('{"random_order": false}')
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, env=environment, cwd=home, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def prepare(source: Path, release: Path) -> Path:
    """A folder of the `val` photos with predictions and no labels, and the labels beside it."""
    folder, model = HOME / source.name, HOME / f"{source.name}.safetensors"
    if folder.with_suffix(".json").exists():
        return folder
    labelled = shutil.copytree(source, HOME / "labelled", copy_function=shutil.copyfile, dirs_exist_ok=True)
    labelled.chmod(0o755)
    if source.name != "tea" and not model.exists():
        options = "--from", "tea", "--minutes", TRAINING_MINUTES[source.name], "--seed", 0, "--out", model
        run(release, "-m", "floragui", "train", labelled, *options)
    with (source / "layout.csv").open(encoding="utf-8") as layout:
        keys = [row["photo"] for row in csv.DictReader(layout) if row["split"] == "val"]
    project = Project.open(labelled)
    truth = {key: read_labels(project, key).boxes.xyxy.tolist() for key in keys}
    project.close()
    shutil.rmtree(labelled)
    folder.mkdir(exist_ok=True)
    for key in keys:
        shutil.copyfile(source / key, folder / key)
    run(release, "-m", "floragui", "detect", folder, "--model", model if model.exists() else "tea")
    folder.with_suffix(".json").write_text(json.dumps(truth))
    return folder


def review(tree: Path, folder: Path, way: str, measure: str) -> tuple[float, float]:
    """The gestures, and the marks that they added or removed, for the average photo."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(folder, Path(scratch, "project"))
        output = run(tree, HERE / "reviewer.py", copy, folder.with_suffix(".json"), way, measure)
    return tuple(np.mean(json.loads(output.splitlines()[-1]), axis=0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="a checkout of release 0.2.0")
    parser.add_argument("--only", choices=PROJECTS)
    parser.add_argument("--measure", choices=("counting", "iou"))
    options = parser.parse_args()
    release = options.release.resolve()
    print("| photos | matched by | LabelImg | 0.2.0, by its manual | 0.2.0, with E | now | marks changed |")
    print("|---|---|---|---|---|---|---|")
    for name in [options.only] if options.only else PROJECTS:
        folder = prepare(Path(os.environ["FLORAGUI_TEST_DATA"], name), release)
        objects = np.mean(
            [len(boxes) for boxes in json.loads(folder.with_suffix(".json").read_text()).values()]
        )
        for measure in [options.measure] if options.measure else ("counting", "iou"):
            manual, _ = review(release, folder, "manual", measure)
            best, changed_then = review(release, folder, "click_tool", measure)
            now, changed = review(HERE.parents[1], folder, "review_tool", measure)
            figures = " | ".join(f"{n:.1f}" for n in (LABELIMG_GESTURES * objects, manual, best, now))
            print(
                f"| {folder.name} | {measure} | {figures} | {changed_then:.1f} → {changed:.1f} |", flush=True
            )
