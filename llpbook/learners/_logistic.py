"""Logistic regression on proportions, which sets its own penalty and threshold."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.optimize import brentq
from scipy.special import expit, logit, rel_entr

from llpbook import _checks
from llpbook._averaging import bag_means
from llpbook.learners import _prior
from llpbook.learners._base import LogisticLearner
from llpbook.learners._means import fit_mean_map, stretched_proportions
from llpbook.learners._newton import WIDE, gram, solve, solve_wide
from llpbook.learners._proportions import Proportions, Vector

# The scores' standard deviation, 1/√alpha, has a log-normal prior with this median and log-spread.
_SPREAD, _DOUBT = 2.5, 0.5
_CUTS = (0, 0.2, 0.4, 0.7, 1, 1.5, 2, 3)  # The thresholds tried, as log-odds of the minority.
_NEVER = 1000.0  # Log-odds that no row is expected to reach.
_THREE_TO_ONE = 0.6745  # The upper quartile of the normal distribution.


class _Posterior:
    """Gauss–Newton descent on the penalised loss, and the normal approximation where it stands."""

    inverse: Callable[[Vector], Vector]  # Multiplies by the posterior covariance of the weights.

    def __init__(self, design: Any, known: Proportions) -> None:
        self.design, self.known, self.penalty = design, known, _prior.precision(design, known)
        self.weights = np.append(np.zeros(design.shape[1] - 1), logit(known.prior))
        self.scores = design @ self.weights
        self._alpha, self._last = 0.0, (0 * self.weights, 0 * self.weights, np.inf)
        self._constant_loss = self._loss(self.scores)[0]

    def _loss(self, scores: Vector) -> tuple[float, Vector, Vector]:
        """The size-weighted cross-entropy above its least value, with row and bag probabilities."""
        chances, p = expit(scores), self.known.proportions
        q = np.clip(self.known.means(chances), 1e-14, 1 - 1e-14)
        return self.known.sizes @ (rel_entr(p, q) + rel_entr(1 - p, 1 - q)), chances, q

    def step(self, alpha: float) -> bool:
        """Take one step downhill. True if there was next to nothing left to gain."""
        known, ridge = self.known, alpha * self.penalty
        loss, chances, q = self._loss(self.scores)
        slopes = chances * (1 - chances) + 1e-14
        means = bag_means(self.design, known.ids, known.sample_weight * slopes)
        self._slopes = sparse.diags_array(known.means(slopes)) @ means
        self._trust = known.sizes / (q * (1 - q))
        if len(self.weights) > WIDE:
            self.inverse = solve_wide(self._slopes, self._trust, ridge.diagonal(), 1e-3)
        else:
            self._information = gram(self._slopes, self._trust)
            self.inverse = lambda vector: solve(self._information + ridge, vector)
        gradient = self._slopes.T @ (self._trust * (q - known.proportions)) + ridge @ self.weights
        newton = -self.inverse(gradient)
        # Where no weights can match the bags, these steps zigzag. Conjugate ones do not.
        step, (last_step, last_newton, last_descent) = newton, self._last
        conjugate = newton + max(gradient @ (last_newton - newton) / last_descent, 0) * last_step
        if alpha == self._alpha and gradient @ conjugate < 0:
            step = conjugate
        move, objective = self.design @ step, loss + self.weights @ (ridge @ self.weights) / 2
        for length in 0.5 ** np.arange(30):
            weights, scores = self.weights + length * step, self.scores + length * move
            gain = objective - self._loss(scores)[0] - weights @ (ridge @ weights) / 2
            if gain > -0.1 * length * (gradient @ step):
                self.weights, self.scores = weights, scores
                break
        descent, self._alpha = -gradient @ newton, alpha
        self._last = step, newton, descent if length < 1 and descent > 0 else np.inf
        return descent < 1e-3 + objective * max(1e-6, 2e-3 / len(known.sizes))

    def _determined(self) -> float:
        """How many directions of the weights, bias aside, the bags have pinned down."""
        if len(self.weights) <= WIDE:
            return self.inverse(self._information).trace() - 1
        # The same trace from two fixed random probes, with the bias's direction taken out of them.
        roots = np.sqrt(self._trust)
        bias = roots * (self._slopes @ np.append(np.zeros(len(self.weights) - 1), 1))
        probes = np.random.default_rng(0).choice([-1.0, 1.0], (2, len(roots)))
        probes -= np.outer(probes @ bias, bias) / (bias @ bias)
        return np.mean([v @ self.inverse(v) for v in (probes * roots) @ self._slopes])

    def beats_chance(self, alpha: float) -> bool:
        """Whether the fit improves on a constant by more than useless columns would.

        With useless columns, twice the fall in the objective has mean `determined` and at most
        twice that variance, in units of the dispersion: how far the bags scatter beyond binomial.
        """
        loss, determined = self._loss(self.scores)[0], max(self._determined(), 0)
        dispersion = max(1, (2 * loss + 1) / max(len(self.known.sizes) - determined, 1))
        fall = self._constant_loss - loss - alpha * self.weights @ (self.penalty @ self.weights) / 2
        return 2 * fall / dispersion > determined + 2 * np.sqrt(2 * determined)

    def best_alpha(self) -> float:
        """MacKay's update towards the alpha that makes the proportions most probable."""
        size, determined = self.weights @ (self.penalty @ self.weights), self._determined()

        def slope(log_spread: float) -> float:
            pull = (log_spread - np.log(_SPREAD)) / _DOUBT**2
            return size * np.exp(-2 * log_spread) - determined - pull

        low, high = np.log(0.01), np.log(1e6)
        return np.exp(-2 * (brentq(slope, low, high) if slope(low) > 0 else low))


