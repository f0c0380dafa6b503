"""Runs the demo and the Python API from the installed wheel. `.ci/run` starts this in an empty folder."""

import os
import subprocess
import sys
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

import floragui
from floragui import assets
from floragui.__main__ import main
from floragui.formats.photos.decode import encode_jpeg
from floragui.gui.app.window import MainWindow
from floragui.gui.widgets.icons import icon
from floragui.settings import store_setting
from floragui.workflows.demo.canopy import draw_canopy
from floragui.workflows.demo.trial import draw_trial

DEMO = Path("demo")
WITHOUT_QT = "import sys; sys.modules['PySide6'] = None; from floragui.__main__ import main; main()"


def look_at_the_window(*_):
    """In place of the event loop."""
    sys.excepthook = sys.__excepthook__  # The window's own would wait for a click.
    window = next(top for top in QApplication.topLevelWidgets() if isinstance(top, MainWindow))
    deadline = time.monotonic() + 60
    while not (window.view and window.view.page("annotate").canvas.ready):
        assert time.monotonic() < deadline, "the window shows no photo"
        QApplication.processEvents()
        time.sleep(0.01)

    run = window.view.workspace.run
    found = run.read("full-size.jpg").above(run.thresholds)
    assert abs(len(found) - len(drawn)) <= 5, f"found {len(found)} of {len(drawn)} drawn shoots"
    assert not window.view.page_actions["gallery"].text().isascii(), "the window is not translated"
    pixels = icon("check").pixmap(16).toImage()
    assert any(pixels.constBits()), "an icon is blank"
    window.close()
    print("The demo works.")


assert assets.MODELS.is_relative_to(Path.cwd()), f"not the wheel: {assets.MODELS}"
os.environ["QT_QPA_PLATFORM"] = "offscreen"
store_setting("language", "zh_CN")

# The demo takes a trial that is there already, and a small one saves a minute.
draw_trial(DEMO, scale=0.1)
picture, drawn = draw_canopy(1280, 1280, 20, seed=1)
(DEMO / "full-size.jpg").write_bytes(encode_jpeg(picture))

subprocess.run([sys.executable, "-c", WITHOUT_QT, "demo", DEMO, "--no-window"], check=True)

assert (Path(floragui.__file__).parent / "py.typed").is_file(), "editors would not see the API's types"
counted = floragui.count(DEMO).as_json()["photos"]["full-size.jpg"]["counts"]
assert floragui.load_model("tea").detect(DEMO / "full-size.jpg").counts() == counted, "the API disagrees"

QApplication.exec = look_at_the_window
sys.argv = ["floragui", "demo", str(DEMO)]
main()
