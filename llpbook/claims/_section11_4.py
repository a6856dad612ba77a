"""Section 11.4: private learning. The budget is ε throughout; the paper later calls it η."""

import itertools
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
import sympy as sp

from llpbook import bags, census, theory
from llpbook._intervals import is_below
from llpbook.claims._claim import claim
from llpbook.claims._exact import binomial_mean
from llpbook.claims._findings import Findings, cited, exact, symbolic, witness
from llpbook.proof import identity, inequality

_claim = partial(claim, section="11.4", page="11-4-privacy")
_ONE = Fraction(1)


def _tables(rows: int, k: int, neighbours: str) -> Any:
    """Pairs of count tables for k sets: every data set of this many rows, and each neighbour."""
    unit = np.eye(2 * k, dtype=int)  # a row is one set and one label
    for cells in itertools.combinations_with_replacement(range(2 * k), rows):
        counts = unit[list(cells)].sum(axis=0)
        for old in set(cells) if neighbours == "change" else [None]:
            yield from ((counts, counts + new - (0 if old is None else unit[old])) for new in unit)


def _worst_loss(k: int, neighbours: str, scale: Any) -> Any:
    return max(theory.privacy_loss(old, new, scale) for old, new in _tables(2, k, neighbours))


@_claim(
    "laplace-mechanism",
    "Theorem 5: Laplace noise gives ε-privacy",
    statement="Adding independent Laplace noise of standard deviation S(f)/ε to each coordinate of "
    "f gives ε-differential privacy, where S(f) is the most that one row can move f.",
    repair="S(f)/ε must be the noise's scale, not its standard deviation, and S(f) must be "
    "measured in the L1 norm, which Definition 3 leaves unnamed.",
)
def _laplace(sd_per_scale: Any = None, move: tuple[int, int] = (1, 1), slack: int = 1) -> Findings:
    b, g = sp.Symbol("b", positive=True), sp.Symbol("g", positive=True)
    sd = sp.sqrt(sp.integrate(g**2 * sp.exp(-g / b) / b, (g, 0, sp.oo)))
    scale = sp.Integer(1) / (sd_per_scale or sd / b)
    # The chance of an output of at least 1, when the count is 1 and when it is 0.
    ratio = sp.Rational(1, 2) / (sp.exp(-1 / scale) / 2)
    yield witness(
        f"Release one count, 0 or 1, at ε = 1. An output of at least 1 is {float(ratio):.2f} times "
        "as likely when the count is 1 as when it is 0, against the e = 2.72 allowed.",
        meets={"the standard deviation is 1/ε": sd.subs(b, scale) == 1},
        breaks=is_below(sp.E, ratio),
    )
    distance = theory.privacy_loss((0, 0), move, _ONE)
    loss = sp.sympify(distance) / sp.sqrt(sum(step**2 for step in move))
    yield witness(
        f"Let one row move f by {move}, and take the scale S(f)/ε with the Euclidean norm. The "
        f"privacy loss is {float(loss):.2f}ε.",
        meets={"the sensitivity is above zero": distance > 0},
        breaks=is_below(1, loss),
    )
    u, v = sp.symbols("u v", nonnegative=True)
    # Each coordinate adds (|z − f′| − |z − f|)/scale. By symmetry let f′ = f + u; z is left of
    # both, between them, or right of both.
    cases = [(0, u, -v), (0, u + v, v), (0, u, u + v)]
    yield symbolic(
        "Wherever the output z lies, |z − f′| − |z − f| is within ±|f − f′|. So the log ratio of "
        "densities is at most the L1 distance over the scale, which is at most ε.",
        all(
            inequality(sign * (abs(z - high) - abs(z - low)), slack * (high - low)).proved
            for (low, high, z), sign in itertools.product(cases, (1, -1))
        ),
        role="condition",
    )


@_claim(
    "composition",
    "Theorem 6: privacy budgets add",
    statement="Running mechanisms that are ε₁-, ε₂-, … private on the same data, each with fresh "
    "randomness, is (ε₁ + ε₂ + …)-private.",
)
def _composition(combine: Callable[..., Any] = sum) -> Findings:
    yield cited("The basic composition theorem of differential privacy; the chapter proves it.")
    budgets = [Fraction(1, 2), Fraction(1, 3)]
    scales = [theory.count_noise_scale(epsilon, 1, "add") for epsilon in budgets]
    outputs = itertools.product([Fraction(z, 2) for z in range(10, 21)], repeat=2)
    worst = max(
        sum((abs(z - 8) - abs(z - 7)) / scale for z, scale in zip(pair, scales, strict=True))
        for pair in outputs
    )
    yield exact(
        "A count of 7 or 8 is released twice, at budgets 1/2 and 1/3. Over the outputs 5, 5½, …, "
        f"10, the largest log ratio of the joint densities is {worst}: the sum is reached.",
        worst == combine(budgets),
    )


