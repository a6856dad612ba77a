"""Section 5 and its proof in 11.1, and our two sharper bounds."""

import itertools
import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
import sympy as sp
from sympy import log, sqrt

from llpbook import theory
from llpbook._intervals import is_below
from llpbook.claims._claim import claim
from llpbook.claims._exact import binomial_mean
from llpbook.claims._findings import Findings, cited, exact, symbolic, witness
from llpbook.claims._theorem1 import DOMAIN, d, delta, epsilon, log_excess, m, prove_theorem1, r
from llpbook.proof import Lemma, identity, inequality

_Patterns: TypeAlias = set[tuple[int, ...]]
_SIZE = 64 / epsilon**2 * (2 * d * log(12 * r / epsilon) + log(4 / delta))
_SETTINGS = [
    dict(zip((d, r, epsilon, delta), map(sp.Rational, row), strict=True))
    for row in itertools.product((1, 10, 124), (1, 100), ("1/100", "1/10"), ("1/20", "1e-9"))
]
_CASES = "for d = 1, 10 and 124, r = 1 and 100, ε = 0.01 and 0.1, and δ = 0.05 and 10⁻⁹"


def _is_least(size: Callable, method: str, excess: sp.Expr) -> bool:
    """Whether the excess, a function of m, first falls below zero at the m that size returns."""
    found = [(excess.xreplace(at), size(*map(Fraction, at.values()), method)) for at in _SETTINGS]
    return all(is_below(x.subs(m, n), 0) and is_below(0, x.subs(m, n - 1)) for x, n in found)


def _thresholds(n: int) -> _Patterns:
    """Every way that a threshold can label n points on a line."""
    return {tuple(int(i >= start) for i in range(n)) for start in range(n + 1)}


def _intervals(n: int) -> _Patterns:
    ends = itertools.combinations_with_replacement(range(n + 1), 2)
    return {tuple(int(start <= i < stop) for i in range(n)) for start, stop in ends}


def _groupings(size: int, n_bags: int) -> set[frozenset[tuple[int, ...]]]:
    """Every way to deal size × n_bags points on a line into bags."""
    orders = itertools.permutations(range(size * n_bags))
    starts = range(0, size * n_bags, size)
    return {frozenset(tuple(sorted(order[i : i + size])) for i in starts) for order in orders}


def _counts(patterns: _Patterns, bags: Any) -> _Patterns:
    return {tuple(sum(pattern[i] for i in bag) for bag in bags) for pattern in patterns}


@claim(
    "theorem-1",
    "Theorem 1: bag proportions generalise",
    section="5",
    page="11-proof",
    statement="Take m ≥ (64/ε²)(2d·ln(12r/ε) + ln(4/δ)) independent bags of size r, a class of VC "
    "dimension d and a 1-Lipschitz loss with values in [0, 1]. With probability at least 1 − δ, no "
    "classifier in the class has a risk on new bags more than ε above its training risk.",
    rests_on=("uniform-convergence", "covering-bags", "sauer"),
)
def _theorem_1(
    constants: tuple = (64, 2, 12, 4), size: Callable = theory.sample_complexity
) -> Findings:
    chain = prove_theorem1(*constants)
    yield cited("Three lemmas bound the chance of failure by 4(2erm/d)^d·exp(−mε²/32), if m ≥ d.")
    yield symbolic(
        f"A chain of {len(chain.steps)} steps shows that the stated m makes this at most δ, and "
        f"that m ≥ d, for all d, r ≥ 1 and all ε and δ in (0, 1). {chain.fault or ''}".strip(),
        chain.proved,
    )
    yield exact(
        f"theory.sample_complexity returns the least m that meets the chain's hypothesis {_CASES}.",
        _is_least(size, "paper", -chain.given[0]),
    )


