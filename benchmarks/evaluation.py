"""AP50 and AP50-95 against pycocotools and faster-coco-eval, on photos of 300 boxes each.

Everyone starts from boxes in memory, in their own form. The peers have their cap on detections lifted and
their three size ranges switched off. pycocotools would take many minutes on the full set, so it gets less.
"""

import time

import numpy as np
from faster_coco_eval import COCO as FasterCOCO
from faster_coco_eval import COCOeval_faster
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from floragui.analysis.metrics import evaluate_boxes
from tests.analysis.coco_oracle import as_coco, coco_ap, random_scene

PEERS = {"pycocotools": (COCO, COCOeval), "faster-coco-eval": (FasterCOCO, COCOeval_faster)}


def main() -> None:
    rng = np.random.default_rng(0)
    truth, found = zip(*(random_scene(rng, 300) for _ in range(5400)), strict=True)
    print("| photos | evaluator | seconds | against floragui | AP50 | AP50-95 |\n|---|---|---|---|---|---|")
    for photos, peer in ((108, "pycocotools"), (5400, "faster-coco-eval")):
        started = time.perf_counter()
        evaluation = evaluate_boxes(truth[:photos], found[:photos])
        figures = evaluation.ap50, evaluation.ap50_95
        ours = time.perf_counter() - started
        print(f"| {photos:,} | floragui | {ours:.3f} | | {figures[0]:.6f} | {figures[1]:.6f} |", flush=True)

        dataset, detections = as_coco(truth[:photos], found[:photos])
        started = time.perf_counter()
        figures = coco_ap(dataset, detections, *PEERS[peer])
        theirs = time.perf_counter() - started
        cost = f"{theirs:.3f} | {theirs / ours:.0f}×"
        print(f"| {photos:,} | {peer} | {cost} | {figures[0]:.6f} | {figures[1]:.6f} |")


if __name__ == "__main__":
    main()
