"""The random order of review: dates in turn, in each its treatments in turn, and in each its plots."""

import numpy as np

from floragui.analysis.estimate.strata import Strata
from floragui.analysis.estimate.support import LEAST_IN_GROUP

_CHANCE = 0.05


def review_order(
    strata: Strata, waiting: np.ndarray, sampled: np.ndarray, picked: np.ndarray, seed: int
) -> np.ndarray:
    """The numbers of the `waiting` photos, in the order in which to review them.

    Groups and plots that have fewer `sampled` photos come first, so a new date catches up with the others.
    Photos that a person `picked` only excuse their group from the first few turns, since they may be unlike
    the rest of it.
    """
    random = np.random.default_rng(seed)
    photos = random.permutation(len(waiting))
    photos = photos[waiting[photos] & (strata.photo_plot[photos] >= 0)]
    in_plot = np.bincount(strata.photo_plot[sampled | picked] + 1, minlength=strata.plots + 1)[1:]
    photos = photos[np.argsort(_turns(strata.photo_plot[photos], in_plot, random), kind="stable")]
    in_group = strata.in_each_group(sampled) + np.minimum(strata.in_each_group(picked), LEAST_IN_GROUP)
    turns = _turns(strata.photo_group[photos], in_group, random)
    by_group = np.argsort(turns, kind="stable")
    photos, rounds = photos[by_group], turns[by_group].astype(int)
    # Within one round over all groups, the dates alternate.
    _, round_and_date = np.unique(rounds * strata.dates + strata.photo_date[photos], return_inverse=True)
    return photos[np.lexsort((_turns(round_and_date, np.zeros(len(photos)), random), rounds))]


def keeping_ranks(order: np.ndarray, rank: np.ndarray) -> np.ndarray:
    """`order`, but with the photos that have a rank already taking their places in the order of that."""
    ranked, kept = ~np.isnan(rank[order]), order.copy()
    kept[ranked] = order[ranked][np.argsort(rank[order[ranked]])]
    return kept


def taken_in_turn(strata: Strata, rank: np.ndarray, reviewed: np.ndarray) -> np.ndarray:
    """The reviews that are a random sample: those at the head of their group's order, with none left out.

    A person who picks many photos will hit the first few by chance, and those are no sample.
    """
    sampled, ranked = np.zeros_like(reviewed), np.flatnonzero(~np.isnan(rank))
    ranked = ranked[np.lexsort((rank[ranked], strata.photo_group[ranked]))]
    for photos in np.split(ranked, np.flatnonzero(np.diff(strata.photo_group[ranked])) + 1):
        done = reviewed[photos]
        head = int(np.append(done, False).argmin())
        picked_share = done[head:].sum() / max(len(done) - head, 1)
        sampled[photos[:head]] = picked_share**head < _CHANCE
    return sampled


def places_in_kind(member_of: np.ndarray) -> np.ndarray:
    """For each entry, how many of its kind come before it."""
    by_kind = np.argsort(member_of, kind="stable")
    place = np.empty(len(member_of))
    place[by_kind] = np.arange(len(member_of)) - np.searchsorted(member_of[by_kind], member_of[by_kind])
    return place


def _turns(member_of: np.ndarray, head_start: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A random fraction settles which kind is first in each round."""
    return places_in_kind(member_of) + (head_start + random.random(len(head_start)))[member_of]
