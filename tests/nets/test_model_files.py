import hashlib
import json
import os
import pathlib
import sys
import types
import zipfile

import numpy as np
import pytest
import safetensors.torch
import torch

from floragui.core.errors import FloraError
from floragui.core.tiles import View
from floragui.formats.models.metadata import ModelMetadata, read_metadata
from floragui.nets.plans import PLANS
from floragui.nets.registry import build, load_model, save_model

SLIM = {**PLANS["yolov5n"], "width": 0.05}


@pytest.fixture
def write_pt(tmp_path, monkeypatch):
    """Saves one of our networks the way YOLOv5 does: whole objects, under YOLOv5's class names."""

    def named(dotted):
        module, _, name = dotted.rpartition(".")
        for length in range(1, module.count(".") + 2):
            package = ".".join(module.split(".")[:length])
            if package not in sys.modules:
                monkeypatch.setitem(sys.modules, package, types.ModuleType(package))
        return vars(sys.modules[module]).setdefault(name, type(name, (), {"__module__": module}))

    def disguised(module, name):
        copy = named(name)()
        children = {key: disguised(child, "models.common.Conv") for key, child in module._modules.items()}
        vars(copy).update(_parameters=module._parameters, _buffers=module._buffers, _modules=children)
        return copy

    def as_yolov5(network, plan, names, root):
        model = disguised(network, root)
        layers = plan["layers"]
        model.names = names
        model.yaml = {"nc": 2, "backbone": layers[:10], "head": layers[10:]}
        model.yaml |= {"depth_multiple": plan["depth"], "width_multiple": plan["width"]}
        return model

    def write(network=None, plan=SLIM, names=("bud", "花"), root="models.yolo.DetectionModel", **extra):
        network = network or build("yolov5", 2, plan)
        if "ema" in extra:
            extra["ema"] = as_yolov5(extra["ema"], plan, names, root)
        torch.save({"model": as_yolov5(network, plan, names, root), **extra}, tmp_path / "best.pt")
        return tmp_path / "best.pt"

    return write


def same_weights(one, other):
    return all(
        torch.equal(a.float(), b.float())
        for a, b in zip(*(n.state_dict().values() for n in (one, other)), strict=True)
    )


def test_a_checkpoint_gives_its_weights_names_and_size(write_pt):
    network = build("yolov5", 2, SLIM).half()
    network.head.anchors.mul_(2)
    options = {"imgsz": 1280, "project": pathlib.Path("runs")}
    path = write_pt(
        network,
        names={0: "bud", 1: "花"},
        opt=options,
        best_fitness=np.array([0.5]),
        ema_updates=np.float64(1),
    )
    metadata, loaded = load_model(path)
    assert (metadata.classes, metadata.view.input_size) == (("bud", "花"), 1280)
    assert same_weights(loaded, network)


def test_an_interrupted_run_gives_its_average(write_pt):
    average = build("yolov5", 2, SLIM)
    assert same_weights(load_model(write_pt(ema=average))[1], average)


def test_the_older_layout_with_focus_and_spp_opens(write_pt):
    layers = [[-1, 1, "Focus", [64, 3]], *SLIM["layers"][1:8], [-1, 1, "SPP", [1024, [5, 9, 13]]]]
    plan = {**SLIM, "layers": [*layers, [-1, 3, "C3", [1024, False]], *SLIM["layers"][10:]]}
    network = build("yolov5", 2, plan)
    network.head.register_buffer("anchor_grid", torch.zeros(3))
    metadata, loaded = load_model(write_pt(network, plan, names=None, root="models.yolo.Model"))
    assert metadata.classes == ("class 0", "class 1")
    assert loaded(torch.zeros(1, 3, 64, 64)).shape == (1, 252, 7)


@pytest.mark.parametrize("function", [os.mkdir, eval, getattr, pathlib.Path.mkdir])
def test_a_checkpoint_that_names_any_other_global_is_refused_and_nothing_runs(write_pt, tmp_path, function):
    trace = tmp_path / "ran"
    argument = {eval: f"__import__('os').mkdir({str(trace)!r})", pathlib.Path.mkdir: trace}.get(
        function, str(trace)
    )

    class Call:
        def __reduce__(self):
            return function, (argument,)

    with pytest.raises(FloraError, match=r"best\.pt cannot be used: it names .* could run code"):
        load_model(write_pt(extra=Call()))
    assert not trace.exists()


@pytest.mark.parametrize(
    ("root", "message"),
    [
        ("ultralytics.nn.tasks.DetectionModel", "Export it to ONNX"),
        ("models.yolo.SegmentationModel", "not a box detector"),
        ("models.common.BottleneckCSP", "lacks .models.common.BottleneckCSP"),
    ],
)
def test_other_families_are_told_apart(write_pt, root, message):
    with pytest.raises(FloraError, match=message):
        load_model(write_pt(root=root))


