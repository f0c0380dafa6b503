import numpy as np
import pytest
import torch

from floragui.assets import MODELS
from floragui.core.errors import FloraError
from floragui.engine.devices import choose_device
from floragui.engine.loading import open_detector
from floragui.engine.torch_runtime import TorchRuntime
from floragui.formats.photos.decode import encode_jpeg
from floragui.nets.flora import Flora
from floragui.workflows.demo.canopy import draw_canopy
from floragui.workflows.training.options import TrainOptions
from floragui.workflows.training.train import train
from tests.detectors import buds_and_blooms
from tests.overlaps import iou

GPUS = [
    pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")),
    pytest.param(
        "mps", marks=pytest.mark.skipif(not torch.backends.mps.is_available(), reason="needs an Apple GPU")
    ),
]


class Cramped(Flora):
    room = 2

    def maps(self, images):
        if len(images) > self.room:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return super().maps(images)


def test_running_out_of_memory_halves_the_batch_and_loses_no_tile():
    tiles = list(np.random.default_rng(0).integers(0, 255, (9, 32, 32, 3), np.uint8))
    network = Cramped(1)
    runtime = TorchRuntime(network, "cpu")
    rows = list(runtime.run(tiles))
    assert runtime.batch == 2
    np.testing.assert_allclose(rows, [next(runtime.run([tile])) for tile in tiles], atol=1e-4)
    network.room = 0
    with pytest.raises(FloraError, match="too little memory"):
        list(TorchRuntime(network, "cpu").run(tiles))


def test_a_card_that_torch_cannot_use_is_pointed_out(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: name)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    device = choose_device("auto")
    assert device.name == "cpu" and "NVIDIA card" in device.advice
    with pytest.raises(FloraError, match="NVIDIA card"):
        choose_device("cuda")


@pytest.mark.parametrize("name", ["gpu", "cuda:x", "cuda:99"])
def test_an_unknown_device_is_refused(name):
    with pytest.raises(FloraError, match=name):
        choose_device(name)


@pytest.mark.parametrize("gpu", GPUS)
def test_a_gpu_finds_the_cpus_boxes(tmp_path, gpu):
    photo = tmp_path / "a.jpg"
    photo.write_bytes(encode_jpeg(draw_canopy(3648, 2736, 150, seed=1)[0]))
    on_cpu, on_gpu = (
        open_detector(MODELS / "tea.safetensors", choose_device(name), name == "cpu").detect(
            photo, "auto", 0.2
        )
        for name in ("cpu", gpu)
    )
    assert (iou(on_cpu.above(0.3).xyxy, on_gpu.xyxy).max(1) > 0.9).mean() > 0.95


@pytest.mark.parametrize("gpu", GPUS)
def test_a_gpu_trains(tmp_path, gpu):
    options = TrainOptions(tmp_path / "m.safetensors", start_from="tea", epochs=300, device=gpu)
    assert train(buds_and_blooms(tmp_path / "photos"), options).metadata.scores["ap50"] > 0.8
