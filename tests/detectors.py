"""Small models and projects for the tests of detection and training."""

import json
import subprocess
import sys

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from PIL import Image, ImageDraw

from floragui.core.boxes import Boxes
from floragui.project.labels.save import save_labels
from floragui.project.project import Project


def floragui(*arguments, status=0, **options):
    command = [sys.executable, "-m", "floragui", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, encoding="utf-8", **options)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout) if "--json" in arguments else done


def buds_and_blooms(folder, photos=10, side=192, seed=0, names=("bloom", "bud")):
    """Green ovals and yellow discs on a mottled ground: a task that any working trainer learns."""
    random = np.random.default_rng(seed)
    folder.mkdir(parents=True, exist_ok=True)
    truth = {}
    for number in range(photos):
        ground = Image.fromarray(random.integers(20, 80, (12, 12, 3), np.uint8)).resize((side, side))
        corners, labels = [], []
        for cell in random.permutation((side // 64) ** 2)[: max((side // 64) ** 2 * 2 // 3, 2)]:
            is_bud = len(labels) % 2
            size = random.integers(34, 50) * np.array([0.7 if is_bud else 1, 1])
            start = 64 * np.array(divmod(cell, side // 64)) + random.uniform(1, 63 - size)
            corners.append(np.round([*start, *(start + size)]).tolist())
            ImageDraw.Draw(ground).ellipse(corners[-1], (120, 220, 90) if is_bud else (250, 200, 40))
            labels.append(names[is_bud])
        ground.save(folder / f"p{number}.jpg", quality=95)
        truth[f"p{number}.jpg"] = Boxes.of(corners, labels)
    project = Project.open(folder)
    for key, boxes in truth.items():
        save_labels(project, key, boxes, verified=False, based_on=None)
    return Project.open(folder)


def constant_onnx(path, output, shape=(1, 3, 64, 64), extra_output=None, dtype=np.float32, **metadata):
    """A graph that gives `output` whatever it is shown."""
    kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    outputs = {"output0": output} | ({} if extra_output is None else {"output1": extra_output})
    nodes = [helper.make_node("ReduceMean", ["images"], ["mean"], keepdims=0)]
    nodes.append(helper.make_node("Mul", ["mean", "zero"], ["nothing"]))
    nodes += [helper.make_node("Add", [f"{name}.value", "nothing"], [name]) for name in outputs]
    values = {"zero": 0} | {f"{name}.value": value for name, value in outputs.items()}
    graph = helper.make_graph(
        nodes,
        "constant",
        [helper.make_tensor_value_info("images", kind, shape)],
        [helper.make_tensor_value_info(name, kind, np.shape(value)) for name, value in outputs.items()],
        [numpy_helper.from_array(np.asarray(value, dtype), name) for name, value in values.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    helper.set_model_props(model, {key: str(value) for key, value in metadata.items()})
    onnx.save(model, path)
    return path


def three_box_model(path, name="bud"):
    """A YOLOv5 export that sees boxes scoring 0.9, 0.4 and 0.1 in every 64-pixel tile."""
    rows = np.zeros((1, 252, 6))
    rows[0, :3] = [(16, 16, 10, 10, 0.9, 1), (32, 32, 10, 10, 0.4, 1), (48, 40, 10, 10, 0.1, 1)]
    return constant_onnx(path, rows, names=[name])


def with_outside_weights(path):
    model = onnx.load(path)
    tensor = model.graph.initializer[1]
    tensor.ClearField("raw_data")
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value="weights.bin")
    path.write_bytes(model.SerializeToString())
    return path
