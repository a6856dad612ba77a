"""Sections 6.3 and 11.3: the κ-model, and our bound for it with explicit constants."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import accumulate, product
from typing import Any

import numpy as np
import sympy as sp

from llpbook import bags, theory
from llpbook._intervals import enclose, is_below
from llpbook.claims._claim import claim
from llpbook.claims._exact import walk
from llpbook.claims._findings import Finding, Findings, cited, exact, symbolic, witness

_claim = partial(claim, section="6.3", page="06-3-kappa-model")
_MILLION, _DELTA = 10**6, Fraction(1, 20)
_eps, _delta, _size, _p = sp.symbols("epsilon delta r p", positive=True)
_QN = _eps**2 * _size**2 / (_p * (1 - _p))  # Theorem 3's qn, at equal p


def _at_least(n: int, p: Fraction, errors: int, epsilon: Fraction) -> Any:
    """A rigorous lower bound on the match probability of evenly split errors."""

    def drawn(count: int) -> list[Any]:
        likely = range(min(count, int(count * p + 8 * math.sqrt(count * p) + 10)) + 1)
        yes, no = enclose(p), enclose(1 - p)
        return [math.comb(count, j) * yes**j * no ** (count - j) for j in likely]

    tails = [*accumulate(drawn(n - errors)[::-1], initial=0)][::-1]
    ups, downs = enumerate(drawn(errors // 2)), enumerate(drawn(errors - errors // 2))
    total: Any = sum(
        up * down * tails[np.clip(math.ceil(abs(a - b) / epsilon) - a - b, 0, len(tails) - 1)]
        for (a, up), (b, down) in product(ups, downs)
    )
    return total.a


def _worst(size: int, epsilon: Fraction, extra: int) -> tuple[int, bool]:
    """The worst case in a million instances at δ = 0.05, and whether it is sure to pass."""
    p = Fraction(size, _MILLION)
    errors = theory.kappa_worst_case(_MILLION, p, epsilon, _DELTA) + extra
    return errors, bool(_at_least(_MILLION, p, errors, epsilon) > enclose(1 - _DELTA).b)


def _unseen_errors(allowed: Any, name: str, errors: Any) -> Finding:
    """A constant hidden in O(·) can be beaten only by a family whose ratio is unbounded."""
    ratio = sp.cancel((errors / allowed).subs(_p, 1 / (1 + sp.Dummy(positive=True))))  # any p < 1
    return witness(
        "Fix any δ and r̂, take p = r̂/n, and let h be wrong on δ/p instances, rounded down. "
        "A bag holds none of them with probability at least 1 − δ, whatever ε is. The ratio of the "
        f"errors to {name} tends to infinity as ε → 0, so no constant will do.",
        meets={"bags match with probability 1 − δ": sp.cancel(errors * _p - _delta) == 0},
        breaks=sp.limit(ratio, _eps, 0) == sp.oo,
        evidence="symbolic",
    )


def _cancelling_errors(text: str, drawn: bags.Bags, labels: Any) -> Finding:
    """Equally likely bags on which an always wrong classifier makes no proportion error."""
    appearances = np.bincount(drawn.rows, minlength=len(labels))
    ratio = (_size / _p / _QN).subs(_eps, 1 / _size)
    return witness(
        f"{text} The always wrong classifier matches every bag. Even at ε = 1/r̂ its n errors are "
        "(1 − p)·r̂ times qn, which is unbounded. All the bags were listed for n = 16 and r̂ = 4.",
        meets={
            "every instance has chance r̂/n": (appearances * len(labels) == 4 * len(drawn)).all(),
            "every bag matches": all(drawn.matches(1 - labels, labels, 0)),
        },
        breaks=sp.cancel(ratio - (1 - _p) * _size) == 0,
    )


@_claim(
    "kappa-explicit",
    "The κ-model bound with explicit constants",
    section="ours",
    page="sharper-results",
    statement="In the κ-model, a classifier that matches with probability at least 1 − δ makes at "
    "most (π/8)·(2⌊εt⌋ + 1)² / (v·[1 − δ − P(N > t)]²) errors, for every t that makes the bracket "
    "positive. N is the size of a bag, and v is the least of the pᵢ(1 − pᵢ).",
)
def _kappa_explicit(
    constant: Any = sp.pi / 8, bound: Callable[..., float] = theory.kappa_error_bound
) -> Findings:
    theta, variance = sp.Symbol("theta", real=True), sp.Symbol("V", positive=True)
    square = (1 - _p + _p * sp.cos(theta)) ** 2 + (_p * sp.sin(theta)) ** 2
    area = sp.integrate(sp.exp(-2 * variance * theta**2 / sp.pi**2), (theta, -sp.oo, sp.oo))
    yield cited("Fourier inversion, 1 − x ≤ exp(−x), and 1 − cos θ ≥ 2θ²/π² for |θ| ≤ π.")
    yield symbolic(
        "Each error's characteristic function has squared modulus 1 − 2p(1 − p)(1 − cos θ), and "
        "the Gaussian integral that follows shows that the signed error count S takes no value "
        "with probability above √(π/(8V)), where V = Var S.",
        sp.simplify(square - 1 + 2 * _p * (1 - _p) * (1 - sp.cos(theta))) == 0
        and sp.simplify((area / (2 * sp.pi)) ** 2 - constant / variance) == 0,
    )
    tenths = np.array([3, 4, 4, 5, 5, 6, 7])
    members = np.array(list(product((0, 1), repeat=7)))
    signs = np.array(list(product((0, 1, -1), repeat=7)))
    weights = np.where(members, tenths, 10 - tenths).prod(axis=1)
    gaps, errors = np.abs(signs @ members.T), np.abs(signs).sum(axis=1)

    def obeyed(epsilon: Fraction) -> bool:
        chances = (gaps <= [int(epsilon * size) for size in members.sum(axis=1).tolist()]) @ weights
        best = {e: Fraction(int(chances[errors == e].max()), 10**7) for e in range(1, 8)}
        return all(e <= bound(7, tenths / 10, epsilon, 1 - chance) for e, chance in best.items())

    yield exact(
        "With p = (0.3, 0.4, 0.4, 0.5, 0.5, 0.6, 0.7) and ε = 0, 1/4 and 1/2, every pattern of "
        "errors obeys kappa_error_bound at its own δ, found by listing all 128 bags.",
        all(obeyed(Fraction(j, 4)) for j in range(3)),
    )


@_claim(
    "theorem-4",
    "Theorem 4: many errors spoil many bags",
    section="11.3",
    statement="In the κ-model, let h make at least Δ·ε²r̂²/v errors. If Δ, n and the variance of "
    "the signed error count are large enough, and a tail condition holds, then a bag misses by "
    "more than ε with probability above a constant that depends on Δ alone.",
    rests_on=("kappa-explicit",),
)
def _theorem_4(big_delta: int = 400, variance: int = 100) -> Findings:
    yield cited("Markov's inequality: a bag is larger than 4r̂ with probability at most 1/4.")
    reach = 8 / sp.sqrt(big_delta) + 1 / sp.sqrt(variance)
    match = sp.Rational(1, 4) + sp.sqrt(sp.pi / 8) * reach
    yield exact(
        "The explicit bound's argument at t = 4r̂ gives P(match) ≤ 1/4 + √(π/8)·(8/√Δ + 1/√V). For "
        f"Δ ≥ {big_delta} and V ≥ {variance} this is at most {float(match):.3f}, so a bag misses "
        "with probability above 2/5. No condition on n or on the tail is needed.",
        is_below(match, sp.Rational(3, 5)),
    )
    t = sp.Symbol("t", positive=True)
    yield symbolic(
        "The printed proof is not valid. Its condition has exp((t + ½)·t) where its tail bound has "
        "exp((t + ½)·ln t), and the ratio of the two is unbounded.",
        sp.limit((t + sp.S.Half) * (t - sp.log(t)), t, sp.oo) == sp.oo,
        "remark",
    )


@_claim(
    "theorem-3",
    "Theorem 3: matching bags limits the errors",
    statement="In the κ-model, let every pᵢ be O(1/n) and at least R/n, and let h match with "
    "probability at least 1 − δ. For small enough δ and large enough R, h makes O(qn) errors, "
    "where q = ε²r̂²/(nv). We read δ and R as chosen before ε.",
    rests_on=("kappa-explicit",),
    repair="εr̂ must be bounded below. If εr̂ ≥ 1 and δ ≤ 1/4, then h makes at most 128·qn errors.",
)
def _theorem_3(errors: Any = _delta / _p, extra: int = 0, constant: int = 128) -> Findings:
    yield _unseen_errors(_QN, "qn", errors)
    epsilon = Fraction(1, _MILLION)
    most, passes = _worst(100, epsilon, extra)
    qn = _QN.subs({_eps: epsilon, _size: 100, _p: Fraction(100, _MILLION)})
    yield witness(
        f"For example, at n = 10⁶, p = 10⁻⁴, δ = 0.05 and ε = 10⁻⁶, {most} evenly split errors "
        f"pass while qn = {float(qn):.4f}.",
        meets={"bags match with probability 0.95": passes},
        breaks=bool(most > _MILLION * qn),
    )
    s = sp.Symbol("s", nonnegative=True)
    gap = sp.Poly(constant * (1 + s) ** 2 - sp.pi / 2 * (8 * (1 + s) + 1) ** 2, s)
    yield symbolic(
        "At t = 4r̂ the explicit bound is at most (π/2)(8εr̂ + 1)²/v. With εr̂ = 1 + s, "
        f"{constant}·qn exceeds that by a polynomial in s with positive coefficients, over v.",
        all(is_below(0, coefficient) for coefficient in gap.all_coeffs()),
        "condition",
    )


@_claim(
    "corollary-2",
    "Corollary 2: errors scale as ε²·r̂·n",
    statement="Let every instance have the same p = O(1/n), and let h match with probability at "
    "least 1 − δ. For small enough δ and large enough r̂ = np, h makes O(ε²r̂n) errors. We "
    "read δ and r̂ as chosen before ε.",
    rests_on=("theorem-3",),
    repair="εr̂ must be bounded below. If εr̂ ≥ 1, δ ≤ 1/4 and p ≤ 1/2, then h makes at most "
    "256·ε²r̂n errors.",
)
def _corollary_2(errors: Any = _delta / _p, extra: int = 0, constant: int = 256) -> Findings:
    scale, s = _eps**2 * _size**2 / _p, sp.Symbol("s", nonnegative=True)
    yield _unseen_errors(scale, "ε²r̂n", errors)
    yield symbolic(
        f"qn = ε²r̂n/(1 − p), so 128·qn is at most {constant}·ε²r̂n for every p ≤ 1/2.",
        sp.factor((constant - 128 * _QN / scale).subs(_p, 1 / (2 + s))).is_nonnegative is True,
        "condition",
    )
    cases = [(100, _DELTA), (200, _DELTA), (100, 2 * _DELTA)]
    found = [_worst(size, epsilon, extra) for size, epsilon in cases]
    counts = "{:,}, {:,} and {:,}".format(*(most for most, _ in found))
    yield exact(
        "The scaling is reached. At n = 10⁶ and δ = 0.05, with (r̂, ε) = (100, 0.05), (200, 0.05) "
        f"and (100, 0.1), classifiers with {counts} errors pass. "
        "Each count is more than a quarter of ε²r̂n.",
        all(
            passes and 4 * most > epsilon**2 * size * _MILLION
            for (size, epsilon), (most, passes) in zip(cases, found, strict=True)
        ),
        "remark",
    )


@_claim(
    "kappa-mixture",
    "The results carry over to mixtures of κ-models",
    statement="Theorem 3 and Corollary 2 also hold if each bag first picks one of several "
    "κ-models at random.",
    rests_on=("kappa-explicit", "theorem-3"),
    repair="Every component must meet the repaired hypotheses by itself; their average is not "
    "enough. The errors are then at most the largest of the components' bounds.",
)
def _kappa_mixture(positives: int = 2, pick: Callable[..., float] = max) -> Findings:
    yield _cancelling_errors(
        "Split the instances into districts of r̂, each half positive, and let each component take "
        "one whole district.",
        bags.whole_groups(np.arange(16) // 4),
        np.arange(16) % 4 < positives,
    )
    ps = [Fraction(1, 2), Fraction(1, 50)]

    def obeyed(pairs: int) -> bool:
        # A false positive and a false negative together make one step of the lazy walk.
        delta = 1 - sum(walk(2 * p * (1 - p), pairs, 0) for p in ps) / 2
        return 2 * pairs <= pick(theory.kappa_error_bound(80, p, 0, delta) for p in ps)

    yield exact(
        "Some component matches at least as often as the mixture does, and its bound applies. "
        "Checked for an equal mixture of p = 1/2 and p = 1/50 at ε = 0, with 2, 4, …, 80 evenly "
        "split errors among 80 instances.",
        all(obeyed(pairs) for pairs in range(1, 41)),
        "condition",
    )


@_claim(
    "kappa-dependence",
    "The results allow small dependent subsets",
    statement="The κ-model's results extend to dependence within small subsets of the instances. "
    "The paper names no further condition, and we read it with none.",
    rests_on=("kappa-explicit",),
    repair="Let the subsets be independent blocks of at most b instances, and let each instance's "
    "draw have variance at least v given all the others. Then b times the explicit bound holds.",
)
def _kappa_dependence(
    positives: tuple[int, int] = (1, 0), v: Fraction = Fraction(49, 2500)
) -> Findings:
    # Each of eight pairs joins with probability 1/4, so the 4⁸ outcomes are equally likely.
    joins = np.indices((4,) * 8).reshape(8, -1).T == 0
    members = np.repeat(joins, 2, axis=1)
    yield _cancelling_errors(
        "Pair each positive with a negative, and draw each pair as one, independently.",
        bags.Bags(members.nonzero()[1], members.sum(axis=1)),
        np.tile(positives, 8),
    )
    yield exact(
        "Take pairs of a false positive and a false negative, each drawn half the time, that part "
        f"company with probability 1/50, so that v = {v}. For 10, 20, …, 200 pairs, the errors "
        "obey the repaired bound at ε = 0.",
        all(
            is_below(2 * pairs * v * walk(Fraction(1, 50), pairs, 0) ** 2, 2 * sp.pi / 8)
            for pairs in range(10, 201, 10)
        ),
        "repair",
    )


CLAIMS = [_kappa_explicit, _theorem_4, _theorem_3, _corollary_2, _kappa_mixture, _kappa_dependence]
