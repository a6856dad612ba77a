"""Sums of independent coin tosses, without the counts that are too unlikely to matter."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

_LEAST_CHANCE = 1e-250  # scipy overflows on a chance near the least float, so less counts as 0


def likely_counts(mean: NDArray[np.float64] | float, variance: float, most: int) -> NDArray:
    """For each mean, a run of counts that holds a sum of ``most`` independent 0/1 variables.

    By Bernstein's inequality the sum falls outside the run with probability below 1e-21.
    """
    reach = math.ceil(10 * math.sqrt(variance) + 35)
    width = min(2 * reach, most) + 1
    first = np.clip(np.round(mean) - reach, 0, most + 1 - width).astype(np.int64)
    return first[..., None] + np.arange(width)


def binomial(counts: ArrayLike, tosses: int, p: NDArray[np.float64] | float) -> NDArray[np.float64]:
    """The chance of each count of heads, when each toss is a head with chance p."""
    return stats.binom.pmf(counts, tosses, np.where(p < _LEAST_CHANCE, 0, p))
