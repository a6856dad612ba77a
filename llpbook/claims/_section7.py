"""Section 7: bags that vary in size."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

import sympy as sp

from llpbook import theory
from llpbook._intervals import is_below
from llpbook.claims._claim import claim
from llpbook.claims._exact import binomial_below, binomial_mean, worst_error
from llpbook.claims._findings import Findings, cited, exact, symbolic, witness

_claim = partial(claim, section="7", page="07-variable-bag-size")
_HALF, _QUARTER = Fraction(1, 2), Fraction(1, 4)


@_claim(
    "variable-size-theorem-1",
    "Theorem 1 holds with the average bag size",
    statement="For bags of varying size and a loss in [0, 1], Theorem 1 holds with r replaced by "
    "the average size of the training bags.",
    rests_on=("rademacher",),
)
def _variable_theorem_1(a: int = 64, power: int = 2) -> Findings:
    # The average size is at least 1, so u = m/d is at least 2a·ln(12/ε)/ε².
    log, u = sp.symbols("log u", positive=True)
    epsilon = 12 * sp.exp(-log)
    x, surplus = u * (epsilon / 12) ** power, u - 2 * a * log / epsilon**2
    share = sp.Rational(1, 144) + sp.Rational(1, a)
    gap = share * epsilon**2 - sp.log(sp.E * u) / u
    certificate = (x - 1 - sp.log(x) + surplus * epsilon**2 / a) / u
    yield symbolic(
        f"Every bag has size at least 1, so Theorem 1's m gives u = m/d ≥ {2 * a}·ln(12/ε)/ε². The "
        f"gap in ln(eu)/u ≤ ({share})ε² is a positive multiple of u's surplus, plus one of "
        "x − 1 − ln x at x = uε²/144.",
        sp.expand(sp.expand_log(gap - certificate)) == 0,
    )
    yield cited("ln x ≤ x − 1 for all x > 0.")
    total = sp.sqrt(2 * share) + 1 / sp.sqrt(2 * a)
    yield exact(
        "So the two terms of the bound that is free of the bag size add up to at most "
        f"(√({2 * share}) + 1/√{2 * a})·ε, about {float(total):.3f}·ε, which is below ε.",
        is_below(total, 1),
    )


@_claim(
    "variable-size-lemma-1",
    "Lemma 1 holds for any bag size",
    statement="Lemma 1 holds unchanged when the size of the bag is random.",
    rests_on=("lemma-1",),
)
def _variable_lemma_1(bound: Callable[..., Any] = theory.pure_bag_error) -> Findings:
    shares = [Fraction(j, 10) for j in range(1, 5)]
    yield exact(
        "For η and ε at 1/10, …, 4/10, one bound covers every pure, matched confusion table of "
        "every size up to 15, and so every distribution over those sizes.",
        all(
            worst_error(r, eta, epsilon) <= bound(eta, epsilon)
            for r, eta, epsilon in product(range(1, 16), shares, shares)
        ),
    )


def _shortfall(n: int, share: Fraction, credit: int) -> Fraction:
    """P(score < share × instances), if a bag of one scores 1 and a bag of three scores credit."""
    return binomial_mean(n, _QUARTER, lambda big: n - big + credit * big < share * (n + 2 * big))


@_claim(
    "variable-size-theorem-2",
    "Theorem 2 holds with the expected bag size",
    statement="If bag sizes are drawn independently of the instances, Theorem 2 holds with r "
    "replaced by the expected size r̂.",
    rests_on=("theorem-2", "variable-size-lemma-1"),
    repair="Let δ and ρ be size-biased: the chances that the bag of a random instance is unmatched "
    "or impure. For δ + ρ < 1, 2η + ε < 1 and sizes up to R, Theorem 2's accuracy is then reached "
    "except with probability [1 − (r̂/R)(1 − exp(−τ²(1 − δ − ρ)/2))]ⁿ.",
)
def _variable_theorem_2(n: int = 1000, delta: Fraction = _QUARTER, biased: bool = True) -> Findings:
    small, tau, size = Fraction(1, 1000), Fraction(1, 20), 1 + 2 * _QUARTER
    promise = partial(theory.purity_guarantee, largest_size=3, epsilon=small, eta=small, rho=small)
    mean = (1 - delta - small) * (1 - 3 * small)
    printed = promise(n, size, delta=delta, tau=tau, method="paper")
    promised, true = sp.exp(-(tau**2) * n * size * mean / 2), _shortfall(n, (1 - tau) * mean, 1)
    yield witness(
        "A list of three instances is kept whole with probability 1/4, and otherwise cut to its "
        "first. All labels are 1, and h is right only on the first instance of a list, so its "
        f"accuracy tends to {1 / size}. With n = {n}, "
        f"δ = {delta}, τ = {tau} and ε = η = ρ = {small}, accuracy falls below "
        f"{printed.accuracy:.1%} with probability {float(true):.4f}, against a promised "
        f"{printed.failure:.3f}.",
        meets={"a bag is unmatched with probability at most δ": delta >= _QUARTER},
        breaks=is_below(promised, true) and math.isclose(printed.failure, promised),
    )
    yield cited("Chernoff's method, with the convexity of the exponential function.", "repair")
    weighted, sound = 3 * _QUARTER / size if biased else _QUARTER, []
    for count, slack in product((1, 10, 200), (tau, _QUARTER, _HALF)):
        good = 1 - weighted - small
        bound = (1 - (1 - sp.exp(-(slack**2) * good / 2)) * size / 3) ** count
        sound += [is_below(_shortfall(count, (1 - slack) * good, 0), bound)]
        sound += [math.isclose(promise(count, size, delta=weighted, tau=slack).failure, bound)]
    yield exact(
        f"The size-biased δ of these bags is {weighted}. With it the repaired bound holds for "
        "n = 1, 10 and 200 and τ = 1/20, 1/4 and 1/2, even if h is wrong on all of each large bag.",
        all(sound),
        "repair",
    )


@_claim(
    "mean-bag-size",
    "The average bag size is near its expectation",
    statement="For any t > 0, the expected bag size exceeds the average size of m training bags "
    "minus t, except with probability exp(−2mt²).",
    repair="If the largest and smallest possible sizes differ by c, the probability is at most "
    "exp(−2mt²/c²).",
)
def _mean_bag_size(
    spread: int = 2, bound: Callable[..., float] = theory.mean_size_failure
) -> Findings:
    def too_high(m: int, t: Fraction, width: int) -> Fraction:
        return 1 - binomial_below(m, _HALF, m * (_HALF + t / width))

    true = too_high(1, Fraction(1), spread)
    yield witness(
        f"Take one bag, of size 1 or {1 + spread} with equal chances, and t = 1. The claim fails "
        f"with probability {true}, against a promised exp(−2) = {bound(1, 1, 1):.3f}.",
        meets={},
        breaks=is_below(sp.exp(-2), true),
    )
    yield cited("Hoeffding's inequality, for variables in an interval of length c.", "repair")
    sound = []
    for m, t, width in product((1, 10, 100), (_QUARTER, Fraction(1)), (1, 2, 9)):
        limit = sp.exp(-2 * m * t**2 / width**2)
        sound += [is_below(too_high(m, t, width), limit), math.isclose(bound(m, t, width), limit)]
    yield exact(
        "The repaired bound holds for two equally likely sizes that differ by 1, 2 or 9, with "
        "m = 1, 10 or 100 and t = 1/4 or 1.",
        all(sound),
        "repair",
    )


@_claim(
    "variable-size-iid",
    "Section 6.2 holds for any bag size",
    statement="The analysis of independent instances holds for any bag size. We read this size by "
    "size: when the size is random, the match probability is the average of the sizes' curves.",
    rests_on=("iid-closed-form",),
)
def _variable_iid(
    sizes: tuple[int, ...] = (1, 3, 5), curves: tuple[int, ...] = (1, 3, 5)
) -> Findings:
    beta, epsilon = Fraction(1, 5), Fraction(1, 3)
    chance = {-1: beta / 2, 0: 1 - beta, 1: beta / 2}
    outcomes = [errors for r in sizes for errors in product(chance, repeat=r)]
    matched = [errors for errors in outcomes if abs(sum(errors)) <= epsilon * len(errors)]
    true = Fraction(sum(math.prod(chance[e] for e in errors) for errors in matched), len(sizes))
    average = sum(float(theory.match_probability(beta, r, epsilon)) for r in curves) / len(curves)
    yield exact(
        f"With a size drawn uniformly from {set(sizes)}, β = {beta} and ε = {epsilon}, a count of "
        f"all outcomes gives a match probability of {true}. The average of the curves agrees to "
        "12 digits.",
        math.isclose(average, true, rel_tol=1e-12),
    )


CLAIMS = [
    _variable_theorem_1,
    _variable_lemma_1,
    _variable_theorem_2,
    _mean_bag_size,
    _variable_iid,
]
