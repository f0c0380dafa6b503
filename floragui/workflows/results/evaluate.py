"""Scores stored predictions against people's labels, with every model on the same photos."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from floragui.analysis.metrics import Evaluation, Scores, evaluate_boxes
from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError
from floragui.core.progress import SILENT, Progress
from floragui.core.translation import translate
from floragui.project.editing.review import suggested_by
from floragui.project.runs.store import RunInfo
from floragui.project.trial.layout import split_named, split_of
from floragui.workflows.results.study import RunScores, Study


@dataclass(frozen=True)
class PhotoChoice:
    split: str | None = None
    include_trained: bool = False


@dataclass
class ScoredModel:
    name: str
    predictions: RunScores
    evaluation: Evaluation
    found: list[Boxes]  # per photo, under the project's class names
    notes: list[str]
    own_labels: int  # photos whose labels began as this model's suggestions
    thresholds: dict[str, float]  # likewise under the project's names
    scores: Scores

    @property
    def info(self) -> RunInfo:
        return self.predictions.run.info

    def use_thresholds(self, by_model_name: Mapping[str, float]) -> None:
        self.thresholds = _in_project_names(self.predictions, by_model_name)
        self.scores = self.evaluation.at(self.thresholds)


@dataclass(frozen=True)
class Assessment:
    photos: list[str]
    truth: list[Boxes]
    models: list[ScoredModel]
    trained_left_out: int
    notes: list[str]
    framed: bool

    @property
    def all_notes(self) -> list[str]:
        return [*self.notes, *(note for model in self.models for note in model.notes)]


class NotPredicted(FloraError):
    def __init__(self) -> None:
        super().__init__(translate("Results", "The model has not been run on any of the labelled photos."))


def photos_to_score(study: Study, models: Sequence[RunInfo], choice: PhotoChoice) -> tuple[list[str], int]:
    """The chosen labelled photos, and how many more were left out because a model learned from them."""
    keys = [key for key in study.photos if key in study.labelled and key not in study.misplaced]
    if not keys:
        raise FloraError(translate("Results", "No photo has labels yet. Label or review some first."))
    split = split_named(choice.split or "")
    if split and not (keys := [key for key in keys if split_of(key, study.layout) == split]):
        text = translate(
            "Results",
            "No labelled photo is in the split “{split}”. The layout's split column says which are.",
        )
        unreadable = [problem.message for problem in study.layout.problems if not study.layout.rows]
        raise FloraError(" ".join([text.format(split=split), *unreadable[:1]]))
    # Whoever names the training split wants the training photos.
    if choice.include_trained or split == "train":
        return keys, 0
    trained = set(_among(study, keys, frozenset().union(*(model.trained_on for model in models))))
    if len(trained) == len(keys):
        text = translate(
            "Results",
            "All of these labelled photos were used for training, so they cannot test the model. "
            "Label some others, or include the training photos.",
        )
        raise FloraError(text)
    return [key for key in keys if key not in trained], len(trained)


def assess(
    study: Study, models: Sequence[RunScores], choice: PhotoChoice, progress: Progress = SILENT
) -> Assessment:
    wanted, left_out = photos_to_score(study, [model.run.info for model in models], choice)
    stored = {model: dict(model.each(wanted)) for model in models}
    keys = [key for key in wanted if all(key in boxes for boxes in stored.values())]
    if not keys:
        raise NotPredicted
    notes = []
    if left_out:
        text = translate("Results", "Left out because they were used for training: {count} photos.")
        notes.append(text.format(count=left_out))
    if len(keys) < len(wanted):
        text = translate("Results", "Left out for lack of predictions: {count} photos.")
        notes.append(text.format(count=len(wanted) - len(keys)))
    # People need not label what lies outside a frame, so nothing is scored there.
    truth = [study.in_frame(key, study.labelled[key]) for key in keys]
    used = {label for boxes in truth for label in boxes.counts()}
    classes = [label for label in dict.fromkeys([*study.project.class_names, *sorted(used)]) if label in used]
    origins, scored = suggested_by(study.project), []
    for done, (model, name) in enumerate(
        zip(models, distinct_names([m.run.info for m in models]), strict=True)
    ):
        progress.step(done, len(models), "Scoring")
        found = [model.in_project_names(stored[model][key]) for key in keys]
        evaluation = evaluate_boxes(truth, found, list(dict.fromkeys([*classes, *model.classes])))
        own = sum(model.run.info.model_hash in origins.get(key, ()) for key in keys)
        thresholds = _in_project_names(model, model.run.thresholds)
        cautions = _cautions(study, keys, model, name, classes, own)
        scored.append(
            ScoredModel(name, model, evaluation, found, cautions, own, thresholds, evaluation.at(thresholds))
        )
    return Assessment(keys, truth, scored, left_out, notes, any(key in study.frames for key in keys))


def distinct_names(models: Sequence[RunInfo]) -> list[str]:
    """Every YOLOv5 checkpoint is called best.pt, and one model may have been run with several tilings."""
    for naming in ("{0.model}", "{0.model_ref}", "{0.model} ({0.tiles})"):
        if len(set(names := [naming.format(model) for model in models])) == len(models):
            return names
    return [f"{model.model} ({model.run_id[:4]})" for model in models]


def _in_project_names(model: RunScores, thresholds: Mapping[str, float]) -> dict[str, float]:
    """Classes that were merged into one take the lowest of their thresholds."""
    return {
        label: min(thresholds[name] for name, target in model.class_map.items() if target == label)
        for label in model.classes
    }


def _among(study: Study, keys: Sequence[str], fingerprints: frozenset[str]) -> list[str]:
    own = study.fingerprints.of(keys if fingerprints else ())
    return [key for key in own if own[key] in fingerprints]


def _cautions(
    study: Study, keys: list[str], model: RunScores, name: str, classes: list[str], own_labels: int
) -> list[str]:
    """Each reason why this model's figures may look better, or worse, than it is."""
    info = model.run.info

    def kin(key: str) -> tuple[str, str]:
        row = study.rows[study.numbers[key]]
        return (row.plot, row.plant) if row.plant else ("", row.source_photo)

    trained = set(_among(study, list(study.labelled), info.trained_on))
    trained_kin = set(map(kin, trained))
    findings = {
        translate("Results", "{model} was trained on {count} of these photos, which flatters it."): len(
            trained.intersection(keys)
        ),
        translate(
            "Results", "{count} of these photos show plants that {model} was trained on, which flatters it."
        ): sum(key not in trained and kin(key) in trained_kin for key in keys),
        translate(
            "Results",
            "The labels of {count} of these photos began as suggestions by {model}, which flatters it.",
        ): own_labels,
        translate(
            "Results",
            "{model} had its threshold set on {count} of these photos, so its bias there is small by design. "
            "An audit measures it fairly.",
        ): len(_among(study, keys, info.validated_on)),
        translate(
            "Results",
            "{model} does not record what it was trained on. Score it only on photos that it has not seen.",
        ): not info.trained_on,
        translate(
            "Results", "{model} has no class name in common with your labels. Match its classes to yours."
        ): bool(classes) and set(classes).isdisjoint(model.classes),
    }
    return [text.format(model=name, count=count) for text, count in findings.items() if count]
