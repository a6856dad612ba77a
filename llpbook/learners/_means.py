"""The two learners that see the bags through their means."""

from typing import Any

import numpy as np
from scipy.special import expit, logit

from llpbook import _checks
from llpbook.learners._base import LinearLearner, LogisticLearner
from llpbook.learners._newton import Newton, hinge_derivatives
from llpbook.learners._proportions import Proportions, Vector


def stretched_proportions(known: Proportions) -> Vector:
    """Stand-ins tᵢ for the labels, such that Σ tᵢxᵢ is the least-squares estimate of Σ yᵢxᵢ.

    Each is its bag's proportion, stretched away from the prior, and may lie outside [0, 1].
    """
    prior, excess = known.prior, (known.proportions - known.prior)[known.ids]
    variance = np.average(excess**2, weights=known.sample_weight)
    stretch = prior * (1 - prior) / variance if np.ptp(excess) > 1e-9 else 0
    return prior + stretch * excess


def fit_mean_map(design: Any, known: Proportions, C: float) -> tuple[Vector, bool]:
    """MeanMap's weights, and whether they converged. The loss needs the labels only in Σ yᵢxᵢ."""
    targets = stretched_proportions(known)

    def derivatives(scores: Vector) -> tuple[Vector, Vector]:
        chances = expit(scores)
        curvature = chances * (1 - chances)
        weights = known.sample_weight
        return weights * (chances - targets), weights * curvature * (curvature > 1e-9)

    solver = Newton(design)
    converged = solver.minimise(derivatives, C)
    return solver.weights, converged


class InvCal(LinearLearner):
    """Inverse calibration: support vector regression of logit(proportion) on the bag's mean row.

    A bag of proportion p has a tube of half-width ε / (p(1 − p)), inside which it costs nothing.
    With N rows in all, p is first clipped to [1/N, 1 − 1/N]. The corners of the loss are rounded
    over ±0.001. If every bag is pure, the labels are known, and it is a linear SVM on the rows.

    Parameters
    ----------
    C : float
        The weight of the loss against ½‖w‖².
    epsilon : float
        The tolerated error in a proportion.

    Examples
    --------
    >>> X, y = [[-2], [-1], [1], [-1], [1], [2]], [1 / 3] * 3 + [2 / 3] * 3
    >>> InvCal().fit(X, y, bags=list("aaabbb")).predict(X).tolist()
    [0, 0, 1, 0, 1, 1]
    """

    def __init__(self, C: float = 1.0, epsilon: float = 0.01) -> None:
        self.C, self.epsilon = C, epsilon

    def _check_parameters(self) -> None:
        _checks.positive("C", self.C)
        _checks.probability("epsilon", self.epsilon)

    def _solve(self, design: Any, known: Proportions, X: Any) -> tuple[Vector, bool]:
        count, edge = len(known.sizes), 1 / max(len(known.ids), 2)
        if known.pure:
            # For large N the tubes of pure bags would all hold the score 0, and teach nothing.
            rows, signs, goals = np.arange(count), 2 * known.proportions - 1, np.ones(count)
        else:
            # Leaving a tube upwards is one hinge, and leaving it downwards is another.
            rows, signs = np.tile(np.arange(count), 2), np.repeat([1.0, -1.0], count)
            p = np.clip(known.proportions, edge, 1 - edge)[rows]
            goals = signs * logit(p) - float(self.epsilon) / (p * (1 - p))
        solver = Newton(known.means(design)[rows])
        for rounding in (1, 0.1, 0.01, 0.001):
            converged = solver.minimise(hinge_derivatives(signs, goals, rounding), float(self.C))
        return solver.weights, converged


class MeanMap(LogisticLearner):
    """Logistic regression from class means that are estimated from the bags' means.

    It assumes that each class looks the same in every bag, which holds for iid bags and often
    fails for natural groups. The class means come from least squares, weighted by bag size.

    Parameters
    ----------
    C : float
        The weight of the summed loss against ½‖w‖², as in scikit-learn's logistic regression.

    Examples
    --------
    >>> X, y = [[-2], [-1], [1], [-1], [1], [2]], [1 / 3] * 3 + [2 / 3] * 3
    >>> MeanMap().fit(X, y, bags=list("aaabbb")).predict(X).tolist()
    [0, 0, 1, 0, 1, 1]
    """

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def _check_parameters(self) -> None:
        _checks.positive("C", self.C)

    def _solve(self, design: Any, known: Proportions, X: Any) -> tuple[Vector, bool]:
        return fit_mean_map(design, known, float(self.C))
