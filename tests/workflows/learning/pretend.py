"""Networks whose skill is scripted, so that the loop's rules can be tested without training."""

from dataclasses import dataclass, field

import numpy as np
import safetensors.numpy

from floragui.core.boxes import Boxes
from floragui.core.progress import SILENT
from floragui.formats.models.metadata import METADATA_KEY, ModelMetadata, read_metadata
from floragui.project.editing import edits
from floragui.project.editing.editor import Editor
from floragui.workflows.learning.loop import LearningLoop, Request
from floragui.workflows.learning.networks import Start
from floragui.workflows.learning.suggester import Suggester
from tests.trials import grid_boxes, make_trial

BUDS = 10


@dataclass
class PretendNetworks:
    """Round n finds `skills[n]` of a photo's ten buds, and later rounds as many as the last."""

    skills: list[int]
    start_from: str = "base"
    rounds: list[list] = field(default_factory=list)  # the lessons of each
    parents: list[str] = field(default_factory=list)

    def note_sizes(self, lessons):
        pass

    def start(self, drawn, counting, out):
        self._write(out, tuple(drawn[0].boxes.counts())[:1], (), 0)
        return Start(self.start_from, self.skills[0] > 0)

    def teach(self, parent, new, old, steps, out, progress):
        progress.step(0, steps)
        self.parents.append(parent.info.model)
        self.rounds.append([*old, *new])
        classes = dict.fromkeys(name for lesson in self.rounds[-1] for name in lesson.boxes.counts())
        learnt = parent.info.trained_on | {lesson.fingerprint for lesson in self.rounds[-1]}
        self._write(out, tuple(classes), tuple(sorted(learnt)), int(out.stem.removeprefix("round-")))

    def can_learn(self, run):
        return True

    def detect(self, model, key):
        metadata = read_metadata(model)
        return grid_boxes({metadata.classes[0]: metadata.training["skill"]}, 0.8).with_names(metadata.classes)

    def _write(self, out, classes, trained_on, number):
        skill = self.skills[min(number, len(self.skills) - 1)]
        metadata = ModelMetadata(
            "flora", classes, trained_on=trained_on, training={"skill": skill, "n": number}
        )
        out.parent.mkdir(parents=True, exist_ok=True)
        safetensors.numpy.save_file(
            {"weight": np.ones(1, np.float32)}, out, {METADATA_KEY: metadata.to_json()}
        )


class Sitting:
    """A person at the editor, and the loop beside them, which is given time after each step."""

    def __init__(self, folder, skills, photos=8, layout=None, **networks):
        self.keys = [f"{number:02}.jpg" for number in range(photos)]
        self.project = make_trial(folder, dict.fromkeys(self.keys), layout)
        self.editor, self.networks = Editor(self.project), PretendNetworks(skills, **networks)
        self.restart()

    def restart(self):
        self.loop = LearningLoop(self.project.listed_again(), self.networks, SILENT)
        self.suggester = Suggester(self.editor)

    def tell(self, key, changed=(), learn=True):
        self.editor.save()
        self.loop.attend(Request(self.keys[self.keys.index(key) :][:3], list(changed)))
        while learn and self.loop.learn(lambda: None):
            pass
        self.suggester.refresh()

    def shown(self, key):
        return self.editor.shown(key, suggesting=self.editor.suggested_on(key))

    def suggested(self, key):
        return int(self.shown(key).suggested.sum())

    def draw(self, key, boxes):
        self.editor.apply({key: edits.add(self.shown(key), boxes)})
        self.tell(key, [key])

    def label(self, key, counts=BUDS, learn=True):
        """Returns how many suggestions the photo opened with."""
        self.suggester.open(key)
        suggested, truth = self.suggested(key), grid_boxes(counts)
        self.editor.apply({key: edits.add(self.shown(key), truth[suggested:] if len(truth) else Boxes.of())})
        self.editor.apply({key: edits.accept(self.shown(key))})
        self.tell(key, [key], learn)
        return suggested

    @property
    def best_round(self):
        return self.loop.journal.rounds.get(self.loop.journal.best)
