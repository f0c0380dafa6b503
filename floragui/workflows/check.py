"""Reads every photo and label file of a project, and says what is wrong and what can be done about it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from floragui.core.errors import Problem
from floragui.core.progress import SILENT, Progress
from floragui.formats.files import BadFile
from floragui.project.discovery.class_lists import BadClassList
from floragui.project.identity.identities import InDoubt, Withheld
from floragui.project.labels.balance import ClassFigures, class_figures
from floragui.project.labels.drawn_on import OtherPicture
from floragui.project.labels.fixes import Fix, size_fixes
from floragui.project.labels.index import each_labelled, problem_of
from floragui.project.labels.read import Flaw, Labels
from floragui.project.labels.spellings import misspelt, usual_spellings
from floragui.project.photos import PhotoIndex
from floragui.project.project import Project
from floragui.project.trial.layout import Row, read_layout
from floragui.project.trial.origins import with_origins
from floragui.workflows.stored_state import find_damage

_FIXES: dict[Flaw, tuple[Fix, ...]] = {Flaw.CORNERS: (Fix.TIDY,), Flaw.ENTRIES: (Fix.DROP_ENTRIES,)}


@dataclass(frozen=True)
class Finding:
    problem: Problem
    photo: str | None = None  # where to look
    box: Sequence[float] | None = None
    fixes: tuple[Fix, ...] = ()
    # Worth a look, but nothing is wrong with the file.
    is_notice: bool = False


@dataclass(frozen=True)
class Duplicates:
    """Identical files, or tiles and altered copies of one photo that lie in different splits."""

    photos: list[str]
    splits: list[str]
    identical: bool

    @property
    def crosses_splits(self) -> bool:
        return len(set(filter(None, self.splits))) > 1


@dataclass(frozen=True)
class CheckResult:
    photos: dict[str, Labels | None]  # None is unlabelled or not understood; an unreadable photo is absent
    findings: list[Finding]
    classes: list[ClassFigures]
    duplicates: list[Duplicates]
    spellings: dict[str, str]  # a class name -> the commoner one that differs from it only in case

    @property
    def labelled(self) -> int:
        return sum(labels is not None for labels in self.photos.values())

    @property
    def boxes(self) -> int:
        return sum(figures.boxes for figures in self.classes)

    @property
    def problems(self) -> list[Problem]:
        return [finding.problem for finding in self.findings if not finding.is_notice]

    @property
    def notices(self) -> list[Problem]:
        return [finding.problem for finding in self.findings if finding.is_notice]


def check(project: Project, thorough: bool = True, progress: Progress = SILENT) -> CheckResult:
    """Unless `thorough`, a photo that begins and ends properly is not decoded."""
    project.state.pass_over_loss()
    project.identities.settle(progress)
    damage = find_damage(project, thorough)
    inspected, identical = PhotoIndex(project).inspect(thorough, progress)
    sizes = {key: size for key, size in inspected.items() if not isinstance(size, BadFile)}
    findings = [Finding(problem, fixes=(Fix.RESTORE,)) for problem in damage.restorable]
    findings += [Finding(problem) for problem in damage.others]
    findings += [Finding(problem, is_notice=True) for problem in damage.mended]
    findings += [
        Finding(Problem(key, error.reason)) for key, error in inspected.items() if isinstance(error, BadFile)
    ]

    photos: dict[str, Labels | None] = dict.fromkeys(sizes)
    labelled: dict[str, Labels] = {}
    for key, labels in each_labelled(project, list(sizes), sizes.__getitem__, progress):
        if isinstance(labels, BadFile):
            findings.append(Finding(problem_of(project, labels), key, fixes=_ways_out(project, key, labels)))
        else:
            labelled[key] = labels
            photos[key] = None if labels.incomplete and labels.partly_understood else labels
            findings += _label_findings(project, key, labels)

    layout = read_layout(project)
    rows = with_origins(sizes, layout)
    classes = class_figures(
        {key: labels.boxes for key, labels in labelled.items()}, {key: row.split for key, row in rows.items()}
    )
    spellings = usual_spellings(labelled)
    for key, name, message in misspelt(labelled, spellings):
        boxes = labelled[key].boxes
        box = boxes.xyxy[boxes.label.index(name)].tolist()
        findings.append(_about_labels(project, key, message, box, Fix.RESPELL))
    findings = [_without_unsafe_fixes(finding, labelled) for finding in findings]
    findings += [
        Finding(problem, problem.file if problem.file in sizes else None)
        for problem in (*project.problems, *layout.problems)
    ]
    duplicates = _duplicates(identical, rows)
    findings += [_duplicate_finding(group) for group in duplicates if group.crosses_splits]
    return CheckResult(
        photos, sorted(findings, key=lambda found: found.is_notice), classes, duplicates, spellings
    )


def _ways_out(project: Project, key: str, error: BadFile) -> tuple[Fix, ...]:
    if isinstance(error, InDoubt):
        return Fix.SAME_PHOTO, Fix.OTHER_PHOTO
    if isinstance(error, OtherPicture):
        return Fix.KEEP_BOXES, Fix.SET_ASIDE
    is_own_fault = project.label_file(key) and not isinstance(error, BadClassList | Withheld)
    return (Fix.SET_ASIDE,) if is_own_fault else ()


def _without_unsafe_fixes(finding: Finding, labelled: Mapping[str, Labels]) -> Finding:
    labels = labelled.get(finding.photo or "")
    return replace(finding, fixes=()) if labels and labels.partly_understood else finding


def _label_findings(project: Project, key: str, labels: Labels) -> Iterator[Finding]:
    for flaw, problem in zip(labels.flaws, labels.problems, strict=True):
        box, fixes = None, _FIXES.get(flaw, ())
        if flaw is Flaw.CORNERS and labels.first_untidy is not None:
            box = labels.boxes.xyxy[labels.first_untidy].tolist()
        if flaw is Flaw.SIZE and labels.labelled_size:
            fixes = size_fixes(project, key, labels)
        yield Finding(problem, key, box, fixes if project.label_file(key) else ())
    if repeats := labels.repeats:
        message = f"Boxes that lie exactly on another of their class, and are counted twice: {len(repeats)}."
        yield _about_labels(project, key, message, labels.boxes.xyxy[repeats[0]].tolist(), Fix.DROP_REPEATS)


def _about_labels(project: Project, key: str, message: str, box: list[float], fix: Fix) -> Finding:
    problem = Problem(project.name_of(project.label_path(key) or project.photo_path(key)), message)
    return Finding(problem, key, box, (fix,) if project.label_file(key) else (), fix is Fix.DROP_REPEATS)


def _duplicates(identical: Sequence[list[str]], rows: Mapping[str, Row]) -> list[Duplicates]:
    by_source = defaultdict(list)
    for key, row in rows.items():
        by_source[row.source_photo].append(key)
    copies = [Duplicates(keys, [rows[key].split for key in keys], identical=True) for keys in identical]
    kin = [
        Duplicates(keys, [rows[key].split for key in keys], False) for keys in by_source.values() if keys[1:]
    ]
    groups = copies + [group for group in kin if group.crosses_splits]
    return sorted(groups, key=lambda group: not group.crosses_splits)


def _duplicate_finding(group: Duplicates) -> Finding:
    first_of = dict(reversed(list(zip(group.splits, group.photos, strict=True))))
    (split, key), (other_split, other) = [item for item in reversed(first_of.items()) if item[0]][:2]
    relation = "is identical to" if group.identical else "comes from the same photo as"
    message = (
        f"This {split} photo {relation} {other}, which is in {other_split}. That flatters a model's scores."
    )
    return Finding(Problem(key, message), key, is_notice=True)
