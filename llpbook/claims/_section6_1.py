"""The opening of Section 6, Section 6.1 and its appendix: pure bags."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement, product
from typing import Any

import sympy as sp

from llpbook import bags, theory
from llpbook._intervals import is_below
from llpbook.claims._claim import claim
from llpbook.claims._exact import binomial_below, binomial_mean, worst_error, worst_errors
from llpbook.claims._findings import Finding, Findings, cited, exact, symbolic, witness

_claim = partial(claim, section="6.1", page="06-1-pure-bags")
_SIZES = range(1, 41)
_TENTH, _HUNDREDTH, _HALF = Fraction(1, 10), Fraction(1, 100), Fraction(1, 2)


def _measure(example: bags.Labelled) -> tuple[Fraction, Fraction, Fraction]:
    """The impurity, proportion error and instance error of a single bag."""
    y, h = example.labels, example.predicted
    counts = min(y.sum(), (1 - y).sum()), abs(h.sum() - y.sum()), (h != y).sum()
    few, gap, wrong = (Fraction(int(count), len(y)) for count in counts)
    return few, gap, wrong


@_claim(
    "markov-step",
    "Small risk means that most bags are matched",
    section="6",
    statement="If h has risk at most ε′ under a 1-Lipschitz loss L, then for any δ in (0, 1) its "
    "proportion error is at most ε′/δ with probability at least 1 − δ.",
    repair="The loss must satisfy L(ξ) ≥ |ξ|, as the absolute loss does.",
)
def _markov_step(delta: Fraction = Fraction(3, 4), loss: Callable[..., Any] = abs) -> Findings:
    xi = sp.Symbol("xi", real=True)
    square, slopes = xi**2 / 2, sp.Interval(-1, 1)
    risk = square.subs(xi, 1)
    yield witness(
        f"Take L(ξ) = ξ²/2, bags of one and a classifier that is always wrong, so ε′ = {risk}. "
        f"At δ = {delta}, |ξ| ≤ {risk / delta} has probability 0, against a promised {1 - delta}.",
        meets={"L is 1-Lipschitz": sp.imageset(xi, square.diff(xi), slopes).is_subset(slopes)},
        breaks=bool(risk / delta < 1) and delta < 1,
    )
    yield cited("Markov's inequality, applied to |ξ|, whose mean is at most ε′.", "condition")
    laws = combinations_with_replacement([Fraction(j, 4) for j in range(5)], 6)
    yield exact(
        "With the absolute loss the step holds for δ = 1/10, …, 9/10 and every distribution of |ξ| "
        "on the multiples of 1/4 whose probabilities are multiples of 1/6.",
        all(
            sum(x * d > sum(map(loss, law)) / 6 for x in law) <= 6 * d
            for law, d in product(laws, [j * _TENTH for j in range(1, 10)])
        ),
        "condition",
    )


@_claim(
    "fully-pure",
    "Proportions of 0 and 1 are ordinary labels",
    statement="If every bag has proportion 0 or 1, the problem is ordinary supervised learning.",
)
def _fully_pure(impurity: Fraction = Fraction(0)) -> Findings:
    tables = [entry for r in _SIZES for entry in worst_errors(r).items()]
    yield exact(
        "In every confusion table with r ≤ 40 whose true labels all agree, the absolute proportion "
        "error equals the instance error, so EPRM minimises the training error.",
        all(wrong == gap for (few, gap), wrong in tables if few <= impurity),
    )


@_claim(
    "lemma-1",
    "Lemma 1: a pure, matched bag has few errors",
    statement="Suppose that h matches a bag's proportion to within ε with probability at least "
    "1 − δ, and that a bag is (1 − η)-pure with probability at least 1 − ρ. Then with probability "
    "at least 1 − δ − ρ, h is right on a share of at least 1 − 2η − ε of the bag.",
)
def _lemma_1(bound: Callable[..., Any] = theory.pure_bag_error, weight: int = 2) -> Findings:
    invented, missed, rejected, s, t = sp.symbols("a b c s t", nonnegative=True)
    eta, epsilon = invented + rejected + s, missed - invented + t
    gap = sp.expand(weight * eta + epsilon - (invented + missed))
    yield symbolic(
        "Let the minority be negative, with shares a of false positives, b of false negatives and "
        "c of true negatives. Write η = a + c + s and ε = b − a + t, with s, t ≥ 0. Then 2η + ε "
        f"exceeds the error a + b by {str(gap).replace('*', '')}, which is not negative.",
        gap.is_nonnegative is True,
    )
    yield cited("The union bound: a bag is impure or unmatched with probability at most δ + ρ.")
    pairs = [(wrong, bound(*key)) for r in _SIZES for key, wrong in worst_errors(r).items()]
    yield exact(
        "No confusion table with r ≤ 40 has more error than 2η + ε, and each value of that bound "
        "below 1 is reached.",
        all(wrong == limit or wrong < limit == 1 for wrong, limit in pairs),
    )


@_claim(
    "lemma-2",
    "Lemma 2: matching proportions can hide 2η errors",
    statement="For a bag size r and an impurity η, there are (1 − η)-pure bags and a classifier "
    "that predicts every proportion exactly, yet is wrong on a share 2η of each bag.",
    repair="ηr must be a whole number, and η ≤ 1/2. For other η below 1/2, the most that can be "
    "reached is 2⌊ηr⌋/r.",
)
def _lemma_2(
    r: int = 3, eta: Fraction = Fraction(1, 4), build: Callable[..., Any] = bags.lemma2
) -> Findings:
    worst = worst_error(r, eta, Fraction(0))
    yield witness(
        f"Take r = {r} and η = {eta}. Over all confusion tables, a pure bag whose proportion is "
        f"matched has an error of at most {worst}, short of 2η = {2 * eta}.",
        meets={"0 < η < 1": 0 < eta < 1},
        breaks=worst < 2 * eta,
    )
    whole = [(size, Fraction(j, size)) for size in _SIZES for j in range(size // 2 + 1)]
    yield exact(
        "For r ≤ 40 and every η ≤ 1/2 with ηr whole, the paper's bag has impurity η, no proportion "
        "error and instance error 2η.",
        all(_measure(build(1, size, share)) == (share, 0, 2 * share) for size, share in whole),
        "condition",
    )
    yield exact(
        "For r ≤ 12 and η = 1/20, …, 10/20, the worst confusion table has error 2⌊ηr⌋/r.",
        all(
            worst_error(size, Fraction(j, 20), Fraction(0)) == Fraction(2 * (j * size // 20), size)
            for size, j in product(range(1, 13), range(1, 11))
        ),
        "condition",
    )


@_claim(
    "half-proportions",
    "At 50%, every label can be wrong unnoticed",
    statement="If every bag is half positive, and labels are a function of the instances, some "
    "classifier has no proportion error and 100% instance error.",
)
def _half_proportions(proportion: Fraction = _HALF) -> Findings:
    p = sp.Symbol("p")
    yield symbolic(
        "The classifier that is always wrong predicts 1 − p for a bag of proportion p, which is "
        f"exact at p = {proportion} and nowhere else.",
        sp.solve((1 - p) - p, p) == [proportion],
    )
    yield exact(
        "Lemma 2's bags at η = 1/2 show it for every even r ≤ 40.",
        all(_measure(bags.lemma2(1, r, proportion)) == (_HALF, 0, 1) for r in _SIZES[1::2]),
    )


def _against_theorem_2(story: str, n: int, r: int, wrong: Fraction, **given: Any) -> Finding:
    """All labels are 1, and the classifier is wrong on a whole bag with probability ``wrong``."""
    tau, delta = given["tau"], given["delta"]
    mean = (1 - delta - given["rho"]) * (1 - 2 * given["eta"] - given["epsilon"])
    promised = sp.exp(-(tau**2) * n * r * mean / 2)
    printed = theory.purity_guarantee(n, r, method="paper", **given)
    true = binomial_below(n, 1 - wrong, (1 - tau) * mean * n)
    return witness(
        f"{story} With n = {n}, r = {r}, δ = {delta}, τ = {tau}, ε = {given['epsilon']}, "
        f"η = {given['eta']} and ρ = {given['rho']}, accuracy falls below {printed.accuracy:.1%} "
        f"with probability {true}, against a promised {printed.failure:.3g}.",
        meets={
            "every parameter is in (0, 1)": all(0 < value < 1 for value in given.values()),
            "a bag is unmatched with probability at most δ": wrong <= delta,
        },
        breaks=is_below(promised, true) and math.isclose(printed.failure, promised),
    )


@_claim(
    "theorem-2",
    "Theorem 2: accuracy on n pure bags",
    statement="Under Lemma 1's assumptions and for any τ in (0, 1), h is right on a share of at "
    "least (1 − τ)(1 − δ − ρ)(1 − 2η − ε) of the nr instances in n bags, except with probability "
    "exp(−τ²nr(1 − δ − ρ)(1 − 2η − ε)/2).",
    rests_on=("lemma-1",),
    repair="For δ + ρ < 1 and 2η + ε < 1, the same accuracy is reached except with probability "
    "exp(−τ²n(1 − δ − ρ)/2), or the binomial tail that this bounds. The bag size plays no part.",
)
def _theorem_2(r: int = 100, wrong: Fraction = _TENTH, repair: str = "repaired") -> Findings:
    small: dict[str, Any] = dict.fromkeys(("epsilon", "eta", "rho"), _HUNDREDTH)
    story = "All labels are 1, so every bag is pure. The classifier is wrong on a whole bag with "
    story += f"probability {wrong}, and otherwise right on all of it."
    yield _against_theorem_2(story, 1, r, wrong, delta=_TENTH, tau=_HALF, **small)
    large = dict.fromkeys(("epsilon", "delta", "eta", "rho"), 9 * _TENTH)
    story = "Separately, two negative factors make a promise that a perfect classifier breaks."
    yield _against_theorem_2(story, 100, 10, Fraction(0), tau=_TENTH, **large)
    yield cited("Chernoff's lower tail, for the number of bags that meet Lemma 1.", "repair")
    sound, shares = [], (_TENTH, _HALF, 9 * _TENTH)
    for n, delta, tau in product((1, 5, 40), shares, shares):
        good = 1 - delta - _HUNDREDTH
        tail = binomial_below(n, good, (1 - tau) * good * n)
        bound = sp.exp(-(tau**2) * n * good / 2)
        promise = partial(theory.purity_guarantee, n, r, delta=delta, tau=tau, **small)
        sound += [is_below(tail, bound), math.isclose(promise(method=repair).failure, bound)]
        sound += [math.isclose(promise(method="binomial").failure, tail)]
    yield exact(
        "The binomial tail is below the repaired bound for n = 1, 5 and 40, ρ = 1/100, and each of "
        "δ and τ at 1/10, 1/2 and 9/10.",
        all(sound),
        "repair",
    )


@_claim(
    "theorem-2-tight",
    "Theorem 2's accuracy cannot be improved",
    statement="Lemma 2 shows that Theorem 2 is tight. We read this as a statement about the "
    "accuracy, not the confidence: no bound for all bag sizes can improve on the factor 1 − 2η.",
)
def _theorem_2_tight(build: Callable[..., Any] = bags.lemma2) -> Findings:
    given: dict[str, Any] = {"epsilon": 0, "delta": 0, "rho": 0, "tau": _HUNDREDTH}
    cases = [(r, Fraction(j, r)) for r in _SIZES for j in range(1, r // 2 + 1)]
    yield exact(
        "For r ≤ 40 and every η ≤ 1/2 with ηr whole, the accuracy promised at ε = δ = ρ = 0 and "
        "τ = 1/100 is 1 − τ times the accuracy on Lemma 2's bags.",
        all(
            theory.purity_guarantee(1, r, eta=eta, **given).accuracy
            == float((1 - _HUNDREDTH) * (1 - _measure(build(1, r, eta))[2]))
            for r, eta in cases
        ),
    )


@_claim(
    "equal-proportions-failure",
    "EPRM fails when all proportions are near 50%",
    statement="The appendix is said to show EPRM failing when all bags have the same proportion, "
    "close to 50%. It holds no such example, so there is nothing to check.",
)
def _equal_proportions(positives: int = 5, r: int = 11, noise: Fraction = 2 * _TENTH) -> Findings:
    def mean_gap(missed: int) -> Fraction:
        return binomial_mean(r - positives, noise, lambda invented: abs(invented - missed))

    noisy, opposite = binomial_mean(positives, noise, mean_gap) / r, abs(r - 2 * positives) / r
    yield exact(
        f"An example of ours: every bag has {positives} positives in {r}. A classifier with "
        f"independent {float(noise):.0%} errors has absolute risk {float(noisy):.5f}, and one that "
        f"is always wrong has {opposite:.5f}. With enough bags, EPRM prefers the second.",
        noisy * r > abs(r - 2 * positives),
        "remark",
    )


CLAIMS = [
    _markov_step,
    _fully_pure,
    _lemma_1,
    _lemma_2,
    _half_proportions,
    _theorem_2,
    _theorem_2_tight,
    _equal_proportions,
]
