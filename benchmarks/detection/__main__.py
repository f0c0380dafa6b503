"""Pre-annotation beside SAHI and a plain OpenVINO loop: python -m benchmarks.detection [PHOTOS [ROUNDS]]

Each contender is a warm process of its own. They take turns, from JPEG on disk to stored boxes.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.detection import peers
from benchmarks.pasted_photos import HEIGHT, WIDTH, copy_of_tea, paste_photos
from floragui.analysis.metrics import evaluate_boxes
from floragui.assets import MODELS
from floragui.core.boxes import Boxes
from floragui.core.parallel import in_parallel
from floragui.core.tiles import View, plan_tiles
from floragui.engine.detect import read_resized
from floragui.engine.devices import choose_device
from floragui.engine.loading import open_detector
from floragui.project.project import Project
from floragui.project.runs.run import LOWEST_SCORE
from floragui.project.runs.store import current_run
from floragui.workflows.training.calibrate import calibrate


@dataclass
class Contender:
    title: str
    command: list[str]
    folder: Path
    request: dict = field(default_factory=dict)
    peer: str = ""
    batch_ms: list[float] = field(default_factory=list)
    single_ms: list[float] = field(default_factory=list)

    def start(self, photo: str) -> None:
        started, pipe = time.perf_counter(), subprocess.PIPE
        environment = peers.environment() if self.peer else None
        self.process = subprocess.Popen(self.command, stdin=pipe, stdout=pipe, text=True, env=environment)
        self.ask([photo])
        self.start_seconds = time.perf_counter() - started

    def ask(self, photos: list[str], afresh: bool = True, **more: object) -> float:
        """Milliseconds a photo."""
        if afresh:
            shutil.rmtree(self.folder / ".floragui", ignore_errors=True)
        started = time.perf_counter()
        print(json.dumps({"photos": photos, **self.request, **more}), file=self.process.stdin, flush=True)
        events = (json.loads(line)["event"] for line in self.process.stdout)
        assert next(event for event in events if event in ("result", "error")) == "result"
        return 1000 * (time.perf_counter() - started) / len(photos)

    def ap50(self, truth: dict[str, Boxes]) -> float:
        self.ask(list(truth), min_score=LOWEST_SCORE)
        if self.peer:
            rows = [np.array(json.loads((self.folder / f"{key}.{self.peer}").read_text())) for key in truth]
            found = [Boxes.of(one[:, :4], ["shoot"] * len(one), one[:, 4]) for one in rows]
        else:
            found = [boxes for _, boxes in current_run(Project.open(self.folder)).each(list(truth))]
        return evaluate_boxes(list(truth.values()), found).ap50

    def peak_megabytes(self) -> str:
        status = Path(f"/proc/{self.process.pid}/status")
        return f"{int(status.read_text().split('VmHWM:')[1].split()[0]) // 1024}" if status.exists() else "–"


def limits(model: Path, photos: list[Path]) -> str:
    """What decoding alone and the network alone need, on all cores."""
    detector = open_detector(model, choose_device("cpu"))
    plan = plan_tiles((WIDTH, HEIGHT), detector.metadata.view)

    def decode(photo: Path) -> np.ndarray:
        return read_resized(photo, (WIDTH, HEIGHT), plan.size)

    def milliseconds(work) -> float:
        started = time.perf_counter()
        for _, done in in_parallel(work, photos, detector.runtime.workers):
            done.result()
        return 1000 * (time.perf_counter() - started) / len(photos)

    tiles = plan.cut(decode(photos[0]))
    decoding, network = (
        min(milliseconds(work) for _ in range(2))
        for work in (decode, lambda _: list(detector.runtime.run(tiles)))
    )
    runtime = detector.runtime.title
    return f"{model.stem}: decoding alone {decoding:.0f} ms, the network alone {network:.0f} ms ({runtime})"


def main(count: int = 12, rounds: int = 3) -> None:
    data = Path(os.environ["FLORAGUI_TEST_DATA"])
    weights, tea = data / "checkpoints" / "tea-yolov5n.pt", MODELS / "tea.safetensors"
    peers.install()
    with tempfile.TemporaryDirectory() as temporary:
        folder, graph = Path(temporary) / "photos", Path(temporary) / "stock.onnx"
        truth = paste_photos(data, folder, count, seed=7)
        names = list(truth)
        subprocess.run(peers.command("export", weights, graph), env=peers.environment(), check=True)
        int8 = Path(temporary) / "tea-yolov5n-int8.safetensors"
        calibrate(Project.open(copy_of_tea(Path(temporary))), str(weights), int8)
        for model in (weights, int8, tea):
            open_detector(model, choose_device("cpu"))  # Converted once, as the peer's graph was.
        plan = plan_tiles((WIDTH, HEIGHT), View())
        windows = json.dumps(
            (plan.windows * np.tile(np.divide((WIDTH, HEIGHT), plan.size), 2)).round().astype(int).tolist()
        )
        worker = [sys.executable, "-m", "floragui", "worker", str(folder)]
        contenders = [
            Contender(
                "SAHI on stock YOLOv5n",
                peers.command("serve", "sahi", weights, folder, windows),
                folder,
                peer="sahi",
            ),
            Contender(
                "Plain OpenVINO loop",
                peers.command("serve", "openvino", graph, folder, windows),
                folder,
                peer="openvino",
            ),
            Contender("floragui, same weights", worker, folder, {"model": str(weights), "device": "cpu"}),
            Contender("floragui, their int8 copy", worker, folder, {"model": str(int8), "device": "cpu"}),
            Contender("floragui, tea", worker, folder, {"model": "tea", "device": "cpu"}),
        ]
        for contender in contenders:
            contender.start(names[0])
        for _ in range(rounds):
            for contender in contenders:
                contender.batch_ms.append(contender.ask(names))
                contender.ask(names[:1])  # A project's first photo also makes the file that stores boxes.
                contender.single_ms += [contender.ask([name], afresh=False) for name in names[1:5]]

        print("| Set-up | ms a photo | × SAHI | × loop | One photo, ms | Start-up, s | Peak MB | AP50 |")
        print("|---" * 8 + "|")
        sahi, loop = (median(contender.batch_ms) for contender in contenders[:2])
        for one in contenders:
            pace = median(one.batch_ms)
            print(
                f"| {one.title} | {pace:.0f} | {sahi / pace:.1f} | {loop / pace:.2f} "
                f"| {median(one.single_ms):.0f} | {one.start_seconds:.1f} "
                f"| {one.peak_megabytes()} | {one.ap50(truth):.3f} |"
            )
            one.process.communicate()
        for model in (weights, int8, tea):
            print(limits(model, [folder / name for name in names]))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