@claim(
    "corollary-1",
    "Corollary 1: bags of one are supervised learning",
    section="5",
    page="05-generalisation",
    statement="For bags of size 1, the conclusion of Theorem 1 holds once "
    "m ≥ (64/ε²)(2d·ln(12/ε) + ln(4/δ)).",
    rests_on=("theorem-1",),
)
def _corollary_1(bag_size: int = 1) -> Findings:
    printed = 64 / epsilon**2 * (2 * d * log(12 / epsilon) + log(4 / delta))
    yield symbolic(
        f"This is the formula of Theorem 1 at r = {bag_size}, for all d, ε and δ.",
        identity(_SIZE.subs(r, bag_size), printed, DOMAIN).proved,
    )


@claim(
    "logarithmic-growth",
    "The bags needed grow at most like ln r",
    section="5",
    page="05-generalisation",
    statement="The number of bags that is enough grows at most logarithmically with the bag size.",
    rests_on=("theorem-1",),
)
def _logarithmic_growth(rate: int = 128) -> Findings:
    extra = _SIZE - _SIZE.subs(r, 1)
    yield symbolic(
        f"Theorem 1 asks for exactly {rate}d·ln(r)/ε² more bags of size r than of size 1.",
        identity(extra, rate * d * log(r) / epsilon**2, DOMAIN).proved,
    )


@claim(
    "uniform-convergence",
    "Appendix Lemma 2: uniform convergence",
    section="11.1",
    page="11-proof",
    statement="Take a class G of real functions and a 1-Lipschitz loss with values in [0, 1]. On m "
    "independent examples, the chance that some function's two risks differ by ε or more is at "
    "most 4·N₁(ε/8, G, 2m)·exp(−mε²/32), where N₁ is the covering number.",
)
def _uniform_convergence(scale: Fraction = Fraction(32)) -> Findings:
    yield cited("The paper cites Anthony and Bartlett, Neural Network Learning.")

    def chance(n: int, gap: Fraction) -> Fraction:
        return binomial_mean(n, Fraction(1, 2), lambda heads: abs(2 * heads - n) >= 2 * n * gap)

    cases = itertools.product((10, 100, 500), (Fraction(1, 10), Fraction(2, 5)))
    yield exact(
        "It agrees with the exact chance for one function whose loss is a fair coin, at m = 10, "
        "100 and 500 and ε = 0.1 and 0.4.",
        all(is_below(chance(n, gap), 4 * sp.exp(-n * gap**2 / scale)) for n, gap in cases),
        role="remark",
    )


