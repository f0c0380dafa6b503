from collections import Counter

import numpy as np
import pytest
from lxml import html
from pytest import approx

import floragui
from floragui.core.errors import FloraError
from floragui.project.editing import edits
from floragui.project.editing.editor import Editor
from floragui.project.photos import PhotoIndex
from floragui.project.project import Project
from floragui.project.runs.store import current_run
from floragui.project.trial.blind_counts import BlindCount, store_blind_count
from floragui.project.trial.settings import StudySettings, store_settings
from floragui.workflows.results.count import CountOptions, count
from floragui.workflows.results.review_progress import review_progress
from tests.seasons import review, season
from tests.trials import grid_boxes, label, make_trial, predict


def counted(project, **options):
    return floragui.count(project.root, **options).as_json()


def counts_of(project):
    return count(Project.open(project.root), CountOptions())


def column(rows, name):
    return [row[name] for row in rows]


def upcoming(project, photos):
    return floragui.audit(project.root).next[:photos]


def model_counts(project):
    return {key: len(boxes) for key, boxes in current_run(project).each()}


def true_densities(truth):
    return [10 * np.mean([buds for key, buds in truth.items() if key[2] == name]) for name in "ABC"]


def methods(project, tmp_path):
    floragui.report(project.root, out=tmp_path / "report.html")
    return html.parse(tmp_path / "report.html").getroot().text_content()


@pytest.fixture
def trial(tmp_path):
    project, truth = season(tmp_path / "trial")
    floragui.audit(project.root, draw=True, seed=1)
    return project, truth


def test_a_models_counts_alone_are_no_result(trial):
    project, _ = trial
    store_settings(project, StudySettings(surface_m2=100, buds_per_500g=2000))
    found = counted(project)
    for row in [*found["plots"], *found["treatments"], *found["dates"]]:
        assert (row["basis"], row["low"], row["high"]) == ("unchecked", None, None) and row["density"] > 0
        assert row.get("letters") is row.get("yield_kg") is None
    assert column(found["differences"], "p") == column(found["differences"], "anova_p") == [None] * 3
    assert any("Review 6 more photos" in note for note in found["notes"])


def test_correcting_one_treatment_makes_no_effect_and_a_few_more_reviews_settle_the_rest(trial):
    project, truth = trial
    review(project, project.photos[:16], truth)
    found = counted(project)
    assert column(found["treatments"], "basis") == ["reviewed", "unchecked", "unchecked"]
    assert column(found["treatments"], "letters") == column(found["differences"], "p") == [None] * 3

    review(project, upcoming(project, 8), truth)
    found = counted(project)
    assert column(found["treatments"], "basis") == ["reviewed", "corrected", "corrected"]
    assert column(found["treatments"], "letters") == ["a"] * 3
    assert column(found["treatments"], "density") == approx(true_densities(truth), rel=0.1)
    plain = model_counts(project)
    assert all(
        photo["counts"]["bud"] == plain[key]
        for key, photo in found["photos"].items()
        if photo["source"] == "model"
    )


def test_an_error_that_differs_by_treatment_is_taken_out(tmp_path):
    project, truth = season(tmp_path, photos_a_plot=8, found=(0.9, 0.65, 0.4))
    review(project, floragui.audit(tmp_path, draw=True, seed=2).next[:24], truth)
    found = counted(project)
    assert column(found["treatments"], "density") == approx(true_densities(truth), rel=0.1)
    assert min(column(found["differences"], "p")) > 0.05


def test_a_fully_reviewed_study_gives_the_figures_of_its_plain_counts(trial, tmp_path):
    project, truth = trial
    review(project, truth, truth)
    plain = make_trial(tmp_path / "plain", truth, (project.root / "layout.csv").read_text())
    found, expected = counted(project), counted(plain)
    for table in ("plots", "treatments", "dates", "differences"):
        assert found[table] == expected[table]
    assert set(column(found["plots"], "basis")) == {"reviewed"}


@pytest.mark.parametrize("photos", [6, 24, 48])
@pytest.mark.parametrize("threshold", [0.5, 0.95])
def test_pressing_enter_through_the_sample_checks_nothing(trial, tmp_path, photos, threshold):
    project, _ = trial
    keys, unchanged = upcoming(project, photos), model_counts(project)
    review(project, keys, unchanged | {keys[0]: unchanged[keys[0]] + 1})
    current_run(project).set_thresholds({"bud": threshold})
    assert set(column(counted(project)["treatments"], "basis")) == {"unchecked"}
    audit = floragui.audit(project.root).as_json()
    assert (audit["groups"][0]["corrected"], audit["may_stop"]) == (None, False)
    assert audit["more_reviews"]["bud"] > 0 and "check nothing" in audit["notes"][0]
    assert f"{photos} reviews did not depart enough" in methods(project, tmp_path)


