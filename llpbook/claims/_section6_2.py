"""Section 6.2: bags of independent instances, and mixtures of them."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import combinations, pairwise, product
from typing import Any

import sympy as sp

from llpbook import theory
from llpbook.claims._claim import claim
from llpbook.claims._exact import binomial_below, binomial_mean, walk
from llpbook.claims._findings import Findings, cited, exact, symbolic, witness

_claim = partial(claim, section="6.2", page="06-2-independent-instances")
_ONE, _HALF, _TENTH, _LEVEL = Fraction(1), Fraction(1, 2), Fraction(1, 10), Fraction(19, 20)


def _agrees(value: Any, truth: Fraction) -> bool:
    return abs(Fraction(value) - truth) < Fraction(1, 10**12)


@_claim(
    "mixture-purity",
    "Lopsided components give pure bags",
    statement="Let each bag be r iid instances from one of several components, with priors αᵢ. "
    "For c > 0 and η = c + max min(αᵢ, 1 − αᵢ), a bag is (1 − η)-pure with probability at least "
    "1 − exp(−2rc²).",
)
def _mixture_purity(bound: Callable[..., float] = theory.mixture_purity) -> Findings:
    yield cited("Hoeffding's one-sided inequality, for each component's minority label.")

    def pure(alpha: Fraction, r: int, eta: Fraction) -> Fraction:
        return binomial_mean(r, alpha, lambda positives: min(positives, r - positives) <= eta * r)

    mixtures = [(_TENTH, 1 - _TENTH / 2), (2 * _TENTH, 7 * _TENTH), (_TENTH / 10,)]
    yield exact(
        "For priors (0.1, 0.95), (0.2, 0.7) and (0.01), every r ≤ 40 and η = 0.1, …, 0.4, the "
        "binomial chance of a pure bag is at least the bound in every component.",
        all(
            min(pure(alpha, r, j * _TENTH) for alpha in priors) >= bound(priors, r, j * _TENTH)
            for priors, r, j in product(mixtures, range(1, 41), range(1, 5))
        ),
    )


@_claim(
    "prior-matching",
    "Matching proportions nearly matches the prior",
    statement="A small proportion error implies that the classifier's share of positives is close "
    "to the true share.",
)
def _prior_matching(factor: Fraction = _ONE) -> Findings:
    over, under = sp.symbols("over under", nonnegative=True)
    gaps = [sp.expand(factor * (over + under) - sign * (over - under)) for sign in (1, -1)]
    yield symbolic(
        "For bags of one size, the two shares differ by the mean of ξ. Split ξ into its positive "
        "and negative parts: the mean of ξ is their difference and the mean of |ξ| their sum, so "
        "the shares differ by at most the absolute risk.",
        all(gap.is_nonnegative for gap in gaps),
    )


@_claim(
    "iid-closed-form",
    "The match probability in closed form",
    statement="For iid instances and a classifier with error β that matches the prior, a bag "
    "matches with probability θ₁ʳ·Σᵢ C(r, i)·θ₂ⁱ·[F(i + k) − F(i − k − 1)]. Here θ₁ = 1 − β/2, "
    "θ₂ = β/(2 − β), k = ⌊εr⌋, and F is the distribution function of Bin(r − i, θ₂).",
)
def _iid_closed_form(
    thetas: Callable[..., Any] = lambda beta: (1 - beta / 2, beta / (2 - beta)),
    curve: Callable[..., Any] = theory.match_probability,
) -> Findings:
    b = sp.Symbol("beta")
    first, second = thetas(b)
    yield symbolic(
        "θ₁θ₂ = β/2 and θ₁(1 − θ₂) = 1 − β, so each term of the expanded sum is the multinomial "
        "chance of i false positives and j false negatives, with |i − j| ≤ k.",
        sp.cancel(first * second - b / 2) == 0 and sp.cancel(first * (1 - second) - 1 + b) == 0,
    )

    def printed(beta: Fraction, r: int, k: int) -> Fraction:
        first, second = thetas(beta)
        total = Fraction(0)
        for i in range(r + 1):
            below = partial(binomial_below, r - i, second)
            total += math.comb(r, i) * second**i * (below(i + k + _HALF) - below(i - k - _HALF))
        return first**r * total

    betas = [0 * _ONE, 2 * _TENTH, 7 * _TENTH, _ONE]
    yield exact(
        "For β = 0, 0.2, 0.7 and 1 and every k ≤ r ≤ 12, the formula equals P(|S| ≤ k) for a walk "
        "that steps ±1 with probability β/2 each, and match_probability is within 10⁻¹² of it. At "
        f"β = 0.2, r = 10 and ε = 0.1 it is {float(walk(betas[1], 10, 1)):.10f}.",
        all(
            printed(beta, r, k) == walk(beta, r, k) and _agrees(value, walk(beta, r, k))
            for k, r in [(k, r) for r in range(1, 13) for k in range(r + 1)]
            for beta, value in zip(betas, curve(betas, r, Fraction(k, r)), strict=True)
        ),
    )


@_claim(
    "iid-invertible",
    "Above u, the match probability determines β",
    statement="β is a decreasing function of the match probability wherever that exceeds u(r, ε). "
    "The paper does not define u; we take the match probability at β = 1.",
    rests_on=("iid-closed-form",),
)
def _iid_invertible(
    turn: Fraction = _HALF, threshold: Callable[..., float] = theory.invertible_above
) -> Findings:
    beta, n, k = sp.symbols("beta n k")
    b = dict(zip(range(-1, 3), sp.symbols("b:4"), strict=True))  # P(S = k + j) after n − 1 steps
    a = [(1 - beta) * b[j] + beta * (b[j - 1] + b[j + 1]) / 2 for j in (0, 1)]
    slope = [n * ((b[j - 1] + b[j + 1]) / 2 - b[j]) for j in (0, 1)]
    alike = [(k + j) * a[j] - n * beta * (b[j - 1] - b[j + 1]) / 2 for j in (0, 1)]
    at_a_zero = sp.solve([*alike, a[1] - a[0]], [b[-1], b[1], b[2]])
    gap = 2 * beta * (beta - turn) * (slope[1] - slope[0]) - (2 * k + 1) * a[0]
    yield symbolic(
        "The curve's slope is r·G, where G = P(S = k + 1) − P(S = k) after r − 1 steps. For all r "
        "and k, the walk's recurrences give β(2β − 1)·G′ = (2k + 1)·P(S = k) wherever G = 0. G "
        "starts negative, so it can cross zero only once, upwards, beyond β = 1/2.",
        sp.cancel(gap.subs(at_a_zero)) == 0,
    )

    def inverts(r: int, k: int) -> bool:
        curve = [walk(Fraction(j, 10), r, k) for j in range(11)]
        falls = all(left > right for left, right in pairwise(curve) if right > curve[-1])
        return falls and _agrees(threshold(r, Fraction(k, r)), curve[-1])

    yield exact(
        "For every k < r ≤ 20, at β = 0, 0.1, …, 1, the curve falls wherever it is above u, and "
        "invertible_above is within 10⁻¹² of u.",
        all(inverts(r, k) for k, r in combinations(range(21), 2)),
    )


@_claim(
    "u-grows-with-r",
    "Larger bags raise the threshold u",
    statement="u(r, ε), the level above which the curve can be inverted, grows with r and with ε.",
    repair="u never falls as ε grows. It can fall as r grows, but u ≥ 1 − 2·exp(−ε²r/2), so it "
    "tends to 1 for every ε > 0.",
)
def _u_grows_with_r(sizes: tuple[int, int] = (20, 30), divisor: int = 2) -> Findings:
    before, after = (walk(_ONE, r, r // 10) for r in sizes)
    beta = sp.Symbol("beta")
    lowest, lower = sp.minimum((1 - beta) ** 2 + beta**2 / 2, beta), walk(_HALF, 4, 0)
    yield witness(
        f"At ε = 0.1, u falls from {float(before):.4f} at r = {sizes[0]} to {float(after):.4f} at "
        f"r = {sizes[1]}. Reading u as the curve's minimum does not help: that is {lowest} at "
        f"r = 2, and at most {lower} at r = 4.",
        meets={"the second bag size is larger": sizes[0] < sizes[1]},
        breaks=after < before and bool(lower < lowest),
    )
    yield cited("Hoeffding's inequality, for a sum of r fair signs.", "repair")
    tails = {r: [1 - walk(_ONE, r, k) for k in range(r + 1)] for r in range(1, 31)}
    yield exact(
        "For every k ≤ r ≤ 30, u does not fall as k grows, and (1 − u)/2 is at most (1 − x/r)ʳ "
        "with x = k²/(2r), which is itself at most exp(−x).",
        all(
            tail == sorted(tail, reverse=True)
            and all(t <= 2 * (1 - Fraction(k, r) ** 2 / divisor) ** r for k, t in enumerate(tail))
            for r, tail in tails.items()
        ),
        "repair",
    )


@_claim(
    "prior-independence",
    "The curves do not depend on the prior",
    statement="The curves of Figure 1, drawn for 0 < β < 1, are the same for every prior α.",
    rests_on=("iid-closed-form",),
    repair="They apply for β ≤ 2·min(α, 1 − α). No classifier that matches the prior has a larger "
    "error.",
)
def _prior_independence(alpha: Fraction = _TENTH, share: Fraction = _HALF) -> Findings:
    def table(prior: Any, beta: Any) -> dict[tuple[int, int], Any]:
        missed, invented = beta * share, beta * (1 - share)
        right = {(1, 1): prior - missed, (0, 0): 1 - prior - invented}
        return right | {(1, 0): missed, (0, 1): invented}

    found = table(alpha, _HALF)[1, 1]
    yield witness(
        f"At α = {alpha} the curve's point β = 1/2 belongs to no classifier: true positives would "
        f"need probability {found}.",
        meets={"α is a prior": 0 < alpha < 1, "the priors match": share == 1 - share},
        breaks=found < 0,
    )
    prior, beta, z = sp.symbols("alpha beta z")
    step = sum(chance * z ** (h - y) for (y, h), chance in table(prior, beta).items())
    yield symbolic(
        "The four outcomes have probabilities α − β/2, 1 − α − β/2, β/2 and β/2. When none is "
        "negative, the generating function of h(x) − y is 1 − β + β(z + 1/z)/2, free of α.",
        sp.expand(step - 1 + beta - beta * (z + 1 / z) / 2) == 0,
        "condition",
    )


@_claim(
    "linear-quadratic-growth",
    "β grows linearly in r and quadratically in ε",
    statement="At a match probability near 1 and for large bags, the instance error that it "
    "implies grows about linearly in r, and about quadratically in ε.",
    rests_on=("iid-invertible",),
    repair="At match probability 1 − δ, β ≈ (k + ½)²/(r·z²), with k = ⌊εr⌋ and z the normal "
    "quantile at 1 − δ/2. It is a sawtooth in r. This needs a value below 1, and k ≥ 2 at "
    "δ = 0.05; a smaller δ needs a larger k.",
)
def _linear_quadratic_growth(vacuous: int = 371, offset: Fraction = _HALF) -> Findings:
    between, always_wrong = Fraction(7, 25), walk(_ONE, vacuous, vacuous // 10)
    yield witness(
        "At ε = 0.1 and probability 0.95, β is above 0.28 at r = 100 and below it at r = 109. At "
        f"r = {vacuous} an always wrong classifier matches with probability "
        f"{float(always_wrong):.4f}, so there is no β left to grow.",
        meets={"the bags are large": vacuous >= 100},
        breaks=walk(between, 109, 10) < _LEVEL < min(walk(between, 100, 10), always_wrong),
    )
    cases = [(r, r // 10) for r in range(20, 201, 9)] + [(50, k) for k in range(2, 14)]

    def close(r: int, k: int) -> bool:
        guess = (k + offset) ** 2 / (r * Fraction("1.96") ** 2)
        low, high = guess * Fraction("0.98"), guess * Fraction("1.02")
        found = theory.instance_error(_LEVEL, r, Fraction(k, r))
        return walk(high, r, k) < _LEVEL < walk(low, r, k) and low < found < high

    yield exact(
        "At δ = 0.05 the approximation is within 2% for ε = 0.1 and r = 20, 29, …, 200, and for "
        "r = 50 and k = 2, …, 13.",
        all(close(r, k) for r, k in cases),
        "condition",
    )


@_claim(
    "mixture-extension",
    "The iid curves apply directly to mixtures",
    statement="If the classifier matches the prior in each component of a mixture, the iid curves "
    "give its instance error from its match probability.",
    rests_on=("iid-invertible", "prior-independence"),
    repair="They do if every component has the same error. Otherwise invert the least concave "
    "function above the curve, which gives the largest error possible.",
)
def _mixture_extension(
    errors: tuple[Fraction, Fraction] = (0 * _ONE, _ONE),
    bound: Callable[..., float] = theory.mixture_instance_error,
) -> Findings:
    def mixed(pair: tuple[Fraction, ...], r: int, k: int) -> Fraction:
        return (walk(pair[0], r, k) + walk(pair[1], r, k)) / 2

    chance, truth = mixed(errors, 2, 0), sum(errors) * _HALF
    yield witness(
        f"Take r = 2, ε = 0.1 and two equally likely components with prior 1/2 and errors "
        f"{errors[0]} and {errors[1]}. Bags match with probability {chance}, which the curve reads "
        f"as β = {theory.instance_error(chance, 2, _TENTH):.4f}. The true error is {truth}.",
        meets={
            "each component can match its prior": all(0 <= beta <= 1 for beta in errors),
            "the probability is above u": chance > walk(_ONE, 2, 0),
        },
        breaks=walk(truth, 2, 0) < chance,
    )
    yield cited("Jensen's inequality, for the least concave function above the curve.", "repair")
    pairs = list(combinations([0 * _ONE, _TENTH, _HALF, _ONE], 2))
    yield exact(
        "For equal mixtures of two of the errors 0, 0.1, 0.5 and 1, at (r, k) = (2, 0), (9, 2) and "
        "(50, 5), the true error is at most mixture_instance_error, to within 10⁻⁹.",
        all(
            sum(pair) / 2 <= bound(mixed(pair, r, k), r, Fraction(k, r)) + 1e-9
            for pair, (r, k) in product(pairs, [(2, 0), (9, 2), (50, 5)])
        ),
        "repair",
    )


CLAIMS = [
    _mixture_purity,
    _prior_matching,
    _iid_closed_form,
    _iid_invertible,
    _u_grows_with_r,
    _prior_independence,
    _linear_quadratic_growth,
    _mixture_extension,
]
