"""Pascal VOC XML as LabelImg writes it. A change leaves all else in the file as it was."""

import copy
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from html import escape
from pathlib import PureWindowsPath

import numpy as np
from lxml import etree

from floragui.core.boxes import Boxes
from floragui.core.limits import MAX_LABEL_FILE_PARTS
from floragui.formats.files import BadFile
from floragui.formats.labels.label_file import (
    OTHER_FIELDS,
    Change,
    LabelContext,
    LabelFile,
    ParsedLabels,
    Size,
    class_name,
    number,
    refuse_too_intricate,
    refuse_too_many,
    stated_size,
)
from floragui.formats.labels.label_format import EditableFormat

Element = etree._Element

_CORNERS = ("xmin", "ymin", "xmax", "ymax")
_USUAL_FIELDS = {"name", "pose", "truncated", "difficult", "bndbox"}
_YES = ("1", "true", "yes")
_HEADER = (
    "<annotation{}>\n\t<folder>{}</folder>\n\t<filename>{}</filename>\n\t<path>{}</path>\n"
    "\t<source>\n\t\t<database>Unknown</database>\n\t</source>\n"
    "\t<size>\n\t\t<width>{}</width>\n\t\t<height>{}</height>\n\t\t<depth>3</depth>\n\t</size>\n"
    "\t<segmented>0</segmented>\n"
)
_OBJECT = (
    "\t<object>\n\t\t<name>%s</name>\n\t\t<pose>Unspecified</pose>\n\t\t<truncated>%d</truncated>\n"
    "\t\t<difficult>%d</difficult>\n\t\t<bndbox>\n\t\t\t<xmin>%d</xmin>\n\t\t\t<ymin>%d</ymin>\n"
    "\t\t\t<xmax>%d</xmax>\n\t\t\t<ymax>%d</ymax>\n\t\t</bndbox>\n\t</object>\n"
)
_PLAIN_OBJECT = re.compile(
    (
        r"<object>_<name>([^<>&\0-\x1f]++)</name>_(?:<pose>Unspecified</pose>_)?(?:<truncated>\d</truncated>_)?"
        r"(?:<difficult>([01])</difficult>_)?<bndbox>_"
        + "".join(rf"<{corner}>(\d{{1,8}}+(?:\.\d++)?)</{corner}>_" for corner in _CORNERS)
        + "</bndbox>_</object>_"
    )
    .replace("_", r"[ \t\r\n]*+")
    .encode()
)
# A fix would move the box, and leave these behind.
_OTHER_SHAPE = re.compile("point|polygon|robndbox|segm|landmark|^part$")
_NOT_XML_TEXT = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")


def write(boxes: Boxes, context: LabelContext, verified: bool = False) -> bytes:
    """A new file, laid out as LabelImg's."""
    photo, size = context.photo, context.size
    place = (_escaped(text) for text in (photo.parent.name, photo.name, str(photo)))
    header = _HEADER.format(' verified="yes"' if verified else "", *place, *size)
    return (header + _objects(boxes, size) + "</annotation>\n").encode()


def whole_pixels(xyxy: np.ndarray) -> np.ndarray:
    """Rounded corners, as LabelImg reads only whole numbers. No box is rounded away."""
    rounded = np.rint(xyxy).astype(np.int64)
    flat = rounded[:, 2:] <= rounded[:, :2]
    rounded[:, :2][flat] = np.floor(xyxy[:, :2][flat])
    rounded[:, 2:][flat] = rounded[:, :2][flat] + 1
    return rounded


def _photo_named_in(data: bytes) -> str:
    root = _parse(data)
    path, folder, name = (_text(root.find("{*}" + tag)) for tag in ("path", "folder", "filename"))
    folders = PureWindowsPath(path).parent.parts or [folder]
    return "/".join([*folders, PureWindowsPath(name).name])