def _tempered(scores: Vector, known: Proportions) -> tuple[float, float]:
    """A slope of at most 1 and an offset, so that the scores claim no more than MeanMap would.

    If bags differ in their labels more than the columns explain, matching the proportions inflates
    the weights. MeanMap on the score alone is right in just that case, and too bold in others.
    """
    centred = known.sample_weight * (scores - np.average(scores, weights=known.sample_weight))
    if (expit(scores) - stretched_proportions(known)) @ centred <= 0:
        return 1, 0
    (slope, offset), _ = fit_mean_map(np.column_stack([scores, np.ones(len(scores))]), known, 100)
    return (1, 0) if slope >= 1 else (slope, offset) if slope > 0 else (0, logit(known.prior))


def _safe_cut(posterior: _Posterior, alpha: float, scores: Vector, slope: float) -> float:
    """The cut nearest 0 that beats the majority label with posterior odds of three to one."""
    minority = 1 if posterior.known.prior <= 0.5 else -1
    chances = expit(minority * scores)
    for cut in _CUTS if posterior.beats_chance(alpha) else ():
        flagged = posterior.known.sample_weight * (minority * scores > cut)
        gain = flagged @ (2 * chances - 1)
        sensitivity = posterior.design.T @ (2 * slope * flagged * chances * (1 - chances))
        if gain > 0 and gain**2 > _THREE_TO_ONE**2 * (sensitivity @ posterior.inverse(sensitivity)):
            return minority * cut
    return minority * _NEVER


class ProportionLogistic(LogisticLearner):
    """Logistic regression that matches each bag's mean probability to its proportion.

    This is the recommended learner. It minimises the cross-entropy between the two, weighted by
    bag size, plus an L2 penalty. It scales the columns itself, and nothing in it is random. Where
    the bags give no good reason to depart from the majority label, it predicts that and warns.

    Parameters
    ----------
    alpha : "auto" or float
        The weight of the penalty, which expects scores to have a standard deviation near 1/√alpha.
        "auto" takes the most probable value given the proportions. No bags are held out for this.
    threshold : "auto" or float
        The probability above which the label is 1. "auto" takes 1/2, or moves from there towards
        the majority label until the labels beat it with posterior odds of three to one. It keeps
        to the majority if the columns explain the proportions no better than chance would.
    max_iter : int
        The most Gauss–Newton steps.

    Attributes
    ----------
    alpha_, threshold_ : float
        The values used. A threshold of 0 or 1 means that every row gets the majority label.
    n_iter_ : int
        The steps taken.

    Examples
    --------
    >>> X, y = [[-2], [-1], [1], [-1], [1], [2]] * 20, ([1 / 3] * 3 + [2 / 3] * 3) * 20
    >>> model = ProportionLogistic().fit(X, y, bags=list("aaabbb") * 20)
    >>> model.predict([[-1], [1]]).tolist(), model.threshold_
    ([0, 1], 0.5)
    """

    def __init__(
        self, alpha: float | str = "auto", threshold: float | str = "auto", *, max_iter: int = 500
    ) -> None:
        self.alpha, self.threshold, self.max_iter = alpha, threshold, max_iter

    def fit(
        self, X: Any, y: ArrayLike, bags: Any = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Learn from the proportions. A whole-number sample weight equals repeating the row."""
        return self._fit(X, y, bags, sample_weight)

    def _check_parameters(self) -> None:
        try:
            if self.alpha != "auto":
                _checks.positive("alpha", self.alpha)
            if self.threshold != "auto":
                _checks.probability("threshold", self.threshold)
        except ValueError as error:
            raise ValueError(str(error).replace("must be", 'must be "auto" or', 1)) from None
        _checks.whole("max_iter", self.max_iter)

    def _solve(self, design: Any, known: Proportions, X: Any) -> tuple[Vector, bool]:
        scales, searching = _prior.rescale(design, known.sample_weight), self.alpha == "auto"
        posterior = _Posterior(design, known)
        alpha = _SPREAD**-2 if searching else float(self.alpha)
        for self.n_iter_ in range(1, int(self.max_iter) + 1):  # noqa: B020
            converged = posterior.step(alpha)
            if searching:
                alpha, before = posterior.best_alpha(), alpha
                steady = abs(np.log(alpha / before)) < 0.02
                searching = not (steady and self.n_iter_ >= 3) and self.n_iter_ < 50
            elif converged:
                break
        slope, offset = _tempered(posterior.scores, known)
        if self.threshold == "auto":
            self._cut = _safe_cut(posterior, alpha, slope * posterior.scores + offset, slope)
        else:
            self._cut = np.clip(logit(float(self.threshold)), -_NEVER, _NEVER)
        self.alpha_, self.threshold_ = float(alpha), float(expit(self._cut))
        weights = slope * posterior.weights / scales
        weights[-1] += offset
        return weights, converged and not searching
