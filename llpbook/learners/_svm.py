"""The paper's learner, alter-∝SVM."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from llpbook import _checks
from llpbook.learners._base import LinearLearner
from llpbook.learners._means import InvCal, MeanMap
from llpbook.learners._newton import Newton, hinge_derivatives, rounded_hinge
from llpbook.learners._proportions import Proportions, Vector

_STARTS = ("invcal", "meanmap", "random")
_ANNEALING = np.append(1e-4 * 1.5 ** np.arange(23), 1)


def _order(ids: NDArray[np.intp], gains: Vector) -> NDArray[np.int64]:
    """Sort by bag, then by falling gain, then by position.

    All three are packed into one integer, which sorts ten times faster than three keys. The gain
    gets the bits that are left: 33 of them for 50,000 rows in 5,000 bags.
    """
    place_bits = len(ids).bit_length()
    gain_bits = min(62 - place_bits - int(ids.max(initial=0)).bit_length(), 40)
    levels = (1 - gains / (np.abs(gains).max(initial=0) or 1)) * ((2**gain_bits - 1) / 2)
    keys = (ids << gain_bits | levels.astype(np.int64)) << place_bits | np.arange(len(ids))
    return np.sort(keys) & (2**place_bits - 1)


def best_labels(gains: Vector, known: Proportions, prices: Vector) -> NDArray[np.bool_]:
    """The labels that maximise Σ gain·label − Σ price·|count − proportion·size| over the bags.

    A bag takes its rows in order of gain, for as long as the gain covers the change in penalty.
    That change lies within ±price, so only rows with a gain in that range need sorting.
    """
    price = prices[known.ids]
    labels = gains > price
    unsure = np.flatnonzero(np.abs(gains) <= price)
    missing = known.proportions * known.sizes - np.bincount(known.ids, labels)
    unsure = unsure[_order(known.ids[unsure], gains[unsure])]
    ids = known.ids[unsure]
    counts = np.bincount(ids, minlength=len(prices))
    surplus = np.arange(len(ids)) - (np.cumsum(counts) - counts + missing)[ids]
    labels[unsure] = gains[unsure] > prices[ids] * np.clip(2 * surplus + 1, -1, 1)
    return labels


def _random_start(design: Any, known: Proportions, rng: np.random.RandomState) -> Vector:
    """Scores of ±1 that meet each bag's proportion, ranked along a random direction."""
    ranking = design @ np.append(rng.normal(size=design.shape[1] - 1), 0)
    prices = np.full(len(known.sizes), 1e6 * np.abs(ranking).max() + 1)
    return 2.0 * best_labels(ranking, known, prices) - 1


@dataclass(frozen=True)
class _Run:
    objective: float
    weights: Vector
    labels: NDArray[np.bool_]
    rounds: int
    converged: bool