class VocFile(LabelFile):
    def __init__(self, data: bytes, context: LabelContext) -> None:
        self._data, self.context = data, context
        self.content = _read_plain(data) or _read(self._root)

    @cached_property
    def _root(self) -> Element:
        return _parse(self._data)

    @cached_property
    def records(self) -> list[Element]:
        return self._root.findall("{*}object")

    def changed(self, record: Element | None, change: Change) -> Element:
        if record is None:
            box = Boxes.of([change.corners or ()], [change.label or ""], difficult=[bool(change.difficult)])
            return etree.fromstring(_objects(box, self.context.size))
        record = copy.deepcopy(record)
        if change.label is not None:
            _set(record, "name", change.label)
        if change.difficult is not None:
            _set(record, "difficult", str(int(change.difficult)))
        if change.corners is not None:
            self._move(record, change.corners)
        return record

    def record_photo_size(self) -> None:
        size = _child(self._root, "size")
        _set(size, "width", str(self.context.size[0]))
        _set(size, "height", str(self.context.size[1]))

    def rewritten(
        self, replaced: Mapping[int, Element | None], added: Sequence[Element], verified: bool
    ) -> bytes:
        root = self._root
        for place, record in replaced.items():
            old = self.records[place]
            if record is not None:
                record = copy.deepcopy(record)
                record.tail = old.tail
                root.replace(old, record)
                continue
            if old.getnext() is None and (previous := old.getprevious()) is not None:
                previous.tail = old.tail
            root.remove(old)
        for record in added:
            _append(root, copy.deepcopy(record))
        if not _text(root.find("{*}filename")):  # LabelImg shows no boxes without one.
            _set(root, "filename", _NOT_XML_TEXT.sub("?", self.context.photo.name))
        if verified and not self.content.verified:
            root.set("verified", "yes")
        elif self.content.verified and not verified:
            del root.attrib["verified"]
        # Always UTF-8, the only encoding that LabelImg reads on every computer.
        declared = b"<?xml" in self._data[:16].replace(b"\0", b"")
        data = etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=declared) + b"\n"
        return data.replace(b"\n", b"\r\n") if b"\r\n" in self._data else data

    def _move(self, record: Element, corners: Sequence[float]) -> None:
        box = _child(record, "bndbox")
        written = np.array([number(_text(_child(box, tag))) for tag in _CORNERS])
        rounded = whole_pixels(np.array([corners]))
        moved = np.abs(written - corners) > 1e-3
        result = np.where(moved, rounded[0], written)
        if (result[2:] <= result[:2]).any():  # A rounded side met one that kept its decimals.
            moved[:] = True
        for tag, value, has_moved in zip(_CORNERS, rounded[0], moved, strict=True):
            if has_moved:
                _set(box, tag, str(value))
        if record.find("{*}truncated") is not None:
            _set(record, "truncated", str(int(_touches_edge(rounded, self.context.size)[0])))


def _objects(boxes: Boxes, size: Size) -> str:
    corners = whole_pixels(boxes.xyxy)
    names = np.array([_escaped(name) for name in boxes.names], object)[boxes.class_id]
    fields = np.column_stack([names, _touches_edge(corners, size), boxes.difficult, corners])
    return _OBJECT * len(boxes) % tuple(fields.ravel().tolist())


def _touches_edge(corners: np.ndarray, size: Size) -> np.ndarray:
    return np.logical_or.reduce(np.hstack([corners[:, :2] <= 1, corners[:, 2:] >= size]), axis=1)


def _escaped(text: str) -> str:
    return escape(_NOT_XML_TEXT.sub("?", text), quote=False)


