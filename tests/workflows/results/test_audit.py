import numpy as np
import pytest
from pytest import approx

from floragui.core.errors import FloraError
from floragui.project.labels.classes import ClassList
from floragui.workflows.results.audit import Audit, SampleOptions, current_sample, draw_sample
from floragui.workflows.results.count import CountOptions, count
from tests.trials import block_trial, label, make_trial, predict


def audit_of(project, name=None):
    return Audit(count(project, CountOptions()), current_sample(project), name)


def draw(project, **options):
    return draw_sample(count(project, CountOptions()), SampleOptions(seed=1, **options))


@pytest.fixture
def project(tmp_path):
    """40 photos at 20 each by the model, and two more that looked suspicious and were corrected to 35."""
    project = make_trial(tmp_path, {f"{n}.jpg": 35 if n < 2 else None for n in range(42)})
    predict(project, dict.fromkeys(project.photos, 20))
    draw(project)
    return project


def test_worked_example_survives_a_new_threshold_and_a_renamed_class(project):
    for key, difference in zip(audit_of(project).queue(8), (3, 1, 4, 0, 2, 5, -1, 2), strict=True):
        label(project.root, key, 20 + difference)
    count(project, CountOptions()).predictions.run.set_thresholds({"bud": 0.99})
    audit = audit_of(project)
    assert (audit.overall.mean, audit.overall.half_width) == approx((22.62, 1.42), abs=0.005)
    assert "fewer than 20" in audit.notes[0]
    ClassList.read(project).renaming("bud", "shoot").store(project)
    assert current_sample(project).classes == ["shoot"]


def test_a_photo_reviewed_out_of_turn_waits_until_the_order_reaches_it(project):
    first, second, third, fourth = audit_of(project).queue(4)
    label(project.root, first, 22)
    label(project.root, third, 90)
    audit = audit_of(project)
    assert (audit.reviews, audit.queue(2)) == (1, [second, fourth])
    assert "out of turn" in audit.notes[-1]
    label(project.root, second, 20)
    assert audit_of(project).samples[0].differences.tolist() == [2, 0, 70]


def test_the_seed_decides_the_order(project):
    order = audit_of(project).queue(40)
    assert order != project.photos[2:] and sorted(order) == sorted(project.photos[2:])
    assert [unit[0] for unit in draw(project).groups[0].drawn] == order


def test_tiles_are_drawn_and_judged_as_whole_photos(tmp_path):
    names = [f"{source}{tile}.jpg" for source in "abc" for tile in (1, 2)]
    layout = "\n".join(["photo,plot,source_photo,area_m2", *(f"{n},P,{n[0]},0.{n[1]}" for n in names)])
    project = make_trial(tmp_path, dict.fromkeys(names), layout)
    predict(project, dict.fromkeys(names, 3))
    draw(project)
    first, second = audit_of(project).queue(2)
    label(tmp_path, first, 6)
    assert audit_of(project).reviews == 0
    label(tmp_path, second, 6)
    assert audit_of(project).samples[0].differences == approx([6 / 0.3])


def test_drawing_within_treatments_corrects_each_and_widens_its_interval(tmp_path):
    project, truth = block_trial(tmp_path)
    draw(project, within="treatment", date="2020-03-16")
    queue = audit_of(project).queue(99)
    assert [key[0] for key in queue] == list("ABC" * 4)
    for key in queue[:9]:
        label(tmp_path, key, truth[key])
    partial = audit_of(project, "bud")
    for key in queue[9:]:
        label(tmp_path, key, truth[key])
    complete = audit_of(project, "bud")
    exact = complete.counts.density("bud").treatments
    assert complete.field_estimates().value == approx(exact.value[3:])
    assert complete.field_estimates().half_width == approx(exact.half_width[3:])
    assert partial.field_estimates().value == approx(exact.value[3:], rel=0.05)
    assert np.all(partial.field_estimates().half_width > 0)


def test_there_is_nothing_to_audit_without_predictions(tmp_path):
    with pytest.raises(FloraError, match="nothing to audit"):
        draw(make_trial(tmp_path, {"a.jpg": 3, "b.jpg": None}))


def test_reviews_under_another_class_name_are_not_taken_for_zeros(tmp_path):
    project = make_trial(tmp_path, {f"{n}.jpg": None for n in range(6)})
    predict(project, {key: {"shoot": 10} for key in project.photos}, classes=("shoot",))
    draw(project)
    for key, buds in zip(audit_of(project).queue(2), (11, 13), strict=True):
        label(tmp_path, key, buds)

    with pytest.raises(FloraError, match="no class name in common"):
        audit_of(project)
    matched = count(project, CountOptions(class_map={"shoot": "bud"}))
    assert Audit(matched, current_sample(project), "shoot").overall.mean == approx(12)
