"""Each job by its command, timed from the start of the process."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.scale.projects import forget_work

DETECTED_PHOTOS = 8
# Decoding takes the same time for each photo, and minutes for a season.
_MOST_PHOTOS_DECODED = 360


def warm_up(folder: Path) -> None:
    """A model is compiled on its first use, whose time and memory would hide those of detection."""
    subprocess.run(
        _floragui("detect", folder, "--model", "tea", "--photo", "0.jpg"), check=True, capture_output=True
    )
    forget_work(folder)


def measure(folder: Path, photos: int, scratch: Path) -> Iterator[tuple[str, float]]:
    jobs = {
        "`check --quick`, first time": ("check", "--quick"),
        "`check --quick`, again": ("check", "--quick"),
        **({"`check`, first time": ("check",)} if photos <= _MOST_PHOTOS_DECODED else {}),
        "`count --json`": ("count", "--json"),
        "`count --out counts.csv`": ("count", "--out", scratch / "counts.csv"),
        "`evaluate --json`": ("evaluate", "--json"),
        "`export --format yolo`": ("export", "--format", "yolo", "--out", scratch / "yolo"),
        "`report`": ("report", "--out", scratch / "report.html"),
    }
    for name, words in jobs.items():
        started = time.perf_counter()
        subprocess.run(_floragui(*words, folder), check=True, capture_output=True)
        yield name, time.perf_counter() - started

    training = ("train", folder, "--from", "tea", "--out", scratch / "model.safetensors")
    seconds, _ = _until(lambda event: event["event"] == "device", *training)
    yield "`train`, until the photos are loaded", seconds
    detection = ("detect", folder, "--model", "tea")
    seconds, megabytes = _until(lambda event: event.get("done", 0) >= DETECTED_PHOTOS, *detection)
    yield f"`detect`, the first {DETECTED_PHOTOS} photos", seconds
    yield "`detect`, peak memory in MB", megabytes
    forget_work(folder)


def _floragui(*words: object) -> list[str]:
    return [sys.executable, "-m", "floragui", *map(str, words)]


def _until(is_awaited: Callable[[dict], bool], *words: object) -> tuple[float, int]:
    """The seconds until a command reports an event, and its peak memory by then."""
    started, pipe = time.perf_counter(), subprocess.PIPE
    with subprocess.Popen(_floragui(*words, "--progress", "json"), stdin=pipe, stdout=pipe) as process:
        if not any(is_awaited(json.loads(line)) for line in process.stdout):
            raise SystemExit(f"floragui {words[0]} ended early.")
        seconds = time.perf_counter() - started
        process.kill()
        *_, usage = os.wait4(process.pid, 0)
    return seconds, round(usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
