"""Writes small projects by hand, without floragui's own writers."""

import io
import json
import os
import time

from click.testing import CliRunner
from PIL import Image, ImageDraw

from floragui.cli.main import cli

SIZE = (80, 60)
BUD = ("bud", (10, 12, 30, 24))
BLOOM = ("bloom", (40, 30, 72, 54))
YOLO_BUD, YOLO_BLOOM = "0 0.25 0.3 0.25 0.2", "1 0.7 0.7 0.4 0.4"
CLASSES = "bud\nbloom\n"

# How a picture is stored for each EXIF orientation to show it upright.
_STORED = {2: 0, 3: 3, 4: 1, 5: 5, 6: 2, 7: 6, 8: 4}


def picture(size=SIZE, kind="JPEG", mode="RGB", orientation=1, shade=40, **options):
    """Dark, with a pale patch where BUD lies on the upright picture."""
    image = Image.new("RGB", size, (shade, 70, 40))
    left, top, right, bottom = BUD[1]
    ImageDraw.Draw(image).rectangle((left, top, right - 1, bottom - 1), fill=(240, 240, 240))
    if mode == "I;16":
        image = image.convert("L").convert("I").point(lambda value: value * 257)
    if orientation != 1:
        image = image.transpose(_STORED[orientation])
        exif = Image.Exif()
        exif[0x0112] = orientation
        options["exif"] = exif.tobytes()
    buffer = io.BytesIO()
    image.convert(mode).save(buffer, kind, **options)
    return buffer.getvalue()


def noisy_jpeg(**options):
    """Large enough that half of the file is half of the picture."""
    buffer = io.BytesIO()
    Image.effect_mandelbrot((320, 240), (-2, -1, 1, 1), 60).convert("RGB").save(buffer, "JPEG", **options)
    return buffer.getvalue()


def voc_object(name, corners, inside=""):
    tags = "".join(f"<{t}>{v}</{t}>" for t, v in zip(("xmin", "ymin", "xmax", "ymax"), corners, strict=True))
    return f"\t<object>{inside}<name>{name}</name><bndbox>{tags}</bndbox></object>\n"


def voc(*objects, filename="a.jpg", size=SIZE, attributes=""):
    """Each object is (name, corners), or XML."""
    stated = f"\t<size><width>{size[0]}</width><height>{size[1]}</height></size>\n" if size else ""
    body = "".join(item if isinstance(item, str) else voc_object(*item) for item in objects)
    return f"<annotation{attributes}>\n\t<filename>{filename}</filename>\n{stated}{body}</annotation>\n"


def createml_entry(image, *boxes):
    def coordinates(x0, y0, x1, y1):
        return {"x": (x0 + x1) / 2, "y": (y0 + y1) / 2, "width": x1 - x0, "height": y1 - y0}

    return {"image": image, "annotations": [{"label": n, "coordinates": coordinates(*c)} for n, c in boxes]}


def coco(photos, size=SIZE):
    ids = {"bud": 7, "bloom": 3}
    return {
        "images": [
            {"id": n, "file_name": name, "width": size[0], "height": size[1]} for n, name in enumerate(photos)
        ],
        "categories": [{"id": id_, "name": name} for name, id_ in ids.items()],
        "annotations": [
            {"image_id": n, "category_id": ids[name], "bbox": [x0, y0, x1 - x0, y1 - y0]}
            for n, boxes in enumerate(photos.values())
            for name, (x0, y0, x1, y1) in boxes
        ],
    }


def write_files(root, files):
    """Content is bytes, text, a JSON value, or ... for a plain photo."""
    for name, content in files.items():
        if content is ...:
            content = picture()
        elif isinstance(content, list | dict):
            content = json.dumps(content)
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def age(root):
    """Files that have only just been written are never cached."""
    for path in root.rglob("*"):
        os.utime(path, (time.time() - 60, time.time() - 60))


def contents(root):
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in root.rglob("*")
        if path.is_file() and ".floragui" not in path.parts
    }


def pairs(boxes):
    return [(label, tuple(box)) for label, box in zip(boxes.label, boxes.xyxy.tolist(), strict=True)]


def run_json(*arguments):
    result = CliRunner().invoke(cli, [*map(str, arguments), "--json"], catch_exceptions=False)
    printed = json.loads(result.stdout)
    assert result.exit_code == bool(printed["problems"])
    return printed


def checked(root, *options):
    """What `floragui check` finds: boxes by photo, and the files that it names."""
    printed = run_json("check", root, *options)
    photos = {
        key: boxes and [(box["label"], tuple(box["box"])) for box in boxes]
        for key, boxes in printed["photos"].items()
    }
    return photos, {problem["file"] for problem in printed["problems"]}
