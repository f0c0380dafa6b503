"""Every job on small and large projects, by command and through the window.

    python -m benchmarks.scale [PHOTOS ...]

All photos are hard links to one drawn picture, so they come from the system's cache and not from the disk.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from benchmarks.scale import commands
from benchmarks.scale.projects import BOXES, LABELLED_EVERY, SIZE, trial


def through_the_window(folder: Path, scratch: Path) -> Iterator[tuple[str, float]]:
    words = [sys.executable, "-m", "benchmarks.scale.window", folder, scratch]
    for line in subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout.splitlines():
        name, value = json.loads(line)
        yield f"Window: {name}", value


def main() -> None:
    sizes = [int(argument) for argument in sys.argv[1:]] or [360, 5_400, 54_000]
    folders = {photos: trial(photos) for photos in sizes}
    rows: dict[str, dict[int, str]] = defaultdict(dict)
    with tempfile.TemporaryDirectory() as home:
        os.environ["FLORAGUI_HOME"] = home
        commands.warm_up(folders[sizes[0]])
        for photos, folder in folders.items():
            print(f"Timing {photos:,} photos", file=sys.stderr)
            scratch = Path(home, str(photos))
            scratch.mkdir()
            for name, value in chain(
                commands.measure(folder, photos, scratch), through_the_window(folder, scratch)
            ):
                rows[name][photos] = f"{value:,}" if isinstance(value, int) else f"{value:.2f}"

    megabytes = (folder / "0.jpg").stat().st_size / 1e6
    print(
        f"Each photo is {SIZE[0]}×{SIZE[1]} and {megabytes:.1f} MB, with {BOXES} stored predictions. "
        f"One in {LABELLED_EVERY} is labelled. `detect` is given the whole project, and stopped after "
        f"{commands.DETECTED_PHOTOS} photos.\n"
    )
    print("| Seconds | " + " | ".join(f"{photos:,} photos" for photos in sizes) + " |")
    print("|---|" + "---:|" * len(sizes))
    for name, cells in rows.items():
        print(f"| {name} | " + " | ".join(cells.get(photos, "") for photos in sizes) + " |")


if __name__ == "__main__":
    main()