def test_unfaithful_checkpoints_are_refused(write_pt, tmp_path):
    network = build("yolov5", 2, SLIM)
    huge = {**SLIM, "width": 1000.0}
    unknown = {**SLIM, "layers": [[-1, 1, "print", [64]], *SLIM["layers"][1:]]}
    for make, message in [
        (lambda: write_pt(network.fused()), "after fusing"),
        (lambda: write_pt(network, names=["bud"]), "class names do not fit"),
        (lambda: write_pt(network, PLANS["yolov5n"]), "do not fit its layers"),
        (lambda: write_pt(network, huge), "64000 channels"),
        (lambda: write_pt(network, unknown), "lacks: print"),
    ]:
        with pytest.raises(FloraError, match=message):
            load_model(make())
    network.head.anchors.fill_(float("nan"))
    with pytest.raises(FloraError, match="diverged"):
        load_model(write_pt(network))
    torch.save(network.state_dict(), tmp_path / "bare.pt")
    with pytest.raises(FloraError, match="not a whole YOLOv5 training checkpoint"):
        load_model(tmp_path / "bare.pt")


def damaged(content, random, within):
    content = bytearray(content)
    for place in random.integers(0, within, random.integers(1, 4)):
        content[place] = random.integers(256)
    return bytes(content[: random.integers(len(content))] if random.random() < 0.1 else content)


def count_refusals(paths):
    refused = 0
    for path in paths:
        try:
            load_model(path)
        except FloraError as error:
            assert path.name in str(error)
            refused += 1
    return refused


def test_fuzzed_checkpoints_end_only_in_our_own_errors(write_pt):
    path, random = write_pt(), np.random.default_rng(0)
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}

    def variants():
        for _ in range(40):
            with zipfile.ZipFile(path, "w") as archive:
                for name, content in entries.items():
                    archive.writestr(
                        name, damaged(content, random, len(content)) if "pkl" in name else content
                    )
            yield path

    assert count_refusals(variants()) > 20


@pytest.fixture
def own_file(tmp_path):
    metadata = ModelMetadata(
        "flora", ("bud", "花"), View(scale=0.25), thresholds={"花": 0.4}, trained_on=("a",)
    )
    network = build("flora", 2)
    save_model(tmp_path / "own.safetensors", metadata, network)
    return tmp_path / "own.safetensors", metadata, network


def test_our_own_file_comes_back_whole(own_file):
    path, metadata, network = own_file
    assert read_metadata(path) == metadata
    assert metadata.thresholds == {"bud": 0.25, "花": 0.4}
    assert same_weights(load_model(path)[1], network)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 4}, "newer floragui"),
        ({"int8": {"head": {"low": 1, "high": 2, "shifts": [0] * 6}}}, "out of bounds"),
        ({"int8": {"head": {"low": 0, "high": 2, "shifts": [0]}}}, "do not fit its layers"),
        ({"int8": {"tail": {"low": 0, "high": 2, "shifts": [0]}}}, "do not fit together"),
        ({"labels": []}, "0 classes"),
        ({"labels": ["bud"]}, "do not fit"),
        ({"architecture": "other"}, "do not fit together"),
        ({"view": {"scale": 1e9}}, "out of range"),
        ({"view": {"overlap": 0.5}}, "out of range"),
        ({"nms_iou": "high"}, "damaged"),
        ({"gflops": "many"}, "damaged"),
    ],
)
def test_a_wrong_description_is_refused(own_file, change, message):
    path, metadata, network = own_file
    metadata = {"floragui": json.dumps(json.loads(metadata.to_json()) | change)}
    safetensors.torch.save_file(network.state_dict(), path, metadata)
    with pytest.raises(FloraError, match=message):
        load_model(path)


def test_fuzzed_model_files_end_only_in_our_own_errors(own_file):
    path, random = own_file[0], np.random.default_rng(0)
    content = path.read_bytes()
    assert count_refusals(path for _ in range(40) if path.write_bytes(damaged(content, random, 900))) > 20


def test_a_checkpoint_with_a_fourth_level_opens_and_wants_sides_of_64(write_pt):
    deeper = [[-1, 1, "Conv", [1024, 3, 2]], [[17, 20, 23, 24], 1, "Detect", ["nc", "anchors"]]]
    metadata, network = load_model(write_pt(plan={**SLIM, "layers": SLIM["layers"][:-1] + deeper}))
    assert metadata.view.stride == 64
    assert network(torch.zeros(1, 3, 64, 64)).shape == (1, 255, 7)


def test_a_model_of_format_1_opens_and_runs_as_it_did(tmp_path):
    described = (pathlib.Path(__file__).parents[1] / "project/released/0.1.0-model.json").read_text()
    weights = build("flora", 1).state_dict()
    layers = repr(sorted((name, tuple(tensor.shape)) for name, tensor in weights.items()))
    assert hashlib.sha256(layers.encode()).hexdigest()[:16] == "77861517f48a1322"  # those of 0.1.0
    safetensors.torch.save_file(weights, tmp_path / "old.safetensors", {"floragui": described})
    model, _ = load_model(tmp_path / "old.safetensors")
    assert not model.voting and not model.int8 and model.view.scale == 0.5
    assert model.thresholds == {"shoot": pytest.approx(0.30378, abs=1e-5)}
