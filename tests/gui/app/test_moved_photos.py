import shutil

from tests.project.identity.tidying import frame_around, swap, worked_folder


def test_a_copied_project_opens_on_a_guess_and_is_read_again_where_that_was_wrong(
    open_window, tmp_path, qtbot
):
    keys = [f"{number}.jpg" for number in range(45)]
    worked_folder(tmp_path / "first", [], keys, {"0.jpg": 1, "1.jpg": 2})
    folder = shutil.copytree(tmp_path / "first", tmp_path / "copy")
    swap(folder, "0.jpg", "1.jpg")

    window = open_window(folder)

    def shows_its_own_frame():
        document = window.view.workspace.editor.document("0.jpg")
        assert (document.problem, document.snapshot.frame) == (None, frame_around(2))

    qtbot.waitUntil(shows_its_own_frame, timeout=30_000)
