"""Section 6.3: the κ-model, in which each of n instances joins a bag by its own coin toss."""

import bisect
import math
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import optimize, special

from llpbook import _checks
from llpbook._checks import Number
from llpbook.theory._binomial import binomial, likely_counts

_MOST = 10**10


def _chances(n: int, p: ArrayLike | Number) -> NDArray[np.float64]:
    chances = _checks.probabilities("p", p)
    if chances.shape not in ((), (n,)):
        _checks.refuse("p", f"shape {chances.shape}", f"one number, or a vector of n = {n}")
    return chances


def _poisson_binomial(p: NDArray[np.float64], top: int) -> NDArray[np.float64]:
    """The coefficients of the product of all the 1 − p + pz, multiplied in pairs, up to z^top."""
    factors = np.column_stack([1 - p, p])
    while len(factors) > 1:
        if len(factors) % 2:
            factors = np.vstack([factors, np.eye(1, factors.shape[1])])
        length = 2 * factors.shape[1] - 1
        spectra = np.fft.rfft(factors, length)
        factors = np.fft.irfft(spectra[::2] * spectra[1::2], length)[:, : top + 1]
    return factors[0].clip(0)


def _drawn(p: NDArray[np.float64], start: int, stop: int) -> tuple[NDArray, NDArray]:
    """How many of the instances from start to stop a bag may draw, and the chance of each count."""
    n = stop - start
    if p.ndim and n:
        own = p[start:stop]
        counts = likely_counts(own.sum(), float(own @ (1 - own)), n)
        return counts, _poisson_binomial(own, counts[-1])[counts]
    each = p.item(0)
    counts = likely_counts(n * each, n * each * (1 - each), n)
    chances = binomial(counts, n, each)
    return counts[chances > 1e-22], chances[chances > 1e-22]