@claim(
    "covering-bags",
    "Appendix Lemma 1: covering bags by instances",
    section="11.1",
    page="11-proof",
    statement="The covering number of the bag predictors on m bags of size r is at most that of "
    "the instance classifiers on rm instances, in the maximum norm and at the same radius.",
)
def _covering_bags(instances: Callable = lambda size, n_bags: size * n_bags) -> Findings:
    yield cited("The paper cites Sabato and Tishby (2012), and Sabato's thesis.")
    yield exact(
        "Thresholds and intervals give no more vectors of proportions than labellings of the "
        "instances, for every way to deal six points into two or three equal bags.",
        all(
            len(_counts(family(6), bags)) <= len(family(instances(size, 6 // size)))
            for family, size in itertools.product((_thresholds, _intervals), (2, 3))
            for bags in _groupings(size, 6 // size)
        ),
        role="remark",
    )


@claim(
    "sauer",
    "Appendix Lemma 3: Sauer's lemma",
    section="11.1",
    page="11-proof",
    statement="A class of VC dimension d labels n ≥ d points in at most C(n, 0) + … + C(n, d) "
    "ways, and that sum is at most (en/d)^d.",
)
def _sauer(shortfall: int = 0, base: Any = sp.E) -> Findings:
    yield cited("The paper cites Sauer, On the density of families of sets.")
    for name, family in (("thresholds", _thresholds), ("intervals", _intervals)):
        growth = {n: len(family(n)) for n in range(1, 21)}
        dim = max(n for n in growth if growth[n] == 2**n)
        sums = {n: sum(math.comb(n, i) for i in range(dim + 1 - shortfall)) for n in growth}
        yield exact(
            f"Enumerating {name} gives d = {dim}. Their labellings meet the first bound with "
            f"equality and obey the second, for every n from {dim} to 20.",
            all(
                growth[n] == sums[n] and is_below(sums[n], (base * sp.Rational(n, dim)) ** dim)
                for n in range(dim, 21)
            ),
        )


@claim(
    "theorem-1-printed-steps",
    "Three printed steps in the proof of Theorem 1",
    section="11.1",
    page="11-proof",
    statement="As printed: display (5) bounds the chance of failure through the covering number "
    "of H on 2m points; m ≤ (32/ε²)(d·ln(2erm/d) + ln(4/δ)) is enough; and (32d/ε²)(mε²/(64d) + "
    "ln(64d/ε²)) ≤ m/2 + (32d/ε²)·ln(64d/(eε²)).",
    repair="Write φ(H) for H in the first two terms of display (5), turn m ≤ into m ≥, and put "
    "back the −1 after ln(64d/ε²). Theorem 1 stands as it is.",
    rests_on=("uniform-convergence", "covering-bags", "sauer"),
)
def _printed_steps(
    bag_size: int = 2, n_bags: int = 1, dropped: int = 1, restored: int = 1
) -> Findings:
    pair = (range(bag_size), range(bag_size, 2 * bag_size))
    vectors = _counts(_thresholds(2 * bag_size), pair)
    apart = min(abs(a - c) + abs(b - e) for (a, b), (c, e) in itertools.combinations(vectors, 2))
    yield witness(
        f"At m = 1 and ε = 1/2, covering the predictions of thresholds on two bags of size "
        f"{bag_size} takes {len(vectors)} vectors, and covering their labels on two points takes "
        f"at most {len(_thresholds(2))}. So H cannot stand in for φ(H).",
        meets={"no ball of radius ε/8 holds two vectors": Fraction(apart, 2 * bag_size) > 1 / 8},
        breaks=len(vectors) > len(_thresholds(2)),
    )
    at = {d: 1, r: 1, m: sp.Integer(n_bags), epsilon: sp.S.Half, delta: sp.S.Half}
    needed = 32 / epsilon**2 * (d * log(2 * sp.E * r * m / d) + log(4 / delta))
    bound = delta * sp.exp(log_excess())
    yield witness(
        f"At d = r = 1, m = {n_bags} and ε = δ = 1/2, the bound on the chance of failure is "
        f"{float(bound.xreplace(at)):.1f}, far above δ.",
        meets={"m ≤ (32/ε²)(d·ln(2erm/d) + ln(4/δ))": is_below(n_bags, needed.xreplace(at))},
        breaks=is_below(0, log_excess().xreplace(at)),
    )
    scale = 32 * d / epsilon**2
    tangent = scale * (m / (2 * scale) + log(2 * scale) - 1)
    printed, last = tangent + dropped * scale, m / 2 + scale * log(2 * scale / sp.E)
    yield witness(
        "In the last inequality, the left side exceeds the right by exactly 32d/ε², for all d, m "
        "and ε.",
        meets={},
        breaks=identity(printed - last, scale, DOMAIN).proved,
        evidence="symbolic",
    )
    mended = printed - restored * scale
    lemma = Lemma("ln x ≤ x − 1", at=m / (2 * scale), times=scale)
    yield symbolic(
        "With the −1, that inequality is an identity, and its left side does bound (32d/ε²)·ln m.",
        identity(mended, last, DOMAIN).proved
        and inequality(scale * log(m), mended, [lemma], DOMAIN).proved,
        role="repair",
    )
    yield symbolic(
        "The bound on the chance of failure is at most δ exactly when m ≥ (32/ε²)(d·ln(2erm/d) + "
        "ln(4/δ)).",
        identity(log_excess(), epsilon**2 / 32 * (needed - m), DOMAIN).proved,
        role="repair",
    )
    yield cited("With φ(H), display (5) is the appendix's Lemma 2 and then its Lemma 1.", "repair")


@claim(
    "exact-inversion",
    "The least m that the proof of Theorem 1 allows",
    section="ours",
    page="sharper-results",
    statement="The conclusion of Theorem 1 holds once m ≥ −(32d/ε²)·W₋₁(z), where "
    "z = −ε²(δ/4)^(1/d)/(64er) and W₋₁ is the lower branch of Lambert's function. No smaller "
    "m ≥ d makes 4(2erm/d)^d·exp(−mε²/32) at most δ.",
    rests_on=("uniform-convergence", "covering-bags", "sauer"),
)
def _exact_inversion(constant: int = 64, size: Callable = theory.sample_complexity) -> Findings:
    u, z = m * epsilon**2 / (32 * d), -(epsilon**2) * (delta / 4) ** (1 / d) / (constant * sp.E * r)
    yield symbolic(
        "With u = mε²/(32d), the bound on the chance of failure is δ·(−u·exp(−u)/z)^d. So it "
        "equals δ exactly where −u is a value of W(z).",
        identity(log_excess(), d * (log(u) - u - log(-z)), DOMAIN).proved,
    )
    terms = [d * log(2 * r), d * (1 - epsilon**2 / 32), log(1 / delta)]
    yield symbolic(
        "At m = d the bound is still above δ, for all d, r, ε and δ. So m = d lies between the two "
        "roots, and the larger, from W₋₁, is the one that matters.",
        inequality(log(4), log_excess().subs(m, d), terms, DOMAIN).proved,
    )
    yield exact(
        f"theory.sample_complexity returns the m at which the bound falls below δ {_CASES}.",
        _is_least(size, "exact", log_excess()),
    )


@claim(
    "rademacher",
    "A bound that is free of the bag size",
    section="ours",
    page="sharper-results",
    statement="Take m ≥ d independent bags of any size and a 1-Lipschitz loss with values in "
    "[0, 1]. With probability at least 1 − δ, no classifier in the class has a risk on new bags "
    "more than √(2d·ln(em/d)/m) + √(ln(1/δ)/(2m)) above its training risk.",
    rests_on=("sauer",),
)
def _rademacher(
    factor: Any = 2, share: Fraction = Fraction(1), size: Callable = theory.sample_complexity
) -> Findings:
    yield cited("McDiarmid's inequality, symmetrisation, contraction and Massart's lemma.")

    def complexity(vectors: _Patterns) -> int:
        signs = list(itertools.product((-1, 1), repeat=len(next(iter(vectors)))))
        return int((np.array(signs) @ np.array(list(vectors)).T).max(axis=1).sum())

    def by_position(patterns: _Patterns, bags: Any) -> int:
        positions = zip(*bags, strict=True)
        return sum(complexity(_counts(patterns, [[i] for i in place])) for place in positions)

    yield exact(
        "The Rademacher complexity of the proportions is at most the mean, over the positions in a "
        "bag, of that of the labels: checked for thresholds and intervals, for every way to deal "
        "six points into two or three equal bags.",
        all(
            complexity(_counts(patterns, bags)) <= share * by_position(patterns, bags)
            for patterns, count in itertools.product((_thresholds(6), _intervals(6)), (2, 3))
            for bags in _groupings(6 // count, count)
        ),
    )
    sauer = d * log(sp.E * m / d)
    massart = sqrt(m) / 2 * sqrt(2 * sauer) / m
    mcdiarmid = sqrt(-log(delta) / (2 * m))
    stated = sqrt(factor * sauer / m) + sqrt(log(1 / delta) / (2 * m))
    # Writing m as a multiple of d turns the hypothesis m ≥ d into a domain.
    above = {m: d * (1 + sp.Symbol("t", nonnegative=True))}
    yield symbolic(
        "Twice Massart's bound for (em/d)^d vectors of length √m/2, plus McDiarmid's term, is the "
        "stated deviation, for all m ≥ d and all δ.",
        identity((2 * massart + mcdiarmid).subs(above), stated.subs(above), DOMAIN).proved,
    )
    yield exact(
        f"theory.sample_complexity returns the m at which the deviation falls below ε {_CASES}.",
        _is_least(size, "rademacher", stated - epsilon),
    )


CLAIMS = [
    _theorem_1,
    _corollary_1,
    _logarithmic_growth,
    _uniform_convergence,
    _covering_bags,
    _sauer,
    _printed_steps,
    _exact_inversion,
    _rademacher,
]