@_claim(
    "noise-per-set",
    "Noise of scale k/ε on the counts of k sets",
    statement="For k disjoint sets, Laplace noise of scale k/ε on each set's two label counts "
    "makes the whole release ε-private, because each count has sensitivity 1.",
    repair="Neighbouring data sets must differ by adding or removing a row, or else k ≥ 2; and the "
    "sets must not depend on the data. Scale 1/ε is then enough for an added row, and 2/ε for a "
    "changed one, whatever k is.",
)
def _noise_per_set(k: int = 1, enough: str = "change") -> Findings:
    before, after = np.array([1, 0]), np.array([0, 1])
    loss = theory.privacy_loss(before, after, theory.count_noise_scale(_ONE, k))
    yield witness(
        f"With k = {k}, one person's label flips. Both counts move, and the loss is {loss}ε.",
        meets={"each count moves by 1": abs(before - after).max() == 1},
        breaks=loss > 1,
    )
    yield exact(
        "For k ≤ 4, every data set of two rows and each of its neighbours: the paper's scale loses "
        "at worst ε/k on an added row and 2ε/k on a changed one, and 1/ε and 2/ε lose exactly ε.",
        all(
            _worst_loss(sets, neighbours, theory.count_noise_scale(_ONE, sets, method)) == worst
            for sets in range(1, 5)
            for neighbours, method, worst in [
                ("add", "paper", _ONE / sets),
                ("change", "paper", 2 * _ONE / sets),
                ("add", "add", 1),
                ("change", enough, 1),
            ]
        ),
        role="condition",
    )


@_claim(
    "noisy-proportion",
    "In a large set the noisy proportion is close",
    statement="The gap X between a set's noisy and true proportions is at most "
    "|g₁n₋ − g₂n₊| / |n(n + g₁ + g₂)|, and P(X > θ) ≤ δ once the set's size n is large enough.",
)
def _noisy_proportion(sign: int = -1, size: Any = theory.noisy_proportion_size) -> Findings:
    positives, negatives, t, theta, b = sp.symbols("n_1 n_0 t theta b", positive=True)
    total, n = sp.Symbol("T", positive=True), positives + negatives
    g1, g2 = sp.Symbol("g", real=True), total - n - sp.Symbol("g", real=True)
    yield symbolic(
        "The bound on X is an identity.",
        identity(
            (positives + g1) / total - positives / n,
            (g1 * negatives + sign * g2 * positives) / (n * total),
        ).proved,
    )
    yield symbolic(
        "If both noises are at most t in size then X ≤ t/(n − 2t), which is θ at n = t(2 + 1/θ). "
        "At scale b, one or other noise exceeds t with probability at most 2exp(−t/b).",
        identity(t / (t * (2 + 1 / theta) - 2 * t), theta).proved
        and identity(
            sp.integrate(sp.exp(-total / b) / b, (total, t, sp.oo)), sp.exp(-t / b)
        ).proved,
    )
    cases = itertools.product([Fraction(1, 100), Fraction(1, 2)], [Fraction(1, 20)], [1, 2, 256])
    yield exact(
        "The size n = b(2 + 1/θ)ln(2/δ) is enough for θ = 1/100 and 1/2, δ = 1/20 and b = 1, 2 "
        "and 256.",
        all(
            is_below(2 * sp.exp(-sp.sympify(size(x, delta, scale) / (2 + 1 / x) / scale)), delta)
            for x, delta, scale in cases
        ),
    )


@_claim(
    "most-proportions",
    "Most of the k noisy proportions are close",
    statement="If each of k sets is large enough to miss by more than θ with probability at most "
    "δ, then with probability at least 1 − exp(−2kt²) at most a fraction δ + t of them miss.",
    rests_on=("noisy-proportion",),
)
def _most_proportions(constant: int = 2) -> Findings:
    yield cited("Hoeffding's inequality, the independent case of Azuma's, for the k misses.")

    def tail(k: int, delta: Fraction, t: Fraction) -> Fraction:
        return binomial_mean(k, delta, lambda misses: misses > k * (delta + t))

    shares = [Fraction(1, 20), Fraction(1, 4), Fraction(1, 2)]
    yield exact(
        "The binomial tail is below exp(−2kt²) for k = 1, 4, 16, 64 and 256, with each of δ and t "
        "equal to 1/20, 1/4 or 1/2.",
        all(
            is_below(tail(k, delta, t), sp.exp(sp.sympify(-constant * k * t**2)))
            for k, delta, t in itertools.product([1, 4, 16, 64, 256], shares, shares)
        ),
    )


