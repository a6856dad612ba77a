"""What the four learners share: checked input, a linear score, and frank warnings."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from llpbook import _checks
from llpbook.learners._proportions import Proportions, Vector, bag_error

Rows = Any


class ProportionWarning(UserWarning):
    """The bags cannot identify the labels, or the fitted model gives every row the same one."""


def _design(X: Any, known: Proportions) -> tuple[Any, Vector]:
    """X with a last column of ones, and the centre that was taken from its rows.

    Centring changes only the free bias, and saves digits when a column lies far from zero.
    Mostly-zero input is faster kept sparse, so there only columns without a zero are centred.
    """
    n, d = X.shape
    if not sparse.issparse(X) and np.count_nonzero(X) > n * d / 4:
        centre = X[0] + known.shares @ (X - X[0])
        varies = np.ptp(X, axis=0) > 1e-14 * np.abs(centre)  # By more than rounding error.
        return np.column_stack([(X - centre) * varies, np.ones(n)]), centre
    X = sparse.hstack([sparse.csr_array(X), sparse.csr_array(np.ones((n, 1)))], format="csr")
    X.sum_duplicates()
    full = np.bincount(X.indices, minlength=d + 1)[:d] == n
    centre = np.zeros(d)
    if full.any():
        centre[full] = X[:, np.flatnonzero(full)].toarray().min(axis=0)
        X.data -= np.append(centre, 0)[X.indices]
    return X, centre


class LinearLearner(ClassifierMixin, BaseEstimator):
    """A linear classifier that is fitted to the proportions of bags."""

    __metadata_request__fit = {"bags": True}
    __metadata_request__score = {"bags": True}
    _cut = 0.0  # The linear score above which the label is 1.

    def fit(self, X: Any, y: ArrayLike, bags: Any = None) -> Self:
        """Learn from the proportions.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame of shape (n_rows, n_columns)
            The instances.
        y : array of shape (n_rows,)
            The proportion of positives in each row's bag.
        bags : sequence of hashables, optional
            The bag of each row, in any order. Without it each row is its own bag, and y is 0/1.
        """
        return self._fit(X, y, bags, None)

    def _fit(self, X: Any, y: ArrayLike, bags: Any, sample_weight: ArrayLike | None) -> Self:
        self._check_parameters()
        if y is None:
            raise ValueError("fit requires y to be passed, but the target y is None")
        given, X = X, validate_data(self, X, accept_sparse="csr", dtype=np.float64)
        known = Proportions.read(column_or_1d(y, warn=True), bags, sample_weight)
        _checks.same_length(X=range(X.shape[0]), y=known.ids)
        if not (counted := known.sample_weight > 0).all():
            X, known = X[counted], known.select(counted)
        if known.proportions.max() == 0 or known.proportions.min() == 1:
            _checks.refuse("y", f"one class, all {known.prior:.0f}", "a sign of both classes")
        if known.pure:  # Every label is known, so every row can be a bag.
            known = Proportions.read(known.proportions[known.ids], None, known.sample_weight)
        design, centre = _design(X, known)
        if (largest := max(design.max(), -design.min())) > 1e30:
            _checks.refuse("the entries of X", largest, "at most 1e30 in size")
        weights, converged = self._solve(design, known, given)
        self.classes_ = np.array([0, 1])
        self.coef_, self.intercept_ = weights[None, :-1], weights[-1:] - weights[:-1] @ centre
        if not converged:
            advice = "Scale the columns, lower C or, if it has one, raise max_iter"
            message = f"{type(self).__name__} did not converge. {advice}."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        if doubt := self._doubt(known, X @ self.coef_[0] + self.intercept_ > self._cut):
            warnings.warn(doubt, ProportionWarning, stacklevel=3)
        return self

    def _check_parameters(self) -> None:
        raise NotImplementedError

    def _solve(self, design: Any, known: Proportions, X: Any) -> tuple[Vector, bool]:
        """A weight for each column of the design, and whether they converged. X is as given."""
        raise NotImplementedError

    def _doubt(self, known: Proportions, labels: NDArray[np.bool_]) -> str:
        doubts = []
        if np.ptp(known.proportions) < 1e-9:
            cause = (
                "There is only one bag" if len(known.sizes) == 1 else "All proportions are equal"
            )
            doubts.append(f"{cause}, so the labels may not be identifiable.")
        if labels.all() or not labels.any():
            doubts.append(
                f"{type(self).__name__} gives every training row the label {labels[0]:d}, "
                f"though {known.prior:.1%} of them are positive. The columns may say little, "
                "or the penalty may be too strong for their scale."
            )
        return " ".join(doubts)

    def decision_function(self, X: Any) -> Vector:
        """Each row's linear score, less any threshold. The label is 1 where this is above zero."""
        check_is_fitted(self, "coef_")
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return X @ self.coef_[0] + (self.intercept_[0] - self._cut)

    def predict(self, X: Any) -> NDArray[np.int64]:
        """The label of each row, 0 or 1."""
        return (self.decision_function(X) > 0).astype(np.int64)

    def score(self, X: Any, y: ArrayLike, bags: Any = None) -> float:
        """One minus the :func:`bag_error` of the labels. Without bags this is the accuracy."""
        return 1 - bag_error(y, self.predict(X), bags)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.classifier_tags.multi_class = True, False
        return tags


class LogisticLearner(LinearLearner):
    """A linear learner whose score is the log-odds of a positive label."""

    def predict_proba(self, X: Any) -> Vector:
        """The probabilities of label 0 and of label 1, in two columns."""
        return expit(np.outer(self.decision_function(X) + self._cut, [-1, 1]))