class ProportionSVM(LinearLearner):
    """alter-∝SVM: a linear SVM that guesses the labels and fits them, in turn.

    It descends on ½‖w‖² + C·Σ hinge + Cp·Σ ``|guessed proportion − true proportion|``, over the
    weights, a free bias and the guessed labels. The result is a local minimum, and depends on the
    start. The hinge's corner is rounded, so that Newton's method applies. If every bag is pure,
    the labels are known and are not guessed.

    Parameters
    ----------
    C, Cp : float
        The weights of the hinge loss, summed over rows, and of the proportion error, over bags.
    anneal : bool
        Whether to raise C from C / 10,000 by a factor of 1.5 a stage, carrying the labels over.
    size_weighted : bool
        Whether each bag's proportion error is multiplied by its size. Without this, large bags
        count for so little that calling every row negative is often the minimum.
    init : "invcal", "meanmap", "random" or a fitted classifier
        Whose scores give the first labels. Of a fitted classifier only ``decision_function`` is
        called. Wrap it in scikit-learn's ``FrozenEstimator`` if it must survive ``clone``.
    n_init : int
        The number of starts. Those after the first rank each bag along a random direction. The
        lowest objective wins.
    rounding : float
        The hinge is a parabola within this distance of its corner, at most 1.
    max_iter : int
        The most rounds at one value of C. A round is a label step and a weight step.
    tol : float
        A stage ends when a label step lowers the objective by less than this share. It also sets
        how exactly a weight step is solved. At 0 the result is a fixed point of both steps.
    random_state : int, RandomState or None
        Seeds the random starts. Nothing else is random.

    Attributes
    ----------
    labels_ : array of 0/1
        The labels guessed for the training rows.
    objective_ : float
        The objective reached, with the rounded hinge.
    n_iter_ : int
        The rounds that the winning start took, over all stages.

    Examples
    --------
    >>> X, y = [[-2], [-1], [1], [-1], [1], [2]], [1 / 3] * 3 + [2 / 3] * 3
    >>> ProportionSVM().fit(X, y, bags=list("aaabbb")).labels_.tolist()
    [0, 0, 1, 0, 1, 1]
    """

    def __init__(
        self,
        C: float = 1.0,
        Cp: float = 1.0,
        *,
        anneal: bool = True,
        size_weighted: bool = True,
        init: Any = "invcal",
        n_init: int = 1,
        rounding: float = 0.5,
        max_iter: int = 100,
        tol: float = 1e-3,
        random_state: Any = None,
    ) -> None:
        self.C, self.Cp, self.anneal, self.size_weighted = C, Cp, anneal, size_weighted
        self.init, self.n_init, self.rounding = init, n_init, rounding
        self.max_iter, self.tol, self.random_state = max_iter, tol, random_state

    def _check_parameters(self) -> None:
        for name in ("C", "Cp", "tol"):
            _checks.positive(name, getattr(self, name), or_zero=name == "tol")
        for name in ("n_init", "max_iter"):
            _checks.whole(name, getattr(self, name))
        for name in ("anneal", "size_weighted"):
            if not isinstance(getattr(self, name), bool | np.bool_):
                _checks.refuse(name, getattr(self, name), "True or False")
        _checks.probability("rounding", self.rounding, "(0, 1]")
        if not (hasattr(self.init, "decision_function") or str(self.init) in _STARTS):
            _checks.refuse("init", self.init, f"one of {list(_STARTS)} or a fitted classifier")

    def _solve(self, design: Any, known: Proportions, X: Any) -> tuple[Vector, bool]:
        if known.pure:
            runs = [self._descend(Newton(design), known, 2 * known.proportions[known.ids] - 1)]
        else:
            starts = self._starts(design, known, X)
            runs = [self._descend(Newton(design), known, start) for start in starts]
        best = min(runs, key=lambda run: run.objective)
        self.labels_ = best.labels.astype(np.int64)
        self.objective_, self.n_iter_ = best.objective, best.rounds
        return best.weights, best.converged

    def _starts(self, design: Any, known: Proportions, X: Any) -> Iterator[Vector]:
        """The first scores of each start."""
        rng = check_random_state(self.random_state)
        if self.init == "random":
            scores = _random_start(design, known, rng)
        elif isinstance(self.init, str):
            learner = InvCal() if self.init == "invcal" else MeanMap()
            scores = design @ learner._solve(design, known, X)[0]
        else:
            scores = np.asarray(self.init.decision_function(X), dtype=float)
            if scores.shape != known.ids.shape or not np.isfinite(scores).all():
                _checks.refuse("init", self.init, "a classifier with one finite score for a row")
        # Equal scores would leave the choice of labels to the order of the rows.
        yield (
            scores if np.ptp(scores) > 1e-9 else _random_start(design, known, check_random_state(0))
        )
        for _ in range(int(self.n_init) - 1):
            yield _random_start(design, known, rng)

    def _descend(self, solver: Newton, known: Proportions, scores: Vector) -> _Run:
        rounding, tol, rounds = float(self.rounding), max(float(self.tol), 1e-12), 0
        prices = float(self.Cp) / np.where(self.size_weighted, 1, known.sizes)
        stages = float(self.C) * (_ANNEALING if self.anneal and not known.pure else np.ones(1))

        def label_step(scores: Vector, C: float) -> tuple[NDArray[np.bool_], Vector, Vector]:
            """The best labels, each row's cost as a negative, and its gain as a positive."""
            costs = C * rounded_hinge(1 + scores, rounding)
            gains = costs - C * rounded_hinge(1 - scores, rounding)
            labels = (
                known.proportions[known.ids] == 1
                if known.pure
                else best_labels(gains, known, prices)
            )
            return labels, costs, gains

        def mismatch(labels: NDArray[np.bool_]) -> float:
            counts = np.bincount(known.ids, labels)
            return float(prices @ np.abs(counts - known.proportions * known.sizes))

        better = label_step(scores, stages[0])[0]
        for C in stages:
            for _ in range(int(self.max_iter)):
                labels, rounds = better, rounds + 1
                hinge = hinge_derivatives(2.0 * labels - 1, 1, rounding)
                solved = solver.minimise(hinge, C, 100 * tol)
                better, costs, gains = label_step(solver.scores, C)
                common = solver.penalised @ solver.weights**2 / 2 + costs.sum()
                now, then = (common - gains @ z + mismatch(z) for z in (labels, better))
                if (settled := now - then <= tol * now) or not solved:
                    break
        return _Run(float(now), solver.weights, labels, rounds, bool(settled and solved))