@_claim(
    "two-phase-privacy",
    "Noise on a learner's counts keeps labels private",
    statement="Counts that a learner predicts from exact bag proportions can be published with "
    "ε-privacy by adding noise. We read this with the only noise that the section gives, that "
    "for counts of sensitivity 1.",
    repair="Add noise of scale 1/ε to each disjoint bag's count of positives before the learner "
    "sees it. Whatever is computed from those counts is ε-private for the labels, though not for "
    "the features.",
)
def _two_phase(positives: tuple[int, int] = (50, 51), budget: Any = 1) -> Findings:
    n, k = 101, 2

    def leaf_counts(count: int) -> list[int]:
        label = min((0, 1), key=lambda constant: abs(constant - Fraction(count, n)))
        return [n * (1 - label), n * label]

    before, after = map(leaf_counts, positives)
    loss = theory.privacy_loss(before, after, theory.count_noise_scale(_ONE, k))
    yield witness(
        f"One bag of {n} people falls in k = {k} leaves, and the learner picks the constant "
        f"classifier nearest to its proportion. Going from {positives[0]} to {positives[1]} "
        f"positives changes every prediction, and the privacy loss is {loss}ε.",
        meets={"one label differs": abs(positives[0] - positives[1]) == 1},
        breaks=loss > 1,
    )
    yield cited("Post-processing cannot increase the privacy loss.", role="repair")
    drawn, scale = bags.whole_groups([0, 0, 0, 1, 1, 2]), theory.count_noise_scale(_ONE, 3, "add")
    labellings = np.array(list(itertools.product([0, 1], repeat=6)))
    worst = max(
        theory.privacy_loss(drawn.counts(labels), drawn.counts(labels ^ flip), scale)
        for labels, flip in itertools.product(labellings, np.eye(6, dtype=int))
    )
    yield exact(
        "For bags of sizes 3, 2 and 1, every labelling and every flip, the worst loss is ε.",
        worst == budget,
        role="repair",
    )


@_claim(
    "k-anonymity",
    "The first phase is k-anonymous",
    statement="A learner that receives unperturbed features, with labels only as bag proportions, "
    "has k-anonymous data: each person's record is shared by at least k people, for some k ≥ 2.",
    repair="Only this remains: a bag of size r that holds both labels is consistent with at least "
    "r labellings, among which every member takes both labels.",
)
def _k_anonymity(group: str = "Preschool", fewest: int = 1) -> Findings:
    adult = census.load_adult()
    _, copies = np.unique(np.packbits(adult.X.toarray() > 0, axis=1), axis=0, return_counts=True)
    labels = adult.y[adult.frame["education"] == group]
    yield witness(
        f"In the census data {np.sum(copies == 1):,} of {len(adult.y):,} feature rows occur once, "
        f"whatever the bags. Labels leak too: the {group} bag has {labels.sum()} positives among "
        f"{len(labels)} people, which gives every one of them away.",
        meets={"the bag has at least two people": len(labels) >= 2},
        breaks=copies.min() < 2 and len(set(labels)) == 1,
    )
    consistent = [
        np.array([y for y in itertools.product([0, 1], repeat=r) if sum(y) == count])
        for r in range(2, 9)
        for count in range(fewest, r)
    ]
    yield exact(
        "Enumerated for every bag with both labels and r ≤ 8.",
        all(len(ys) >= ys.shape[1] and np.ptp(ys, axis=0).all() for ys in consistent),
        role="repair",
    )


@_claim(
    "more-secure",
    "The scheme is more secure, and scales well",
    statement="Building a private structure from proportions is more secure than building it from "
    "labels, and differential privacy is a scalable tool for it. Neither term is defined.",
)
def _more_secure() -> Findings:
    yield from ()


CLAIMS = [
    _laplace,
    _composition,
    _noise_per_set,
    _noisy_proportion,
    _most_proportions,
    _two_phase,
    _k_anonymity,
    _more_secure,
]
