"""Projects on which several people have worked, as the editor leaves them."""

import io
from contextlib import closing, contextmanager
from dataclasses import replace

import numpy as np
from PIL import Image

from floragui.core.boxes import Boxes
from floragui.core.frame import Frame
from floragui.project.editing import edits
from floragui.project.editing.editor import Editor
from floragui.project.project import Project
from floragui.settings import REVIEWER, store_setting

LEFT_HALF = Frame([(0, 0), (80, 0), (80, 120), (0, 120)])


def photo(seed, size=(160, 120), turn=None):
    blotches = np.random.default_rng(seed).integers(0, 255, (6, 8, 3), np.uint8)
    picture = Image.fromarray(blotches).resize(size, Image.Resampling.BICUBIC)
    buffer = io.BytesIO()
    (picture if turn is None else picture.transpose(turn)).save(buffer, "JPEG", quality=92)
    return buffer.getvalue()


def buds(*places, label="bud"):
    """Places 0 to 3 lie in the left half, and 4 to 7 in the right."""
    return Boxes.of([(4 + 20 * n, 10, 16 + 20 * n, 30) for n in places], [label] * len(places))


@contextmanager
def editing(root, name=""):
    store_setting(REVIEWER, name)
    with closing(Project.open(root)) as project:
        editor = Editor(project)
        yield editor
        assert editor.save()


def work(root, key, boxes=None, *, name="", frame=None, accept=True):
    """One sitting: the photo's boxes become these."""
    with editing(root, name) as editor:
        if frame:
            editor.apply({key: replace(editor.shown(key).snapshot, frame=frame)})
        if boxes is not None:
            editor.apply({key: edits.remove(editor.shown(key), np.arange(len(editor.shown(key).boxes)))})
            editor.apply({key: edits.add(editor.shown(key), boxes)})
            if accept:
                editor.apply({key: edits.accept(editor.shown(key))})


def stored(root, key):
    with editing(root) as editor:
        return editor.document(key).snapshot
