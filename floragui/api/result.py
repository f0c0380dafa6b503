"""What every function of the API returns, and the JSON that every command prints."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from floragui.core.boxes import Boxes
from floragui.core.errors import Problem


class Result(ABC):
    """`str()` is what the command prints. `problems` names the files that could not be used."""

    problems: list[Problem]

    def as_json(self) -> dict[str, Any]:
        """The object that the command prints with `--json`."""
        return json.loads("".join(self.json_text()))

    def json_text(self) -> Iterator[str]:
        """That object as pieces of text, to write to a file."""
        yield json_object(self._fields(), self.problems)

    @abstractmethod
    def _fields(self) -> Mapping[str, object]: ...

    @abstractmethod
    def _summary(self) -> str: ...

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._summary()}; problems: {len(self.problems):,}>"


def json_object(fields: Mapping[str, object], problems: Sequence[Problem]) -> str:
    return json.dumps({**fields, "problems": [asdict(problem) for problem in problems]}, allow_nan=False)


def json_object_with_boxes(
    photos: Iterable[tuple[str, Boxes | None]],
    fields: Mapping[str, object],
    problems: Sequence[Problem],
    with_scores: bool = False,
) -> Iterator[str]:
    """Starts with a "photos" key, given photo by photo: a season's boxes do not fit in memory as JSON."""
    yield '{"photos": {'
    for number, (key, boxes) in enumerate(photos):
        listed = "null" if boxes is None else _boxes_as_json(boxes, with_scores)
        yield f"{', ' if number else ''}{json.dumps(key)}: {listed}"
    yield "}, " + json_object(fields, problems).removeprefix("{")


def _boxes_as_json(boxes: Boxes, with_scores: bool) -> str:
    # One template for all of a photo's boxes is several times quicker than json.dumps.
    starts = [f'{{"label": {json.dumps(name)}, "box": '.replace("%", "%%") for name in boxes.names]
    is_whole = not with_scores and (boxes.xyxy == boxes.xyxy.round()).all()
    end = "[%d, %d, %d, %d]" if is_whole else "[%.2f, %.2f, %.2f, %.2f]"
    end += ', "score": %.4f}' if with_scores else "}"
    numbers = np.column_stack([boxes.xyxy, boxes.score]) if with_scores else boxes.xyxy
    template = ", ".join([starts[class_id] + end for class_id in boxes.class_id.tolist()])
    return f"[{template}]" % tuple(numbers.astype(int if is_whole else float).ravel().tolist())