def test_careful_work_on_one_date_does_not_cover_for_enter_on_the_next(tmp_path):
    project, truth = season(tmp_path, dates=2)
    review(project, project.photos[:48], truth)
    review(project, upcoming(project, 9), model_counts(project))
    assert column(counted(project)["dates"], "basis") == ["reviewed", "unchecked"]


def test_a_photo_that_the_model_got_right_counts_among_careful_reviews(trial):
    project, truth = trial
    keys = upcoming(project, 12)
    review(project, keys, truth | {keys[0]: model_counts(project)[keys[0]]})
    assert counted(project)["dates"][0]["photos_reviewed"] == 12


def accept_in_the_editor(project, keys, truth=None):
    editor = Editor(project)
    for key in keys:
        if truth:
            missed = grid_boxes(truth[key])[np.arange(len(editor.shown(key).boxes), truth[key])]
            editor.apply({key: edits.add(editor.shown(key), missed)})
        editor.apply({key: edits.accept(editor.shown(key))})
    editor.save()
    project.close()


def test_suggestions_accepted_unchanged_do_not_check_the_next_model_either(trial):
    project, _ = trial
    accept_in_the_editor(project, upcoming(project, 12))
    predict(project, {key: buds + 9 for key, buds in model_counts(project).items()}, model="second")
    assert counted(project)["dates"][0]["basis"] == "unchecked"


def test_blind_counts_vouch_for_unchanged_reviews_or_speak_against_changed_ones(trial, tmp_path):
    project, truth = trial
    keys = upcoming(project, 24)
    accept_in_the_editor(project, keys[:12])
    for key in keys[:4]:
        store_blind_count(project, key, BlindCount(10, 10, 10, 10))
    assert counted(project)["dates"][0]["basis"] == "corrected"

    accept_in_the_editor(project, keys[12:], truth)
    for key in keys[4:16]:
        store_blind_count(project, key, BlindCount(12, 9, 7, 9))
    assert counted(project)["dates"][0]["basis"] == "unchecked"
    assert review_progress(counts_of(project)).doubted
    assert "marked 184 objects, where the reviews had 148 and the model 124" in methods(project, tmp_path)


@pytest.mark.parametrize("how", ["trained_on", "validated_on"])
def test_photos_that_the_model_has_seen_do_not_measure_its_error(trial, how):
    project, truth = trial
    keys, model = upcoming(project, 24), model_counts(project)
    review(project, keys[:12], truth)
    seen = frozenset(PhotoIndex(project).fingerprints(keys[:12]).values())
    predict(project, model | {key: truth[key] + 2 for key in keys[:12]}, model="learnt", **{how: seen})
    assert counted(project)["dates"][0]["basis"] == "unchecked"
    review(project, keys[12:], truth)
    assert column(counted(project)["treatments"], "density") == approx(true_densities(truth), rel=0.06)


def test_a_model_that_has_seen_every_photo_is_still_corrected(trial):
    project, truth = trial
    seen = frozenset(PhotoIndex(project).fingerprints(project.photos).values())
    predict(project, model_counts(project), model="learnt", trained_on=seen)
    review(project, upcoming(project, 9), truth)
    assert counted(project)["dates"][0]["basis"] == "corrected"


def test_the_interval_narrows_until_the_person_is_told_to_stop(tmp_path):
    project, truth = season(tmp_path, photos_a_plot=8)
    floragui.audit(tmp_path, draw=True, seed=1)
    seen = []
    while not (progress := review_progress(counts_of(project))).may_stop:
        seen.append(progress)
        review(project, upcoming(project, min(progress.more, 7)), truth)
    assert seen[0].sentence.endswith("Review 6 more photos.")
    assert progress.margin < seen[1].margin and "You may stop" in progress.sentence
    assert 20 <= floragui.audit(tmp_path).reviews < 48


