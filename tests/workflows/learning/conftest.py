import pytest

from tests.workflows.learning.pretend import Sitting


@pytest.fixture
def sitting_with(tmp_path, monkeypatch):
    monkeypatch.setattr("psutil.sensors_battery", lambda: None)
    sittings = []

    def sit(*arguments, **options):
        sittings.append(Sitting(tmp_path, *arguments, **options))
        return sittings[-1]

    yield sit
    for sitting in sittings:
        sitting.project.close()
