"""Section 8: applications. Its paragraph on privacy is checked with Section 11.4."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import product

import sympy as sp

from llpbook import theory
from llpbook._intervals import is_below
from llpbook.claims._claim import claim
from llpbook.claims._exact import binomial_below, binomial_mean
from llpbook.claims._findings import Findings, cited, exact, symbolic

_claim = partial(claim, section="8", page="08-applications")


@_claim(
    "population-proportion",
    "A sample's proportion is near its population's",
    statement="If r ≥ ln(2/δ)/(2ε²) instances are drawn independently from a group, their "
    "proportion is within ε of the group's with probability at least 1 − δ.",
)
def _population_proportion(
    size: Callable[..., int] = theory.population_sample_size, tails: int = 2
) -> Findings:
    yield cited("Hoeffding's inequality bounds each of the two tails by exp(−2rε²).")
    e, d = sp.symbols("epsilon delta", positive=True)
    threshold = sp.log(tails / d) / (2 * e**2)
    yield symbolic(
        "At r = ln(2/δ)/(2ε²) the two bounds add up to δ.",
        sp.simplify(2 * sp.exp(-2 * threshold * e**2) - d) == 0,
    )
    epsilon, delta = Fraction(1, 10), Fraction(1, 20)
    r, needed = size(epsilon, delta), threshold.subs({e: epsilon, d: delta})
    rates = [Fraction(j, 50) for j in range(51)]
    worst = max(sum(binomial_below(r, q, r * (q - epsilon)) for q in (p, 1 - p)) for p in rates)
    yield exact(
        f"ε = {epsilon} and δ = {delta} ask for r = {r}. Over the rates 0, 1/50, …, 1, the exact "
        f"chance of a miss is then at most {float(worst):.4f}.",
        is_below(r - 1, needed) and is_below(needed, r) and worst <= delta,
    )


@_claim(
    "population-risk",
    "Published rates give nearly the same risk",
    statement="With enough bags and enough samples in each, learning from population rates has a "
    "bounded generalisation error. The paper gives no bound. Ours: for every h, the risks against "
    "the population rates and against the samples' own proportions differ by at most 1/(2√r).",
    rests_on=("theorem-1",),
)
def _population_risk(constant: Fraction = Fraction(1, 2)) -> Findings:
    def mean_miss(r: int, p: Fraction) -> Fraction:
        return binomial_mean(r, p, lambda count: abs(Fraction(count, r) - p))

    yield cited(
        "For a 1-Lipschitz loss the risks differ by at most the sample's mean absolute miss, which "
        "Jensen's inequality bounds by its standard deviation."
    )
    cases = product(range(1, 31), [Fraction(j, 10) for j in range(11)])
    yield exact(
        "The mean absolute miss is at most 1/(2√r) for r ≤ 30 and the rates 0, 1/10, …, 1.",
        all(r * mean_miss(r, p) ** 2 <= constant**2 for r, p in cases),
    )


@_claim(
    "margin-analysis",
    "A margin analysis would justify ∝SVM",
    statement="Section 5 is said to extend to ∝SVM by a margin-based analysis. No bound or proof "
    "is given, so there is nothing to check.",
)
def _margin_analysis() -> Findings:
    yield from ()


CLAIMS = [_population_proportion, _population_risk, _margin_analysis]
