"""Reads what an ONNX detector says about its input and classes, and refuses other kinds of model."""

import ast
from dataclasses import dataclass
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError, Message

from floragui.formats.models.metadata import BadModel

_LONGEST_LITERAL = 200_000


@dataclass(frozen=True)
class OnnxFile:
    path: Path
    content: bytes
    metadata: dict[str, str]
    fixed_shape: tuple[int, int] | None  # width, height

    def literal(self, key: str) -> object:
        """YOLO programs store their metadata as Python literals."""
        text = self.metadata.get(key)
        try:
            return ast.literal_eval(text) if text and len(text) <= _LONGEST_LITERAL else None
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return None


def read_onnx(path: Path) -> OnnxFile:
    return parse_onnx(path.read_bytes(), path)


def parse_onnx(content: bytes, path: Path) -> OnnxFile:
    try:
        model = onnx.load_model_from_string(content)
    except DecodeError as error:
        raise BadModel(path, "it is not a whole ONNX file.") from error
    if _names_other_files(model):
        raise BadModel(path, "it keeps its weights in other files. Export it as one file.")
    metadata = {entry.key: entry.value for entry in model.metadata_props}
    if metadata.get("task", "detect") != "detect":
        raise BadModel(path, f'it is for the task "{metadata["task"]}", not for boxes.')
    if "rtdetr" in f"{metadata.get('description')}{metadata.get('head')}".lower().replace("-", ""):
        raise BadModel(path, "RT-DETR models are not supported.")

    weights = {tensor.name for tensor in model.graph.initializer}
    inputs = [value for value in model.graph.input if value.name not in weights]
    shape = [axis.dim_value for value in inputs for axis in value.type.tensor_type.shape.dim]
    if len(inputs) != 1 or len(shape) != 4 or shape[1] not in (0, 3):
        raise BadModel(path, "it does not take one colour image shaped (batch, 3, height, width).")
    return OnnxFile(path, content, metadata, (shape[3], shape[2]) if min(shape[2:]) > 0 else None)


def _names_other_files(message: Message) -> bool:
    """A tensor at any depth may point at a file on this computer, which the runtime would then read."""
    if isinstance(message, onnx.TensorProto):
        return message.data_location == onnx.TensorProto.EXTERNAL
    for described, value in message.ListFields():
        children = [] if described.message_type is None else [value] if isinstance(value, Message) else value
        if any(_names_other_files(child) for child in children):
            return True
    return False
