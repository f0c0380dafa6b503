"""Runs an ONNX graph on the CPU. The only module that imports OpenVINO."""

import os
import sys
import threading
from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import Any

import numpy as np

from floragui.core.parallel import cpu_cores
from floragui.engine.int8_graph import in_int8
from floragui.formats.model_file import BadModel, Rounding
from floragui.formats.onnx_file import OnnxFile

# OpenVINO's bindings set themselves up on first use, and deadlock if two threads get there together.
_BINDINGS = threading.Lock()


def import_openvino() -> ModuleType:
    """A bare `import openvino` posts a usage event and stores an id. Reread its source on each upgrade."""
    os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
    # The second lock: OpenVINO falls back to a silent stub when this package cannot be imported.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    import openvino

    return openvino


class OpenVinoRuntime:
    """Each tile goes to a stream of its own, which beats spreading one tile over all cores."""

    def __init__(
        self, file: OnnxFile, exact: bool = False, int8: Mapping[str, Rounding] | None = None
    ) -> None:
        self._openvino = openvino = import_openvino()
        self._path = file.path
        self._requests = threading.local()
        self.workers = streams = min(cpu_cores(), 4)
        # Threads that decode photos share these cores, so the streams must be free to move.
        settings = {"NUM_STREAMS": str(streams), "ENABLE_CPU_PINNING": False}
        # An int8 model was checked with its other layers in fp32.
        if exact or int8:
            settings["INFERENCE_PRECISION_HINT"] = "f32"
        try:
            core = openvino.Core()
            model = core.read_model(in_int8(file.content, int8) if int8 else file.content)
            batch = model.input().get_partial_shape()[0]
            self._batch = batch.get_length() if batch.is_static else 1
            self._compiled = core.compile_model(self._taking_bytes(model), "CPU", settings)
        except (RuntimeError, ValueError, LookupError) as error:
            raise BadModel(file.path, f"its graph cannot be run ({_last_line(error)}).") from error
        precision = self._compiled.get_property("INFERENCE_PRECISION_HINT").get_type_name()
        self.title = f"OpenVINO, {'int8' if int8 else precision.replace('f32', 'fp32')}"

    def run(self, tiles: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [next(output for output in outputs if output.ndim == 3)[0] for outputs in self.outputs(tiles)]

    def outputs(self, tiles: Sequence[np.ndarray]) -> list[list[np.ndarray]]:
        """All of the graph's outputs for each tile. They are valid until this thread's next call."""
        made = vars(self._requests).setdefault("made", [])
        try:
            with _BINDINGS:
                made += [self._compiled.create_infer_request() for _ in tiles[len(made) :]]
                requests = made[: len(tiles)]
                for request, tile in zip(requests, tiles, strict=True):
                    batch = tile[None] if self._batch == 1 else np.stack([tile] * self._batch)
                    request.start_async([batch], share_inputs=True)
            for request in requests:
                request.wait()
        except (RuntimeError, UnicodeError) as error:
            raise BadModel(self._path, f"it failed on a tile ({_last_line(error)}).") from error
        with _BINDINGS:
            return [[tensor.data for tensor in request.output_tensors] for request in requests]

    def _taking_bytes(self, model: Any) -> Any:
        """Moves the conversion of the photo's bytes into the graph."""
        openvino = self._openvino
        steps = openvino.preprocess.PrePostProcessor(model)
        steps.input().tensor().set_element_type(openvino.Type.u8).set_layout(openvino.Layout("NHWC"))
        steps.input().model().set_layout(openvino.Layout("NCHW"))
        steps.input().preprocess().convert_element_type(openvino.Type.f32).scale(255.0)
        for index in range(len(model.outputs)):
            steps.output(index).tensor().set_element_type(openvino.Type.f32)
        return steps.build()


def _last_line(error: Exception) -> str:
    return str(error).strip().rpartition("\n")[2][:200]
