import subprocess
import sys
from pathlib import Path


def test_kills_during_editing_lose_nothing_that_was_shown_as_saved():
    # In a process of its own, as forking is unsafe once other tests have started threads.
    kills = "30" if sys.platform == "linux" else "8"
    command = [sys.executable, "-m", "benchmarks.kills", kills, "1"]
    result = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)

    assert result.returncode == 0, result.stdout + result.stderr
    assert "| Saved edits lost | 0 |" in result.stdout
    assert "| Kills during a save | 0 |" not in result.stdout
