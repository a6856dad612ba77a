"""Using each bag's own proportion to correct the probabilities of its members."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from llpbook._averaging import Vector
from llpbook.learners._proportions import BagIds, Proportions

_SURE = 30.0  # Log-odds are kept within this of 0, so that a shift can move even a 0 or a 1.
_TOLERANCE = 1e-10  # The error allowed in the log-odds of a bag's mean.
_MOST_STEPS = 100  # Bisection alone would need about 40.


def bag_shifts(scores: Vector, known: Proportions, targets: Vector) -> Vector:
    """The u of each bag for which logit(mean of σ(score + u)) is the bag's target.

    The left side rises with u. Newton's method finds the root, and a step that would leave the
    interval known to hold the root is replaced by bisection.
    """
    low = targets - scores.max()
    high = targets - scores.min()
    shifts = np.clip(0, low, high)
    for _ in range(_MOST_STEPS):
        shifted = scores + shifts[known.ids]
        positive = expit(shifted)
        negative = expit(-shifted)
        mean_positive = known.means(positive)
        mean_negative = known.means(negative)
        excess = np.log(mean_positive / mean_negative) - targets
        unsolved = np.abs(excess) > _TOLERANCE
        if not unsolved.any():
            break
        low = np.where(excess < 0, shifts, low)
        high = np.where(excess > 0, shifts, high)
        slope = known.means(positive * negative) / (mean_positive * mean_negative)
        newton = shifts - excess / slope
        guess = np.where((low < newton) & (newton < high), newton, (low + high) / 2)
        shifts = np.where(unsolved, guess, shifts)
    return shifts


def matched(scores: Vector, known: Proportions) -> Vector:
    """:func:`match_proportions`, from log-odds and checked proportions."""
    scores = scores.clip(-_SURE, _SURE)
    pure = known.proportions % 1 == 0
    shifts = bag_shifts(scores, known, logit(np.where(pure, 0.5, known.proportions)))
    probabilities = expit(scores + shifts[known.ids])
    return np.where(pure[known.ids], known.proportions[known.ids], probabilities)


def match_proportions(
    probabilities: ArrayLike, y: ArrayLike, bags: BagIds, sample_weight: ArrayLike | None = None
) -> Vector:
    """Shift each bag's log-odds by one amount, so that its mean probability is its proportion.

    Row i of bag j gets σ(logit(pᵢ) + uⱼ). Of all probabilities with the right means, these are the
    nearest to the given ones in Kullback–Leibler divergence. The order within a bag is kept, and
    a bag whose proportion is 0 or 1 gets exactly that.

    Parameters
    ----------
    probabilities : array of shape (n_rows,)
        Each row's probability of label 1.
    y, bags
        The proportion of each row's bag, and its id, as for a learner's ``fit``.
    sample_weight : array of shape (n_rows,), optional
        Each row's weight in its bag's mean. In a bag with no weight at all, rows count equally.

    Examples
    --------
    >>> match_proportions([0.5, 0.9, 0.3], [0.5, 0.5, 0], bags=list("aab")).round(2).tolist()
    [0.25, 0.75, 0.0]
    """
    known = Proportions.read(y, bags, sample_weight)
    known = replace(known, sample_weight=known.sample_weight + (known.sizes == 0)[known.ids])
    return matched(logit(known.one_for_each_row("probabilities", probabilities)), known)
