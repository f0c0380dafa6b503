import subprocess
import sys
from pathlib import Path

import pytest

from floragui.log import report_details
from floragui.user_folders import log_folder
from tests.detectors import floragui

STARTED = "import logging, threading; from floragui.log import start_log; start_log()\n"


def python(program, *arguments):
    return subprocess.Popen([sys.executable, "-c", STARTED + program, *arguments], stderr=subprocess.PIPE)


@pytest.mark.parametrize(
    "program, traced",
    [
        ("{}['茶芽']", "KeyError: '茶芽'"),
        ("threading.Thread(target=lambda: 1 / 0).start()", "ZeroDivisionError"),
        ("class Doomed:\n def __del__(self): [].pop()\nDoomed()", "IndexError"),
        ("import os\ndef native_work(): os.abort()\nnative_work()", "in native_work"),
    ],
    ids=["uncaught", "thread", "finaliser", "native"],
)
def test_each_kind_of_failure_leaves_a_trace(program, traced):
    python(program).communicate()
    assert traced in report_details()


def test_a_refused_command_is_logged_and_printed_once(tmp_path):
    done = floragui("count", tmp_path, "--model", "missing", status=2)
    assert done.stderr.count('There is no model "missing"') == 1
    assert "Started: floragui count" in report_details() and 'There is no model "missing"' in report_details()


def test_processes_share_a_log_that_stays_small():
    program = "import sys\nfor n in range(400): logging.getLogger('floragui.x').info(f'{sys.argv[1] * 1200}')"
    for writer in [python(program, letter) for letter in "ab"] + [python(program, "c")]:
        assert writer.communicate()[1] == b""
    files = list(log_folder().glob("floragui.log*"))
    assert len(files) == 2 and sum(file.stat().st_size for file in files) < 1_010_000
    messages = {line.partition("floragui.x: ")[2] for file in files for line in file.read_text().splitlines()}
    assert messages - {""} and messages <= {"", "a" * 1200, "b" * 1200, "c" * 1200}
    assert len(report_details()) < 21_000


def test_the_details_leave_out_the_users_name(monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: Path("/home/Li Wei"))
    lines = [r"C:\Users\Li Wei\tea", r"'c:\\users\\li wei\\tea'", "/media/Li Wei/stick"]
    (log_folder() / "floragui.log").write_text("\n".join(lines))
    details = report_details()
    assert "wei" not in details.lower() and details.count("<user>") == 3
    assert "floragui 0." in details and "Python 3." in details


def test_a_command_works_where_no_log_can_be_kept(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FLORAGUI_HOME", str(tmp_path / "file"))
    assert "No log is kept" in floragui("count", tmp_path).stderr


def test_a_damaged_model_that_is_passed_over_leaves_a_trace(tmp_path):
    (tmp_path / ".floragui" / "models").mkdir(parents=True)
    (tmp_path / ".floragui" / "models" / "cut.safetensors").write_bytes(b"half")
    assert "cut" not in floragui("count", tmp_path, "--model", "missing", status=2).stderr
    assert "A model is not listed: cut.safetensors cannot be used" in report_details()
