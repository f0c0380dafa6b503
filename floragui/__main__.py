"""Entry point: joins the command line to the window, which may not import each other."""

from pathlib import Path

from floragui.cli.main import run
from floragui.log import start_log


def _open_window(photos: Path | None, class_file: Path | None, labels: Path | None) -> None:
    from floragui.gui.app.launch import open_window

    open_window(photos, class_file, labels)


def main() -> None:
    start_log()
    run(_open_window)


if __name__ == "__main__":
    main()
