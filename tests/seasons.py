"""Trials on disk that only a model has counted so far, and what a careful review of them gives."""

from itertools import product

import numpy as np

from tests.trials import label, make_trial, predict


def season(folder, dates=1, photos_a_plot=4, found=(0.65, 0.65, 0.65), **info):
    """3 treatments that do not differ, in 4 blocks. The model finds a share of each treatment's buds."""
    lines, truth, model = ["photo,plot,treatment,block,date,area_m2"], {}, {}
    for date, treatment, block, photo in product(
        range(1, dates + 1), range(3), range(4), range(photos_a_plot)
    ):
        random, plot = np.random.default_rng([date, treatment, block, photo]), f"{'ABC'[treatment]}{block}"
        name = f"{date}_{plot}_{photo}.jpg"
        truth[name] = int(random.poisson(30 * date * random.uniform(0.7, 1.3)))
        model[name] = int(random.binomial(truth[name], found[treatment]))
        lines.append(f"{name},{plot},{plot[0]},{block},2026-03-{date:02},0.1")
    project = make_trial(folder, dict.fromkeys(truth), "\n".join(lines))
    predict(project, model, **info)
    return project, truth


def review(project, keys, counts):
    """As another program would: by writing label files."""
    for key in keys:
        label(project.root, key, counts[key])
