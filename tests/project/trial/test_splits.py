import pytest

from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError
from floragui.project.trial.layout import Row
from floragui.project.trial.splits import split_photos

BUD, EMPTY = Boxes.of([(0, 0, 9, 9)], ["bud"]), Boxes.of()


def photos(count):
    return {f"p{number}.jpg": BUD for number in range(count)}


@pytest.mark.parametrize("column", ["plant", "source_photo"])
def test_siblings_stay_on_one_side(column):
    boxes = photos(80)
    rows = {key: Row(plot="A", **{column: str(number // 4)}) for number, key in enumerate(boxes)}
    split = split_photos(boxes, rows)
    train, val = ({getattr(rows[key], column) for key in side} for side in (split.train, split.val))
    assert not train & val and 2 <= len(val) <= 6 and len(split.train) + len(split.val) == 80


def test_sides_hold_as_photos_are_added():
    assert set(split_photos(photos(100), {}).val) == set(split_photos(photos(300), {}).val) & set(photos(100))


def test_given_splits_are_obeyed_and_test_photos_are_never_used():
    rows = dict(zip(photos(4), (Row(split=name) for name in ("train", "val", "test", "train")), strict=True))
    split = split_photos(photos(4), rows)
    assert (split.train, split.val) == (["p0.jpg", "p3.jpg"], ["p1.jpg"])


def test_a_layout_with_only_train_and_test_still_gets_validation_photos():
    rows = {key: Row(split="test" if number < 5 else "train") for number, key in enumerate(photos(25))}
    split = split_photos(photos(25), rows)
    assert split.val and {rows[key].split for key in split.train + split.val} == {"train"}


def test_a_source_photo_on_both_sides_is_named():
    rows = {"p0.jpg": Row(split="train", source_photo="s"), "p1.jpg": Row(split="val", source_photo="s")}
    assert "different splits" in split_photos(photos(2), rows).problems[0].message


def test_an_unknown_split_is_refused():
    with pytest.raises(FloraError, match="holdout"):
        split_photos(photos(2), {"p0.jpg": Row(split="holdout")})


def test_photos_that_the_starting_model_learnt_from_never_judge():
    seen = set(split_photos(photos(40), {}).val)
    again = split_photos(photos(40), {}, seen)
    assert again.val and not seen & set(again.val)


@pytest.mark.parametrize("rare", range(6))
def test_a_rare_class_stays_in_training_and_validation_has_boxes(rare):
    boxes = dict.fromkeys(photos(6), EMPTY) | {"a.jpg": BUD, "b.jpg": BUD}
    boxes[f"p{rare}.jpg"] = Boxes.of([(0, 0, 9, 9)], ["bloom"])
    split = split_photos(boxes, {})
    assert f"p{rare}.jpg" in split.train and len({"a.jpg", "b.jpg"} & set(split.val)) == 1
