"""ImageNet weights for flora's backbone. Fetching them, once, is floragui's only use of the network."""

import os

import safetensors.torch

from floragui.core.errors import FloraError
from floragui.nets.flora import Flora

# Apache-2.0, by Google Research, converted by Ross Wightman for timm.
_REPOSITORY, _FILE = "timm/tf_efficientnetv2_b0.in1k", "model.safetensors"


def load_imagenet_backbone(network: Flora) -> frozenset[str]:
    """Fills the backbone, and names the tensors filled."""
    stored = safetensors.torch.load_file(_fetch())
    ours = network.backbone.state_dict()
    layers = dict.fromkeys(key.rpartition(".")[0] for key in ours)
    # The file lists layers by name. In the order that data flows, they pair off with ours.
    theirs = dict(zip(layers, _stored_layers(), strict=True))
    filled = {key: stored[f"{theirs[key.rpartition('.')[0]]}.{key.rpartition('.')[2]}"] for key in ours}
    network.backbone.load_state_dict(filled)
    return frozenset(f"backbone.{key}" for key in filled)


def _stored_layers() -> list[str]:
    fused = ("conv_exp", "bn1", "conv_pwl", "bn2")
    separable = ("conv_pw", "bn1", "conv_dw", "bn2", "se.conv_reduce", "se.conv_expand", "conv_pwl", "bn3")
    stages = [(1, ("conv", "bn1")), (2, fused), (2, fused), (3, separable), (3, separable)]
    return ["conv_stem", "bn1"] + [
        f"blocks.{stage}.{block}.{layer}"
        for stage, (blocks, layers) in enumerate(stages)
        for block in range(blocks)
        for layer in layers
    ]


def _fetch() -> str:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(_REPOSITORY, _FILE), str):
        return cached
    try:
        return hf_hub_download(_REPOSITORY, _FILE, token=False)
    except Exception as error:  # The client passes on the errors of whichever HTTP library it uses.
        raise FloraError(
            "The ImageNet backbone (29 MB, needed once) could not be downloaded from huggingface.co. "
            "Without a connection, leave out --arch, which starts from a bundled model."
        ) from error
