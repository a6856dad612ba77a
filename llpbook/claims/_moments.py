"""Our identity between instance error and the first two moments of the proportion error."""

from collections.abc import Callable
from typing import Any

import sympy as sp

from llpbook.claims._claim import claim
from llpbook.claims._findings import Findings, symbolic


@claim(
    "second-moment",
    "Held-out proportions reveal the instance error",
    section="ours",
    page="sharper-results",
    statement="If the r instances of a bag are iid, the instance error is β = r·Var ξ + (Eξ)², "
    "whether or not the classifier matches the prior. If bags come from a mixture of such "
    "populations, β ≤ r·Var ξ + (Eξ)² ≤ r·Eξ².",
)
def _second_moment(
    formula: Callable[..., Any] = lambda mean, variance, r: r * variance + mean**2,
) -> Findings:
    up, down, s, beta, mean = sp.symbols("up down s beta mean", real=True)
    spare, scatter = sp.symbols("spare scatter", nonnegative=True)
    r = 1 + spare
    generating = (up * sp.exp(s / r) + down * sp.exp(-s / r) + 1 - up - down) ** r
    first, second = (sp.simplify(generating.diff(s, n).subs(s, 0)) for n in (1, 2))
    yield symbolic(
        "Differentiating the moment generating function of ξ gives the identity, for every r and "
        "every pair of false-positive and false-negative rates.",
        sp.simplify(formula(first, second - first**2, r) - up - down) == 0,
    )
    # Within a component Eξ² is linear in its error and in the square of its bias. So averaging
    # over components replaces that square by mean² + scatter, the variance of the biases.
    within = sp.expand(second.subs({up: (beta + mean) / 2, down: (beta - mean) / 2}))
    mixed = within.subs(mean**2, mean**2 + scatter)
    value = formula(mean, mixed - mean**2, r)
    yield symbolic(
        "For any mixture, the middle expression exceeds β by (r − 1) times the variance of the "
        "components' biases, and falls short of r·Eξ² by (r − 1)(Eξ)². Neither gap is negative.",
        sp.simplify(value - beta - spare * scatter) == 0
        and sp.simplify(r * mixed - value - spare * mean**2) == 0,
    )


CLAIMS = [_second_moment]
