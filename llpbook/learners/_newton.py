"""Newton's method for f = ½‖w‖² + C·Σᵢ lossᵢ(sᵢ), with convex losses and scores s = Xw + b.

    gradient = w + C·Xᵀ loss′(s)        Hessian = I + C·Xᵀ diag(loss″(s)) X

X has a last column of ones. Its weight is the bias b, which has no part in the terms w and I.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from llpbook._averaging import Matrix, Vector
from llpbook.learners._linalg import WIDE, distinct_rows, gram, solve, solve_wide

# Given every row's score, the slope loss′ and the curvature loss″ of each row's loss.
Derivatives: TypeAlias = Callable[[Vector], tuple[Vector, Vector]]

_STEPS = 300  # Newton steps, before giving up.
_TRIALS = 60  # Lengths tried for one step.
_WOLFE = 0.1  # A length will do if it leaves this share of the slope.
_GROWTH = 10  # The most that one trial multiplies the length by.
_CG_TOL = 0.01  # A rough direction is enough, since the next step corrects it.
_ROUND_OFF = 1e-15  # A fall in f of this times C is floating-point error.
_TINY = 1e-6  # This times C is added to ‖w‖², so that a search that ends at w = 0 can stop.


def huber_hinge(shortfall: Vector, rounding: float) -> Vector:
    """max(0, u), with (u + h)² / 4h for its corner |u| < h = rounding. At most h / 4 too high."""
    inside = np.clip(shortfall + rounding, 0, 2 * rounding)
    return inside**2 / (4 * rounding) + np.maximum(shortfall - rounding, 0)


def hinge_derivatives(
    signs: Vector, goals: Vector | float, rounding: float, held: NDArray[np.bool_] | None = None
) -> Derivatives:
    """Those of ``huber_hinge(goals - signs * scores)``. A ``held`` row's parabola has no end."""

    def derivatives(scores: Vector) -> tuple[Vector, Vector]:
        along = (goals + rounding - signs * scores) / (2 * rounding)  # 0 to 1 on the parabola.
        steepness = np.clip(along, 0, 1)
        if held is not None:
            steepness[held] = along[held]
        on_parabola = steepness == along
        return -signs * steepness, on_parabola / (2 * rounding)

    return derivatives


class Newton:
    """Minimises f for one X, each time from the weights at which it last stopped."""

    def __init__(self, X: Matrix) -> None:
        self.weights = np.zeros(X.shape[1])  # w, then b.
        self.scores = np.zeros(X.shape[0])
        self._rows, self._places = distinct_rows(X)  # A repeated row is multiplied only once.
        self._curvatures = np.zeros(self._rows.shape[0])
        self._gram = np.zeros(())

    @property
    def w(self) -> Vector:
        """The weights without the bias."""
        return self.weights[:-1]

    def minimise(self, loss: Derivatives, C: float, tol: float = 1e-9) -> bool:
        """Step until a step promises less than tol·‖w‖². False if that never happens."""
        slopes, curvatures = loss(self.scores)
        for _ in range(_STEPS):
            gradient = C * (self._rows.T @ np.bincount(self._places, slopes))
            gradient[:-1] += self.w
            step = -self._solve_hessian(gradient, curvatures, C)
            decrement = -float(gradient @ step)  # Twice the fall in f, were f quadratic.
            if decrement <= _ROUND_OFF * C:
                return True
            moves = (self._rows @ step)[self._places]
            length, slopes, curvatures = self._line_search(loss, C, step[:-1], moves, decrement)
            enough = tol * (self.w @ self.w + _TINY * C)
            self.weights = self.weights + length * step
            self.scores = self.scores + length * moves
            if max(length, 1) * decrement <= enough:
                return True
        return False

    def _line_search(
        self, loss: Derivatives, C: float, dw: Vector, moves: Vector, decrement: float
    ) -> tuple[float, Vector, Vector]:
        """A length t with |f′(t)| ≤ 0.1·|f′(0)| (Wolfe's strong condition), and loss′, loss″ there.

        The step adds t·dw to w and t·moves to the scores, and f′(0) = −decrement. Armijo's rule
        would only shorten the step, and a hinge may need it longer. So this is Newton's method
        again, on f′(t) = 0, kept between lengths that are known to be too short and too long.
        """
        length, short, long = 1.0, 0.0, np.inf
        for trial in range(1, _TRIALS + 1):
            slopes, curvatures = loss(self.scores + length * moves)
            slope = float(self.w @ dw + length * (dw @ dw) + C * (slopes @ moves))
            if abs(slope) <= _WOLFE * decrement or trial == _TRIALS:
                break
            short, long = (length, long) if slope < 0 else (short, length)
            curvature = float(dw @ dw + C * (curvatures @ moves**2)) + 1e-12 * decrement  # Never 0.
            longest = _GROWTH * length
            length -= slope / curvature
            if not short < length < min(long, longest):
                # Bisect on a log scale: a badly scaled column can put t at any order of magnitude.
                middle = (short * long) ** 0.5 if short else long * min(0.5, long**0.5)
                length = min(middle, longest)
        return length, slopes, curvatures

    def _solve_hessian(self, gradient: Vector, curvatures: Vector, C: float) -> Vector:
        """Hessian⁻¹ · gradient."""
        curvatures = np.asarray(np.bincount(self._places, curvatures), float)  # Of distinct rows.
        identity = np.ones(len(gradient))
        # The bias gets a trace of curvature, or a stand-in if no row's loss has any.
        identity[-1] = C * (1e-9 if curvatures.any() else 1)
        if len(gradient) > WIDE:
            some = np.flatnonzero(curvatures)
            return solve_wide(self._rows[some], C * curvatures[some], identity, gradient, _CG_TOL)
        try:
            return solve(np.diag(identity) + C * self._updated_gram(curvatures), gradient)
        except np.linalg.LinAlgError:  # Floating-point errors have built up in the updates.
            self._gram = gram(self._rows, curvatures)
            return solve(np.diag(identity) + C * self._gram, gradient)

    def _updated_gram(self, curvatures: Vector) -> Vector:
        """``gram(rows, curvatures)``. With a hinge few curvatures change, so amend the last one."""
        change = curvatures - self._curvatures
        if np.count_nonzero(change) < np.count_nonzero(curvatures):
            self._gram = self._gram + gram(self._rows, change)
        else:
            self._gram = gram(self._rows, curvatures)
        self._curvatures = curvatures
        return self._gram