def _parse(data: bytes) -> Element:
    refuse_too_intricate(data, b"<=&", MAX_LABEL_FILE_PARTS, "tags")
    if not data.strip():
        raise BadFile("The file is empty, probably from an interrupted save or copy.")
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True, strip_cdata=False)
    try:
        root = etree.fromstring(data.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        if "encoding" in error.msg.lower() or "utf-8" in error.msg.lower():
            raise BadFile(
                "The text is not in the encoding that the file states, or not UTF-8 if it states none. "
                "Open it in Notepad and save it as UTF-8."
            ) from error
        if "depth" in error.msg.lower():
            raise BadFile("The XML is over the limit on the depth of its elements.") from error
        raise BadFile(f"The XML is damaged or cut off ({error.msg}).") from error
    if str(root.tag).rpartition("}")[2] != "annotation":
        raise BadFile("The XML is not a Pascal VOC annotation.")
    return root


def _read_plain(data: bytes) -> ParsedLabels | None:
    """Reads objects that are just as LabelImg writes them without building their tree.

    That is 8 times as quick, which a project's first opening needs, as nothing is cached yet. Gives None
    for any other file. The header still goes through the XML parser.
    """
    parts = _PLAIN_OBJECT.split(data)
    count = len(parts) // 7
    before, *between, after = parts[::7] if count else (b"", b"")
    if not count or any(between) or b"<!" in before + after:
        return None
    try:
        root = _parse(before + b"<object/>" + after)
        names = {name: class_name(name.decode()) for name in set(parts[1::7])}
    except (BadFile, UnicodeDecodeError):
        return None
    is_utf8 = (root.getroottree().docinfo.encoding or "").lower() == "utf-8"
    in_place = before.count(b"<object") + after.count(b"<object") == 0 and len(root.findall("{*}object")) == 1
    if not (is_utf8 and in_place and all(names.values())):
        return None
    refuse_too_many(count)
    content = _read_header(root)
    numbers = b" ".join(parts[3::7] + parts[4::7] + parts[5::7] + parts[6::7])
    content.corners = np.fromstring(numbers, float if b"." in numbers else int, sep=" ").reshape(4, -1).T
    content.label = [names[name] for name in parts[1::7]]
    content.difficult = [flag == b"1" for flag in parts[2::7]]
    content.places = list(range(count))
    return content


def _read(root: Element) -> ParsedLabels:
    objects = root.findall("{*}object")
    refuse_too_many(len(objects))
    for entity in root.iter(etree.Entity):
        holder = entity.getparent()
        if holder is root or any(True for _ in entity.iterancestors("{*}object")):
            raise BadFile("Its boxes depend on an XML entity, and those are never read. Write the text out.")
    content = _read_header(root)
    if not objects and any(str(each.tag).lower().endswith(("object", "bndbox")) for each in root.iter()):
        content.faults[0] = "the objects are not laid out as in Pascal VOC"
    for place, element in enumerate(objects):
        fields = _children(element)
        if fields.keys() - _USUAL_FIELDS or _text(fields.get("pose")) not in ("", "Unspecified"):
            content.extras.add(OTHER_FIELDS)
        if other_fields := fields.keys() - _USUAL_FIELDS:
            content.partly_understood |= "bndbox" not in fields or any(map(_OTHER_SHAPE.search, other_fields))
        label = class_name(_text(fields.get("name")))
        if not label:
            content.faults[place] = f"object {place + 1} has no usable class name"
            continue
        try:
            box = _children(fields["bndbox"])
            corners = [number(_text(box[tag])) for tag in _CORNERS]
            content.add(place, label, corners, _text(fields.get("difficult")).lower() in _YES)
        except (KeyError, ValueError):
            content.faults[place] = f"object {place + 1} does not have four numbers for its corners"
            if "bndbox" in fields and _children(fields["bndbox"]).keys() - set(_CORNERS):
                content.partly_understood = True
    return content


def _read_header(root: Element) -> ParsedLabels:
    size = stated_size(*(_text(root.find("{*}size/{*}" + side)) for side in ("width", "height")))
    return ParsedLabels(verified=root.get("verified", "").strip().lower() in _YES, size=size)


def _children(element: Element) -> dict[str, Element]:
    """The first child of each name."""
    return {child.tag.rpartition("}")[2]: child for child in element.iterchildren("{*}*", reversed=True)}


def _text(element: Element | None) -> str:
    if element is None:
        return ""
    if not len(element):
        return (element.text or "").strip()
    return "".join([element.text or "", *(comment.tail or "" for comment in element)]).strip()


def _child(parent: Element, tag: str) -> Element:
    element = parent.find("{*}" + tag)
    return _append(parent, etree.Element(tag)) if element is None else element


def _set(parent: Element, tag: str, text: str) -> None:
    element = _child(parent, tag)
    element.text = text
    for comment in element:
        comment.tail = None


def _append(parent: Element, element: Element) -> Element:
    """Add a last child, indented like the first."""
    last = next(parent.iterchildren(reversed=True), None)
    if last is not None and not (last.tail or "").strip() and not (parent.text or "").strip():
        element.tail, last.tail = last.tail, parent.text
    parent.append(element)
    return element


FORMAT = EditableFormat(
    name="voc",
    title="Pascal VOC",
    suffix=".xml",
    signature=re.compile(r"<annotation[\s>/]"),
    lacks=(),
    whole_pixels=True,
    open=VocFile,
    write=write,
    photo_named_in=_photo_named_in,
    owns_suffix=True,
)
