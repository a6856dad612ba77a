"""What ProportionLogistic believes about the weights before it sees a proportion."""

from typing import Any

import numpy as np
from scipy import sparse

from llpbook.learners._newton import WIDE, gram
from llpbook.learners._proportions import Proportions, Vector

_ALIGNED = 4  # How much more of the score's variance follows the data's main directions than not.


def rescale(design: Any, w: Vector) -> Vector:
    """Divide each column, in place, by 2·variance / mean absolute deviation. Returns the divisors.

    That is 1 for any 0/1 column, so a rare category is not blown up as it would be by its standard
    deviation. For a normal column it is 2.5 standard deviations.
    """
    n, mean = w.sum(), w @ design / w.sum()
    if sparse.issparse(design):
        columns, gaps = design.indices, np.abs(design.data - mean[design.indices])
        w = np.repeat(w, np.diff(design.indptr))
        zeros = n - np.bincount(columns, w)
        absolute = np.bincount(columns, w * gaps) + zeros * np.abs(mean)
        squared = np.bincount(columns, w * gaps**2) + zeros * mean**2
    else:
        gaps = np.abs(design - mean)
        absolute, squared = w @ gaps, w @ gaps**2
    scales = np.divide(2 * squared, absolute, out=np.ones(len(mean)), where=squared > 0)
    scales[-1] = 1
    if sparse.issparse(design):
        design.data /= scales[design.indices]
    else:
        design /= scales
    return scales


def precision(design: Any, known: Proportions) -> Any:
    """The matrix P of the penalty ½·wᵀPw, with a last row and column of zeros for the bias.

    The prior's covariance P⁻¹ is the identity plus a multiple of the covariance within bags. It
    favours directions in which the members of a bag differ, over a column that only names the bag.
    Its size makes the variance of the scores about 1. For a wide design it is the identity alone.
    """
    n, d = known.sizes.sum(), design.shape[1] - 1
    mean = known.sample_weight @ design / n
    if d + 1 > WIDE:
        variance = (known.sample_weight @ (design * design)).sum() / n - mean @ mean
        return sparse.diags_array(np.append(np.full(d, variance if variance > 1e-9 else 1), 0))
    second = gram(design, known.sample_weight / n)
    total = (second - np.outer(mean, mean))[:d, :d]
    within = (second - gram(known.means(design), known.sizes / n))[:d, :d]
    covariance = np.eye(d)
    if total.trace() > 1e-9:
        covariance = covariance / total.trace() + _ALIGNED * within / np.sum(total**2)
        covariance /= np.sum(covariance * total)
    return np.pad(np.linalg.inv(covariance), (0, 1))
