"""Each layout or fault that people meet, as a tiny project and what `floragui check` must find in it."""

import json
import unicodedata

import pytest
from PIL import Image

from tests.label_files import (
    BLOOM,
    BUD,
    CLASSES,
    YOLO_BLOOM,
    YOLO_BUD,
    checked,
    coco,
    contents,
    createml_entry,
    noisy_jpeg,
    picture,
    voc,
    voc_object,
    write_files,
)

TEA = ("茶芽", BUD[1])
WHOLE = noisy_jpeg()
HALF = WHOLE[: len(WHOLE) // 2]


def case(files, photos, named=()):
    return files, photos, set(named)


def one(label_file, boxes, named=False, suffix="xml", **more):
    """One photo with this label file."""
    files = {"a.jpg": ..., f"a.{suffix}": label_file, **more}
    return case(files, {"a.jpg": boxes}, [f"a.{suffix}"] if named else [])


def yolo(rows, boxes, named=False, classes=CLASSES):
    return one(rows, boxes, named, "txt", **{"classes.txt": classes})


def yaml(text, boxes):
    files = {"images/a.jpg": ..., "labels/a.txt": f"{YOLO_BUD}\n{YOLO_BLOOM}\n", "data.yaml": text}
    return case(files, {"images/a.jpg": boxes})


def photos(**files):
    names = {name.replace("_", "."): data for name, data in files.items()}
    labels = {name.rpartition(".")[0] + ".xml": voc(BUD) for name in names}
    return case(names | labels, {name: [BUD] for name in names})


LAYOUTS = {
    "side by side, unlabelled and zero": case(
        {"a.jpg": ..., "a.xml": voc(BUD, BLOOM), "b.jpg": ..., "b.xml": voc(), "c.jpg": ...},
        {"a.jpg": [BUD, BLOOM], "b.jpg": [], "c.jpg": None},
    ),
    "labels without a photo": case(
        {"a.jpg": ..., "gone.xml": voc(BUD), "lost.txt": YOLO_BUD, "a (conflicted copy).xml": voc(BUD)},
        {"a.jpg": None},
        ["gone.xml", "lost.txt", "a (conflicted copy).xml"],
    ),
    "a save folder of any name": case({"p/a.jpg": ..., "mine/x/a.xml": voc(BUD)}, {"p/a.jpg": [BUD]}),
    "plots that reuse a file name": case(
        {"p1/a.jpg": ..., "p1/a.xml": voc(BUD), "p2/a.jpg": ..., "p2/a.xml": voc(BLOOM), "p3/a.jpg": ...},
        {"p1/a.jpg": [BUD], "p2/a.jpg": [BLOOM], "p3/a.jpg": None},
    ),
    "a save folder that mirrors the plots": case(
        {"f/p1/a.jpg": ..., "f/p2/a.jpg": ..., "boxes/p1/a.xml": voc(BUD), "boxes/p2/a.xml": voc(BLOOM)},
        {"f/p1/a.jpg": [BUD], "f/p2/a.jpg": [BLOOM]},
    ),
    "one label file that fits several photos": case(
        {"p1/a.jpg": ..., "p2/a.jpg": ..., "boxes/a.xml": voc(BUD)},
        {"p1/a.jpg": None, "p2/a.jpg": None},
        ["boxes/a.xml"],
    ),
    "two label files equally far away": case(
        {"p/a.jpg": ..., "li/a.xml": voc(BUD), "wu/a.xml": voc(BLOOM)},
        {"p/a.jpg": None},
        ["li/a.xml", "wu/a.xml"],
    ),
    "a backup loses to the file beside the photo": case(
        {"a.jpg": ..., "a.xml": voc(BUD), "old/a.xml": voc(BLOOM)}, {"a.jpg": [BUD]}, ["old/a.xml"]
    ),
    "VOC folders with their lists and masks": case(
        {
            "JPEGImages/train.jpg": ...,
            "JPEGImages/b.jpg": ...,
            "Annotations/b.xml": voc(BUD),
            "ImageSets/Main/train.txt": "b\n",
            "SegmentationClass/b.png": picture(kind="PNG"),
        },
        {"JPEGImages/train.jpg": None, "JPEGImages/b.jpg": [BUD]},
    ),
    "XML wins over YOLO": one(voc(BUD), [BUD], **{"a.txt": YOLO_BLOOM, "classes.txt": CLASSES}),
    "notes, settings and sidecars are not labels": case(
        {
            "a.jpg": ...,
            "a.txt": "Windy, 14 °C",
            "a.jpg.json": {"title": "a.jpg", "coordinates": [30.2, 120.1]},
            "notes.txt": "1 row done",
            "camera.xml": "<settings/>",
            "env.yml": "name: tea",
        },
        {"a.jpg": None},
    ),
    "Roboflow folders that reuse a name": case(
        {
            "data.yaml": "train: ../train/images\nnc: 2\nnames: ['bud', 'bloom']\n",
            "README.roboflow.txt": "Exported on 3 May",
            "train/images/a.jpg": ...,
            "train/labels/a.txt": YOLO_BUD,
            "valid/images/a.jpg": picture(shade=90),
            "valid/labels/a.txt": YOLO_BLOOM,
        },
        {"train/images/a.jpg": [BUD], "valid/images/a.jpg": [BLOOM]},
    ),
    "one COCO file, which a photo's own file overrides": case(
        {
            "t/a.jpg": ...,
            "t/b.jpg": ...,
            "t/c.jpg": ...,
            "t/c.xml": voc(BLOOM),
            "t/_annotations.coco.json": coco({"D:\\tea\\a.jpg": [BUD, BLOOM], "c.jpg": [BUD]}),
        },
        {"t/a.jpg": [BUD, BLOOM], "t/b.jpg": None, "t/c.jpg": [BLOOM]},
    ),
    "COCO that has been through a data frame": case(
        {
            "a.jpg": ...,
            "c.json": json.dumps(coco({"a.jpg": [BUD]})).replace('"category_id": 7', '"category_id": 7.0'),
        },
        {"a.jpg": [BUD]},
    ),
    "one CreateML file that names a missing photo": case(
        {"a.jpg": ..., "all.json": [createml_entry("a.jpg", BUD), createml_entry("gone.jpg", BUD)]},
        {"a.jpg": [BUD]},
        ["all.json"],
    ),
}

NAMES = {
    "dots in stems": case(
        {
            "4.1.jpg": ...,
            "4.1.8.jpg": ...,
            "4.1.8.xml": voc(BUD),
            "r.jpg.x.jpg": ...,
            "r.jpg.x.xml": voc(BLOOM),
        },
        {"4.1.jpg": None, "4.1.8.jpg": [BUD], "r.jpg.x.jpg": [BLOOM]},
    ),
    "Chinese, brackets, and accents as a Mac writes them": case(
        {unicodedata.normalize("NFD", "春 [1]/thé (2).jpg"): ..., "春 [1]/thé (2).xml": voc(TEA)},
        {"春 [1]/thé (2).jpg": [TEA]},
    ),
    "one stem, and the file names its photo": case(
        {"a.jpg": ..., "a.png": picture(kind="PNG"), "a.xml": voc(BUD, filename="C:\\x\\A.PNG")},
        {"a.jpg": None, "a.png": [BUD]},
    ),
    "one stem, and the file names neither photo": case(
        {"a.jpg": ..., "a.png": picture(kind="PNG"), "a.xml": voc(BUD, filename="b.jpg")},
        {"a.jpg": None, "a.png": None},
        ["a.xml"],
    ),
    "a stale filename": case(
        {"a.jpg": ..., "b.jpg": ..., "b.xml": voc(BUD, filename="a.jpg")}, {"a.jpg": None, "b.jpg": [BUD]}
    ),
    "system litter": one(
        voc(BUD),
        [BUD],
        **dict.fromkeys(["._a.jpg", "._a.xml", "Thumbs.db", ".DS_Store", "__MACOSX/a.xml"], b"\0\5"),
    ),
    "any case": case({"A.JPEG": ..., "a.Xml": voc(BUD)}, {"A.JPEG": [BUD]}),
}

PHOTOS = {
    "colour modes": photos(
        c_jpg=picture(mode="CMYK"),
        g_jpg=picture(mode="L"),
        d_png=picture(kind="PNG", mode="I;16"),
        t_png=picture(kind="PNG", mode="RGBA"),
        p_png=picture(kind="PNG", mode="P"),
    ),
    "formats": photos(t_tif=picture(kind="TIFF"), b_bmp=picture(kind="BMP"), w_webp=picture(kind="WEBP")),
    "turned by EXIF": photos(**{f"t{turn}_jpg": picture(orientation=turn) for turn in range(2, 9)}),
    "wrong extensions": photos(p_jpg=picture(kind="PNG"), j_png=picture()),
    "more after the picture": photos(
        m_jpg=picture(kind="MPO", save_all=True, append_images=[Image.new("RGB", (8, 8))]),
        t_jpg=picture() + b"telemetry" * 50,
        e_jpg=picture()[:-2],
    ),
    "the stored size of a turned photo": case(
        {"a.jpg": picture(orientation=6), "a.xml": voc(BLOOM, size=(60, 80))}, {"a.jpg": [BLOOM]}
    ),
    "unreadable": case(
        {"a.jpg": ..., "e.jpg": b"", "h.jpg": WHOLE[:90], "w.jpg": "<html>Sign in</html>"},
        {"a.jpg": None},
        ["e.jpg", "h.jpg", "w.jpg"],
    ),
    "cut off in mid-picture": case(
        {"c.jpg": HALF, "c.xml": voc(BUD), "e.jpg": HALF + b"\xff\xd9", "z.jpg": HALF + bytes(9000)},
        {},
        ["c.jpg", "e.jpg", "z.jpg"],
    ),
    "resized since": one(voc(BUD, size=(160, 120)), [BUD], named=True),
    "turned since": one(voc(BUD, size=(60, 80)), [BUD], named=True),
}

XML = {
    "names that differ in case": one(voc(BUD, ("BUD", BLOOM[1])), [BUD, ("BUD", BLOOM[1])], named=True),
    "names that differ in case between files": case(
        {"a.jpg": ..., "a.xml": voc(BUD), "b.jpg": ..., "b.xml": voc(("Bud", BUD[1]))},
        {"a.jpg": [BUD], "b.jpg": [("Bud", BUD[1])]},
        ["b.xml"],
    ),
    "space around names": one(voc(("\n\u3000open\u00a0bud\u00a0\t", BUD[1])), [("open bud", BUD[1])]),
    "escapes and CDATA": one(voc(("a&amp;<![CDATA[<b>]]>", BUD[1])), [("a&<b>", BUD[1])]),
    "empty": one("", None, named=True),
    "cut off": one(voc(BUD, BLOOM)[:-40], None, named=True),
    "not an annotation": one("<html/>", None, named=True),
    "an external entity": one(
        '<!DOCTYPE annotation [<!ENTITY e SYSTEM "e.ent">]>' + voc(("&e;", BUD[1])),
        None,
        True,
        **{"e.ent": "bud"},
    ),
    "an internal entity": one(
        '<!DOCTYPE annotation [<!ENTITY e "1">]>' + voc(("bud", ("&e;", 2, 9, 9))), None, True
    ),
    "a DTD that is not needed": one('<!DOCTYPE annotation SYSTEM "voc.dtd">' + voc(BUD), [BUD]),
    "other elements and comments": one(
        voc(
            "<owner><name>Li</name></owner>",
            f"<!--{voc_object(*BLOOM)}-->",
            (*BUD, "<x><name>age</name></x>"),
        ),
        [BUD],
    ),
    "parts": one(voc((*BUD, voc_object(*BLOOM).replace("object", "part"))), [BUD]),
    "a namespace": one(voc(BUD, attributes=' xmlns="urn:x"'), [BUD]),
    "decimals": one(voc(("bud", ("10.25", "1.2e1", " 30,5 ", "24.0"))), [("bud", (10.25, 12, 30.5, 24))]),
    "declared GBK": one(('<?xml version="1.0" encoding="GBK"?>' + voc(TEA)).encode("gbk"), [TEA]),
    "undeclared GBK": one(voc(TEA).encode("gbk"), None, named=True),
    "UTF-16": one(voc(TEA).encode("utf-16"), [TEA]),
    "declared UTF-16": one(('<?xml version="1.0" encoding="UTF-16"?>' + voc(TEA)).encode("utf-16"), [TEA]),
    "a byte order mark": one(voc(TEA).replace("\n", "\r\n").encode("utf-8-sig"), [TEA]),
    "no header": one(f"<annotation>{voc_object(*BUD)}</annotation>", [BUD]),
    "size zero": one(voc(BUD, size=(0, 0)), [BUD]),
    "outside": one(voc(("bud", (-5, 10, 90, 20))), [("bud", (0, 10, 80, 20))], named=True),
    "touching or rounded past the edge": one(voc(("bud", (0, -0.3, 80.4, 60))), [("bud", (0, 0, 80, 60))]),
    "reversed": one(voc(("bud", (30, 24, 10, 12))), [BUD], named=True),
    "verified and difficult": one(
        voc((*BUD, "<difficult>1</difficult>"), attributes=' verified="yes"'), [BUD]
    ),
    "bad objects among good ones": one(
        voc(
            ("bud", (1, "NaN", 3, 4)),
            BUD,
            "<object><name>bud</name></object>",
            ("", BLOOM[1]),
            ("bud", (5, 5, 5, 9)),
        ),
        [BUD],
        named=True,
    ),
}

YOLO = {
    "the list's own order": yolo(YOLO_BLOOM, [("bud", BLOOM[1])], classes="zebra\nbud\napple"),
    "a gap in the list": yolo("2" + YOLO_BUD[1:], [BUD], classes="leaf\n\nbud\n"),
    "empty means zero": yolo("", []),
    "confidences": yolo(f"{YOLO_BUD} 0.05\n", [BUD]),
    "polygons": yolo("0 0.125 0.2 0.375 0.25 0.2 0.4\n0 0.125 0.2 0.375 0.25 0.2 0.4 0.9\n", [BUD, BUD]),
    "outside": yolo("0 0.9 0.5 0.4 0.5\n", [("bud", (56, 15, 80, 45))], named=True),
    "rounded past the edge": yolo("0 0.5 0.833334 0.5 0.333333\n", [("bud", (20, 40, 60, 60))]),
    "white space": yolo(
        f"\ufeff {YOLO_BUD} \r\n\r\n{YOLO_BLOOM.replace(' ', chr(9))}",
        [BUD, BLOOM],
        classes="\ufeffbud \r\nbloom\r\n\r\n",
    ),
    "other spellings of numbers": yolo("0.0 2.5e-1 .3 0.25 0.2\n1 0,7 0,7 0,4 0,4\n", [BUD, BLOOM]),
    "UTF-16 from PowerShell": yolo(YOLO_BUD.encode("utf-16"), [BUD], classes=CLASSES.encode("utf-16")),
    "a bad row": yolo(f"0 0.5 0.5\n{YOLO_BUD}\n-1 0.5 0.5 0.1 0.1\n", [BUD], named=True),
    "a class past the list": yolo(f"2 0.5 0.5 0.1 0.1\n{YOLO_BUD}\n", [BUD], named=True),
    "no rows at all": yolo(bytes(40), None, named=True),
    "no class list": one(YOLO_BUD, [("0", BUD[1])], named=True, suffix="txt"),
    "a class list in GBK": yolo(YOLO_BUD, [TEA], classes="茶芽".encode("gbk")),
    "names by number": yaml("names:\n  1: bloom\n  0: bud\n", [BUD, BLOOM]),
    "names that YAML would convert": yaml("names: [no, 007]\n", [("no", BUD[1]), ("007", BLOOM[1])]),
}

CREATEML = {
    "LabelImg's": one([createml_entry("old name.jpg", BUD, BLOOM)], [BUD, BLOOM], suffix="json"),
    "several entries": one(
        [createml_entry("b.jpg", BUD), createml_entry("a.jpg", BLOOM)], [BLOOM], suffix="json"
    ),
    "a bad annotation": one(
        [{"image": "a.jpg", "annotations": [None, *createml_entry("", BUD)["annotations"]]}],
        [BUD],
        True,
        "json",
    ),
    "cut off": one('[{"image": "a.jpg", "anno', None, named=True, suffix="json"),
}


def painted(document):
    mask = {"iscrowd": 1, "segmentation": {"size": [60, 80], "counts": "PP1"}}
    return document | {"annotations": [each | mask for each in document["annotations"]]}


def with_a_crowd(document):
    return document | {"annotations": [document["annotations"][0], *painted(document)["annotations"][1:]]}


def lay_in(folder, *objects):
    return voc(*objects, f"<path>C:\\Users\\li\\{folder}\\a.jpg</path>")


def in_images(file_name):
    return case({"images/a.jpg": ..., "result.json": coco({file_name: [BUD]})}, {"images/a.jpg": [BUD]})


def lost_photo(label_file, photo, content=None, **more):
    files = {label_file: content or voc(BUD), photo: ..., **more}
    return case(files, {photo: None}, [label_file])


COCO = {
    "brush masks": one(painted(coco({"a.jpg": [BUD, BLOOM]})), [BUD, BLOOM], suffix="json"),
    "a crowd among objects": one(with_a_crowd(coco({"a.jpg": [BUD, BLOOM]})), [BUD], True, "json"),
    "Label Studio's upload folder": in_images("../../label-studio/media/upload/3/a.jpg"),
    "Label Studio's random prefix": in_images("images\\3\\0f3a9c1e-a.jpg"),
    "a web address": in_images("https://example.org/tea/a.jpg"),
    "long notes first": case(
        {"a.jpg": ..., "all.json": {"info": {"description": "tea " * 9000}, **coco({"a.jpg": [BUD]})}},
        {"a.jpg": [BUD]},
    ),
    "a file for each photo, in a folder": case(
        {
            "a.jpg": ...,
            "b.jpg": ...,
            "j/a.json": coco({"a.jpg": [BUD]}),
            "j/b.json": coco({"x.jpg": [BLOOM]}),
        },
        {"a.jpg": [BUD], "b.jpg": [BLOOM]},
    ),
    "splits that reuse names": case(
        {
            "images/train2017/a.jpg": ...,
            "images/val2017/a.jpg": picture(shade=90),
            "annotations/instances_train2017.json": coco({"a.jpg": [BUD]}),
            "annotations/valid.json": coco({"a.jpg": [BLOOM]}),
        },
        {"images/train2017/a.jpg": [BUD], "images/val2017/a.jpg": [BLOOM]},
    ),
    "a photo listed without boxes": case(
        {"a.jpg": ..., "b.jpg": ..., "all.json": coco({"a.jpg": [BUD], "b.jpg": []})},
        {"a.jpg": [BUD], "b.jpg": None},
        ["all.json"],
    ),
}

POSE = "names: [bud]\nkpt_shape: [2, 2]\n"
OTHER_TOOLS = {
    "a confidence and a track": yolo(f"{YOLO_BUD} 0.9 1\n{YOLO_BLOOM} 0.4 17\n", [BUD, BLOOM]),
    "a track alone": yolo(f"{YOLO_BUD} 12\n", [BUD]),
    "key points with visibility": yolo(f"{YOLO_BUD} 0.9 0.9 2 0 0 0\n", [BUD]),
    "key points that only data.yaml tells from a polygon": one(
        f"{YOLO_BUD} 0.9 0.9 0.1 0.1\n", [BUD], suffix="txt", **{"data.yaml": POSE}
    ),
    **{
        f"names in {name}": one(YOLO_BLOOM, [BLOOM], suffix="txt", **{name: CLASSES})
        for name in ("labels.txt", "class_names.txt", "predefined_classes.txt", "tea.names")
    },
    "a labels.txt that lists photos": one(YOLO_BUD, [("0", BUD[1])], True, "txt", **{"labels.txt": "a.jpg"}),
    "a class list in cp1252": yolo(YOLO_BUD, [("Blüte", BUD[1])], classes="Blüte\r\n".encode("cp1252")),
    "a repetitive class list in GBK": yolo(
        YOLO_BUD, [("一芽一叶", BUD[1])], classes="一芽一叶\r\n一芽二叶".encode("gbk")
    ),
    "GIS and camera sidecars": case(
        {
            "a.jpg": ...,
            "a.jpg.aux.xml": "<PAMDataset/>",
            "a.jpg.xml": '<?xml version="1.0"?><metadata><Esri/></metadata>',
            "a.xml": voc(BUD),
            "b.jpg": ...,
            "b.xml": '<x:xmpmeta xmlns:x="adobe:ns:meta/"/>',
        },
        {"a.jpg": [BUD], "b.jpg": None},
    ),
    "rows in pixels are not a zero": yolo("0 20 18 20 12\n", None, named=True),
    "turned boxes are not a zero": one(
        voc("<object><name>bud</name><robndbox><cx>9</cx></robndbox></object>"), None, named=True
    ),
    "objects in a wrapper are not a zero": one(voc(f"<objects>{voc_object(*BUD)}</objects>"), None, True),
    "points are not a zero": one(
        [{"image": "a.jpg", "annotations": [{"label": "bud", "coordinates": {"x": 1, "y": 2}}]}],
        None,
        True,
        "json",
    ),
}

NAMESAKES = {
    "another day": lost_photo("day1/a.xml", "day2/a.jpg"),
    "another day of one site": lost_photo("tea/2024-03-01/a.xml", "tea/2024-04-15/a.jpg"),
    "another month": lost_photo("March/a.xml", "April/a.jpg"),
    "another plot": lost_photo("plotA/a.xml", "plotB/a.jpg"),
    "a crop that sounds like a format": lost_photo("cocoa 1/a.xml", "cocoa 2/a.jpg"),
    "a label folder for each day": lost_photo("day1_labels/a.xml", "day2/a.jpg"),
    "another split": lost_photo("train/labels/a.txt", "val/images/a.jpg", YOLO_BUD, **{"classes.txt": "bud"}),
    "inner folders of one name": lost_photo("day1/raw/a.xml", "day2/raw/a.jpg", lay_in("day1\\raw", BUD)),
    "the file says that its photo lay beside it": lost_photo(
        "north/a.xml", "hill/a.jpg", lay_in("north", BUD)
    ),
    "other photos are left": case(
        {"north/a.xml": voc(BUD), "north/b.jpg": ..., "hill/a.jpg": ...},
        {"north/b.jpg": None, "hill/a.jpg": None},
        ["north/a.xml"],
    ),
    "a COCO file of another day": lost_photo("day1/all.json", "day2/a.jpg", coco({"a.jpg": [BUD]})),
    "a save folder that LabelImg kept from the day before": case(
        {"day1/a.xml": lay_in("day2", BUD), "day2/a.jpg": ...}, {"day2/a.jpg": [BUD]}
    ),
    "a day's own label folder": case(
        {"day1_labels/a.xml": voc(BUD), "day1/a.jpg": ...}, {"day1/a.jpg": [BUD]}
    ),
    "a numbered label folder": case({"labels 2/a.xml": voc(BUD), "1/a.jpg": ...}, {"1/a.jpg": [BUD]}),
}

GROUPS = {"coco": COCO, "other tools": OTHER_TOOLS, "namesakes": NAMESAKES}
GROUPS |= {"layout": LAYOUTS, "names": NAMES, "photo": PHOTOS, "xml": XML, "yolo": YOLO, "createml": CREATEML}
CASES = {f"{group}: {name}": found for group, cases in GROUPS.items() for name, found in cases.items()}


@pytest.mark.parametrize("name", CASES)
def test_check_finds_the_boxes_and_names_the_problems(tmp_path, name):
    files, expected_photos, expected_named = CASES[name]
    before = contents(write_files(tmp_path, files))

    assert checked(tmp_path) == (expected_photos, expected_named)
    assert contents(tmp_path) == before


def test_a_label_folder_outside_the_project_is_used_alone(tmp_path):
    files = {"p/a.jpg": ..., "p/a.xml": voc(BLOOM), "boxes/a.xml": voc(BUD), "boxes/gone.xml": voc()}
    write_files(tmp_path, files)

    assert checked(tmp_path / "p", "--labels", tmp_path / "boxes") == (
        {"a.jpg": [BUD]},
        {"../boxes/gone.xml"},
    )


def test_the_real_tomato_project_has_its_258_boxes(copy_real):
    found, named = checked(copy_real("tomato"), "--quick")

    assert (sum(map(len, found.values())), named) == (258, set())