def kappa_match_probability(
    n: int, p: ArrayLike | Number, false_positives: int, false_negatives: int, epsilon: Number
) -> float:
    """The chance that a κ-model bag's predicted proportion is within ε of its true one.

    It is a sum over the numbers of false positives, false negatives and other instances drawn,
    exact but for rounding. An empty bag counts as a match.

    Parameters
    ----------
    n : int
        The number of instances, up to 10¹⁰.
    p : number or vector of n numbers in [0, 1]
        The chance that each joins the bag. A vector lists the false positives first, then the
        false negatives, then the rest.
    false_positives, false_negatives : int
        How many of the n the classifier gets wrong each way. The variance of the number drawn,
        which sets the cost, may be up to a million.
    epsilon : number in [0, 1]
        The tolerance.

    Examples
    --------
    >>> round(kappa_match_probability(10**6, 1e-4, 30_000, 30_000, epsilon=0.05), 4)
    0.957
    """
    n = _checks.whole("n", n, high=_MOST)
    up = _checks.whole("false_positives", false_positives, 0)
    down = _checks.whole("false_negatives", false_negatives, 0)
    errors = _checks.whole("false_positives + false_negatives", up + down, 0, n)
    p = _chances(n, p)
    variance = p[:errors] @ (1 - p[:errors]) if p.ndim else errors * p * (1 - p)
    _checks.whole("the variance of the number of errors drawn", int(variance), 0, 10**6)
    tolerance = _checks.probability("epsilon", epsilon) or Fraction(1, n + 1)  # acts as 0 does
    (a, chance_a), (b, chance_b) = _drawn(p, 0, up), _drawn(p, up, errors)
    others, chance_others = _drawn(p, errors, n)
    at_least = np.append(chance_others[::-1].cumsum()[::-1], 0)

    # A gap a − b is forgiven in a bag of size |a − b|/ε or more, which the others must fill up.
    gaps = range(a[0] - b[-1], a[-1] - b[0] + 1)
    top, bottom = tolerance.as_integer_ratio()
    size = np.array([min(-(-abs(gap) * bottom // top), n + 1) for gap in gaps])
    total = 0.0
    for rows in np.array_split(np.arange(len(a)), 1 + len(a) * len(b) // 10**6):
        needed = size[a[rows, None] - b - gaps.start] - a[rows, None] - b
        total += chance_a[rows] @ at_least.take(needed - others[0], mode="clip") @ chance_b
    return min(float(total), 1.0)


def kappa_worst_case(n: int, p: Number, epsilon: Number, delta: Number) -> int:
    """The most errors with which a classifier still matches with probability at least 1 − δ.

    Every instance has the same chance p, and δ is at least 10⁻⁹. An even split between false
    positives and false negatives provably hides errors best, so only that is tried. One more error
    can *raise* the match probability, so even and odd totals are searched apart: the largest is
    tried first, and if it fails we bisect. The answer always passes. That no larger total passes
    agrees with exhaustive search wherever we have compared them, but is not proved in general.

    >>> kappa_worst_case(10**6, 1e-4, epsilon=0.05, delta=0.05)
    64250
    """
    n, p = _checks.whole("n", n, high=_MOST), _checks.probability("p", p)
    allowed = _checks.probability("delta", delta, "[1e-9, 1)")

    def fails(errors: int) -> bool:
        chance = kappa_match_probability(n, p, errors // 2, errors - errors // 2, epsilon)
        return chance < 1 - float(allowed) - 1e-14  # a tie passes, whichever way it is rounded

    def last(totals: range) -> int:
        if not fails(totals[-1]):
            return totals[-1]
        return totals.start + 2 * (bisect.bisect(totals, False, key=fails) - 1)

    return max(last(range(0, n + 1, 2)), last(range(1, n + 1, 2)))


def kappa_error_bound(
    n: int, p: ArrayLike | Number, epsilon: Number, delta: Number, method: str = "gaussian"
) -> float:
    """A bound on the errors of any classifier that matches with probability at least 1 − δ.

    It is (π/8)·(2⌊εt⌋ + 1)² / (v·[1 − δ − P(N > t)]²) at the best t, where N is the size of a bag
    and v is the least of the pᵢ(1 − pᵢ). A bound of n or more says nothing, and it is infinite
    when some pᵢ is 0 or 1.

    Parameters
    ----------
    n : int
        The number of instances, up to 10¹⁰.
    p : number or vector of n numbers in [0, 1]
        The chance that each joins a bag.
    epsilon : number in [0, 1]
        The tolerance.
    delta : number in (0, 1)
        The share of bags that may miss it.
    method : {"gaussian", "bessel"}
        ``"gaussian"`` is the formula above, from P(S = j) ≤ √(π/(8V)). ``"bessel"`` solves the
        sharper P(S = j) ≤ exp(−V)·I₀(V) for V instead.

    Examples
    --------
    >>> round(kappa_error_bound(10**6, 1e-4, epsilon=0.05, delta=0.05))
    559291
    >>> round(kappa_error_bound(10**6, 1e-4, epsilon=0.05, delta=0.05, method="bessel"))
    229215
    """
    if method not in ("gaussian", "bessel"):
        _checks.refuse("method", method, "'gaussian' or 'bessel'")
    n = _checks.whole("n", n, high=_MOST)
    chances = _chances(n, p)
    top, bottom = _checks.probability("epsilon", epsilon).as_integer_ratio()
    allowed = float(_checks.probability("delta", delta, "(0, 1)"))
    v = float((chances * (1 - chances)).min())
    if v == 0:
        return math.inf
    t, chance_t = _drawn(chances, 0, n)
    gaps = np.array([2 * (size * top // bottom) + 1 for size in t.tolist()])
    bracket = chance_t.cumsum() - allowed
    peak = min(float((bracket.clip(1e-100) / gaps).max()), 1.0)
    variance = math.pi / 8 / peak**2
    if method == "bessel":
        variance = optimize.brentq(lambda V: special.i0e(V) - peak, 0, variance)
    return variance / v
