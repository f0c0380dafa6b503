"""A simulated person labels a new crop in the real window, at a person's pace, with the real learning worker.

    python -m benchmarks.learning tomato --one-class
    python -m benchmarks.learning crops/strawberry-plant --photos 30

The person names the classes, and then makes each photo, in the list's order, match its published labels at
IoU 0.5. They keep right suggestions as they are, and press P if newer ones are announced before their first
edit of a photo. An edit is a deletion or an addition, so a wrong class takes two.

On a machine that has other work, --busy makes each pause last until the worker has had that much of a core.
"""

import argparse
import os
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from floragui.analysis.matching import match_boxes
from floragui.core.boxes import Boxes
from floragui.gui.app.window import MainWindow
from floragui.project.editing import edits
from floragui.project.labels.index import all_labels
from floragui.project.project import Project
from floragui.settings import store_setting

LOOK_S, LOOK_AT_A_BOX_S, DELETE_S, ADD_S = 4.0, 0.5, 1.5, 3.0


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def wait_for_worker(seconds):
    """Until the worker has used that much processor time, or sleeps."""
    workers = psutil.Process().children()

    def used():
        return sum(sum(worker.cpu_times()[:2]) for worker in workers)

    until, quiet_looks = used() + seconds, 0
    while (before := used()) < until and quiet_looks < 4:
        wait(0.15)
        is_asleep = all(worker.status() == psutil.STATUS_SLEEPING for worker in workers)
        quiet_looks = quiet_looks + 1 if is_asleep and used() == before else 0


def mistakes(truth, shown):
    """The rows of `shown` that are false, and those of `truth` that are missed."""
    matches = match_boxes([truth], [shown], tuple(dict.fromkeys([*truth.names, *shown.names])))
    is_false = (matches.detected_right_levels | matches.detected_ignored_levels) & 1 == 0
    return np.flatnonzero(is_false), np.flatnonzero((matches.true_partner_score < 0) & ~truth.difficult)


class Person:
    def __init__(self, window, truth, pause):
        self.pause = pause
        self.page, self.truth = window.view.page("annotate"), truth
        self.desk, self.suggester = self.page.desk, self.page.workspace.suggester
        self.first_enter = self.seconds_to_learn = None
        self.page.workspace.learnt.connect(self.note_first_state)

    def note_first_state(self):
        best, journal = self.suggester.best, self.suggester.journal
        has_learnt = best and journal.rounds[best.id] and best.read(self.desk.key) is not None
        if has_learnt and self.seconds_to_learn is None:
            self.seconds_to_learn = time.monotonic() - self.first_enter

    def name_classes(self):
        bar = self.page.learning.first_minute
        QTest.keyClicks(bar.field, ", ".join(Boxes.concat(list(self.truth.values())).counts()))
        bar.start.click()

    def label_photo(self):
        """Returns the edits. Each is decided when it is due, since suggestions may come meanwhile."""
        desk, key, made = self.desk, self.desk.key, 0
        truth = self.truth[key]
        self.pause(LOOK_S + LOOK_AT_A_BOX_S * len(truth))
        if self.suggester.has_newer(key):
            self.page.review.pre_annotate.trigger()
            self.pause(LOOK_S)
        while not desk.editor.document(key).snapshot.labelled:
            false, missed = mistakes(truth, desk.shown.boxes)
            if len(false):
                desk.commit(edits.remove(desk.shown, false[:1]))
            elif len(missed):
                desk.commit(edits.add(desk.shown, truth[missed[:1]]))
            else:
                self.first_enter = self.first_enter or time.monotonic()
                self.page.review.accept.trigger()
                if self.page.blind_count.task:
                    self.page.blind_count.skip()
                wait(0.2)
                continue
            made += 1
            self.pause(DELETE_S if len(false) else ADD_S)
        return made


def count_the_rest(window, truth, labelled):
    """The total that the learnt model counts on the photos that nobody labelled, and the true one."""
    workspace, bar = window.view.workspace, window.view.detect_bar
    bar.start_button.click()
    while bar.job:
        wait(0.2)
    rest = [key for key in truth if key not in labelled]
    counted = sum(sum(workspace.editor.summary(key).counts.values()) for key in rest)
    return counted, sum(len(truth[key]) for key in rest), len(rest)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crop", help="a folder below FLORAGUI_TEST_DATA")
    parser.add_argument("--photos", type=int, default=30)
    parser.add_argument("--busy", action="store_true")
    parser.add_argument("--one-class", action="store_true")
    options = parser.parse_args()
    source = Project.open(Path(os.environ["FLORAGUI_TEST_DATA"]) / options.crop)
    truth = {source.photo_path(key).name: labels.boxes for key, labels in all_labels(source)[0].items()}
    if options.one_class:
        truth = {name: boxes.renamed(dict.fromkeys(boxes.names, "thing")) for name, boxes in truth.items()}
    with tempfile.TemporaryDirectory() as temporary:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ.update(FLORAGUI_HOME=f"{temporary}/home", FLORAGUI_LEARN="1")
        (folder := Path(temporary, "photos")).mkdir()
        for path in map(source.photo_path, source.photos):
            if path.name in truth:
                shutil.copyfile(path, folder / path.name)
        store_setting("random_order", False)
        _application = QApplication([])
        window = MainWindow()
        window.show()
        window.open_project(folder)
        person = Person(window, truth, wait_for_worker if options.busy else wait)
        started, made = time.monotonic(), {}
        person.name_classes()
        print("photo  boxes  edits  suggested by round  minutes")
        for number in range(1, min(options.photos, len(truth)) + 1):
            key = person.desk.key
            made[key] = person.label_photo()
            given = person.desk.editor.suggested_on(key)
            state = person.suggester.journal.rounds.get(given.run.id, "?") if given else "–"
            minutes = (time.monotonic() - started) / 60
            print(f"{number:5}  {len(truth[key]):5}  {made[key]:5}  {state:>18}  {minutes:7.1f}", flush=True)
        for title, keys in (("All photos", list(made)), ("The last third", list(made)[-len(made) // 3 :])):
            total, boxes = sum(map(made.get, keys)), sum(len(truth[key]) for key in keys)
            print(f"{title}: {total} edits for {boxes} boxes, {total / boxes:.2f} of boxing by hand")
        seconds = person.seconds_to_learn
        print("Learnt suggestions:", f"{seconds:.1f} s after the first Enter" if seconds else "never")
        print(f"Photos left to check the count: {len(made) - len(person.suggester.journal.teaching)}")
        if len(made) < len(truth):
            print(
                "Counted {} where the labels have {}, on {} other photos".format(
                    *count_the_rest(window, truth, made)
                )
            )
        window.close()


if __name__ == "__main__":
    main()
