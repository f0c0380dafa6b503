"""Writes a network as ONNX, in the output format and with the metadata of a YOLOv5 export."""

import io
import warnings

import onnx
import torch

from floragui.formats.models.metadata import METADATA_KEY, ModelMetadata
from floragui.nets.detector import Detector


def to_onnx(metadata: ModelMetadata, network: Detector) -> bytes:
    buffer = io.BytesIO()
    # The tracing exporter is deprecated, but takes a second where its successor takes many.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.fused(),
            (torch.zeros(1, 3, 2 * network.stride, 3 * network.stride),),
            buffer,  # type: ignore[arg-type]
            input_names=["images"],
            output_names=["output0"],
            dynamic_axes={
                "images": {0: "batch", 2: "height", 3: "width"},
                "output0": {0: "batch", 1: "rows"},
            },
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_model_from_string(buffer.getvalue())
    properties = {
        "names": repr(dict(enumerate(metadata.classes))),
        "stride": str(network.stride),
        "imgsz": repr([metadata.view.input_size] * 2),
        METADATA_KEY: metadata.to_json(),
    }
    onnx.helper.set_model_props(model, properties)
    return model.SerializeToString()