def test_each_class_has_its_own_correction_and_the_shares_follow(tmp_path):
    names = [f"{plot}{photo}.jpg" for plot in "AB" for photo in range(10)]
    project = make_trial(
        tmp_path, dict.fromkeys(names), "\n".join(["photo,plot", *(f"{n},{n[0]}" for n in names)])
    )
    truth = {name: {"bud": 30 + n % 10 * 2, "bloom": 10 + n % 10} for n, name in enumerate(names)}
    found = {name: {"bud": both["bud"] // 2, "bloom": 2 * both["bloom"]} for name, both in truth.items()}
    predict(project, found, classes=("bud", "bloom"))
    assert set(column(counted(project)["plots"], "share_low")) == {None}
    review(project, floragui.audit(tmp_path, draw=True, seed=1).next[:10], truth)
    dates = {row["label"]: row for row in counted(project)["dates"]}
    assert (dates["bud"]["per_photo"], dates["bloom"]["per_photo"]) == approx((39, 14.5), rel=0.03)
    assert dates["bloom"]["share_low"] < 14.5 / 53.5 < dates["bloom"]["share_high"]
    assert dates["bloom"]["share"] == approx(14.5 / 53.5, abs=0.01)


def test_the_order_is_stored_balanced_and_decided_by_its_seed(tmp_path):
    project, _ = season(tmp_path, dates=2)
    order = upcoming(project, 50)
    assert order == upcoming(project, 50) != sorted(order)
    assert {key[0] for key in order[:2]} == {"1", "2"}
    assert len({key[:3] for key in order[:6]}) == 6 and len({key[:4] for key in order[:24]}) == 24
    draws = [floragui.audit(tmp_path, draw=True, seed=seed).next for seed in (1, 2, 1)]
    assert draws[0] == draws[2] != draws[1]


def test_a_new_date_catches_up_and_the_earlier_order_and_sample_are_kept(tmp_path):
    project, truth = season(tmp_path)
    order = upcoming(project, 48)
    review(project, order[:9], truth)
    season(tmp_path, dates=2)
    audit = floragui.audit(tmp_path)
    assert audit.reviews == 9 and Counter(key[:3] for key in audit.next[:9]) == {"2_A": 3, "2_B": 3, "2_C": 3}
    earlier = [key for key in audit.next if key[0] == "1"]
    assert earlier == order[9 : 9 + len(earlier)] != []


def test_a_layout_that_comes_later_balances_the_order_and_loses_no_review(tmp_path):
    project, truth = season(tmp_path)
    layout = (tmp_path / "layout.csv").rename(tmp_path / "later.bak")
    review(project, upcoming(project, 5), truth)
    layout.rename(tmp_path / "layout.csv")
    review(project, upcoming(project, 10), truth)
    groups = floragui.audit(tmp_path, draw=True, within="treatment").groups.as_records()
    assert column(groups, "reviews") == [5, 5, 5]


def test_a_photo_reviewed_out_of_turn_joins_the_sample_when_the_order_reaches_it(tmp_path):
    project = make_trial(tmp_path, {f"{n}.jpg": None for n in range(40)})
    predict(project, dict.fromkeys(project.photos, 20))
    first, second, third, fourth = upcoming(project, 4)
    review(project, [first, third], {first: 22, third: 90})
    assert (floragui.audit(tmp_path).reviews, upcoming(project, 2)) == (1, [second, fourth])
    label(tmp_path, second, 25)
    assert floragui.audit(tmp_path).reviews == 3


def test_an_audit_of_one_date_keeps_to_it(tmp_path):
    project, truth = season(tmp_path, dates=2)
    review(project, floragui.audit(tmp_path, draw=True, date="2026-03-02").next[:48], truth)
    audit = floragui.audit(tmp_path).as_json()
    assert (column(audit["groups"], "date"), audit["next"], audit["more_reviews"]) == (
        ["2026-03-02"],
        [],
        {"bud": 0},
    )


def test_there_is_nothing_to_audit_without_predictions(tmp_path):
    with pytest.raises(FloraError, match="nothing to audit"):
        floragui.audit(make_trial(tmp_path, {"a.jpg": 3, "b.jpg": None}).root)


def test_reviews_under_another_class_name_are_not_taken_for_zeros(tmp_path):
    project = make_trial(tmp_path, {f"{n}.jpg": 12 if n < 6 else None for n in range(12)})
    predict(project, {key: {"shoot": 10} for key in project.photos}, classes=("shoot",))
    with pytest.raises(FloraError, match="no class name in common"):
        floragui.audit(tmp_path)
    (group,) = floragui.audit(tmp_path, map={"shoot": "bud"}).groups.as_records()
    assert group["corrected"] == approx(12, abs=0.1)


def test_a_class_that_nobody_looked_for_is_blank_and_half_corrected_photos_are_named(tmp_path):
    project = make_trial(tmp_path, {"a.jpg": {"bud": 2, "bloom": 4}, "b.jpg": None, "c.jpg": None})
    predict(project, dict.fromkeys(project.photos, 5))
    editor = Editor(project)
    editor.apply({"c.jpg": edits.remove(editor.shown("c.jpg"), np.array([0, 1]))})
    editor.apply({"b.jpg": edits.accept(editor.shown("b.jpg"))})
    editor.save()
    found = counted(project)
    assert [found["photos"][key]["counts"] for key in ("b.jpg", "c.jpg")] == [{"bud": 5}, {"bud": 5}]
    assert any(note.startswith("Half-corrected photos: 1.") for note in found["notes"])
