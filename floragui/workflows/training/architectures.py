"""Jobs on networks that need no project."""

from pathlib import Path

from floragui.core.errors import FloraError
from floragui.formats.models.metadata import is_onnx
from floragui.workflows.models import model_path
from floragui.workflows.training.options import ARCHITECTURES


def architecture_sizes() -> dict[str, int]:
    """Parameters of each architecture, fused and for one class."""
    from floragui.nets.registry import fused_parameters

    return {name: fused_parameters(name) for name in ARCHITECTURES}


def export_model(model: str, out: Path) -> None:
    from floragui.engine.loading import export_onnx

    path = model_path(None, model)
    if is_onnx(path):
        raise FloraError(f"{path.name} is ONNX already.")
    if not is_onnx(out):
        raise FloraError(f"{out.name}: the name of an ONNX file must end in .onnx.")
    export_onnx(path, out)
