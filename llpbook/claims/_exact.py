"""Exact counting that the checks share."""

import functools
import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any


def binomial_mean(n: int, p: Fraction, value: Callable[[int], Any]) -> Fraction:
    """The expectation of value(B) for B ~ Bin(n, p)."""
    up, down = p.numerator, p.denominator - p.numerator
    total = sum(value(j) * math.comb(n, j) * up**j * down ** (n - j) for j in range(n + 1))
    return Fraction(total, p.denominator**n)


def binomial_below(n: int, p: Fraction, limit: Fraction) -> Fraction:
    """P(B < limit) for B ~ Bin(n, p)."""
    return binomial_mean(n, p, lambda count: count < limit)


@functools.cache
def worst_errors(r: int) -> dict[tuple[Fraction, Fraction], Fraction]:
    """For each impurity and proportion error, the most instance error in any confusion table."""
    worst: dict[tuple[int, int], int] = {}
    for positives in range(r + 1):
        for missed in range(positives + 1):
            for invented in range(r - positives + 1):
                key = min(positives, r - positives), abs(invented - missed)
                worst[key] = max(worst.get(key, 0), missed + invented)
    share = [Fraction(j, r) for j in range(r + 1)]
    return {(share[few], share[gap]): share[wrong] for (few, gap), wrong in worst.items()}


def worst_error(r: int, eta: Fraction, epsilon: Fraction) -> Fraction:
    """The most instance error in any (1 − η)-pure bag of size r that is matched to within ε."""
    return max(e for (few, gap), e in worst_errors(r).items() if few <= eta and gap <= epsilon)


def walk(beta: Fraction, r: int, k: int) -> Fraction:
    """P(|S| ≤ k) after r steps that are +1 and −1 with probability β/2 each, and otherwise 0."""

    def balanced(j: int) -> Fraction:
        ups = range(max(0, (j - k + 1) // 2), (j + k) // 2 + 1)
        return Fraction(sum(math.comb(j, up) for up in ups), 2**j)

    return binomial_mean(r, beta, balanced)
