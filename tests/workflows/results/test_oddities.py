import pytest

from tests.label_files import BUD, picture, run_json, voc, write_files

LAYOUT = "photo,plot,area_m2\na.jpg,1,0.1111\nb.jpg,2,0.1111\nc.jpg,3,{}\n"


@pytest.mark.parametrize(
    ("slip", "named"),
    [
        ({}, None),
        ({"c.jpg": picture(shade=0)}, "a.jpg (1) = c.jpg (3)"),
        ({"b.xml": voc(BUD, BUD)}, "twice: b.jpg"),
        ({"layout.csv": LAYOUT.format(1111)}, "c.jpg (1111 m²)"),
        ({"layout.csv": LAYOUT.format(0.01111)}, "c.jpg (0.01111 m²)"),
    ],
)
def test_a_likely_slip_is_named_and_still_counted(tmp_path, slip, named):
    files = {f"{name}.jpg": picture(shade=60 * n) for n, name in enumerate("abc")}
    files |= {f"{name}.xml": voc(BUD) for name in "abc"} | {"layout.csv": LAYOUT.format(0.25)}
    counted = run_json("count", write_files(tmp_path / "p", files | slip))

    slips = [note for note in counted["notes"] if ".jpg" in note]
    assert [named in note for note in slips] == [True] * bool(named)
    assert [plot["density"] > 0 for plot in counted["plots"]] == [True] * 3
