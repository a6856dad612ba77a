import itertools

import numpy as np
import pytest
from scipy import stats

from llpbook import bags, theory


def estimates(up, down, sizes, repeats, seed):
    """Estimates from multinomial counts of the two kinds of mistake."""
    rng = np.random.default_rng(seed)
    for _ in range(repeats):
        counts = rng.multinomial(sizes, [up, down, 1 - up - down])
        yield theory.estimate_instance_error(counts[:, 0] / sizes, counts[:, 1] / sizes, sizes)


@pytest.mark.parametrize("r", [2, 10, 100])
@pytest.mark.parametrize(("up", "down"), [(0.075, 0.075), (0.02, 0.2), (0.01, 0), (0.4, 0.3)])
def test_coverage_at_100_bags(r, up, down):
    found = estimates(up, down, np.full(100, r), 1000, seed=r)
    assert np.mean([e.low <= up + down <= e.high for e in found]) >= 0.93


def test_coverage_with_unequal_sizes():
    sizes = np.random.default_rng(0).integers(1, 60, size=100)
    assert np.mean([e.low <= 0.2 <= e.high for e in estimates(0.15, 0.05, sizes, 1000, 1)]) >= 0.93


@pytest.mark.parametrize("r", [2, 100])
def test_interval_is_informative(r):
    found = estimates(0.075, 0.075, np.full(1000, r), 50, seed=0)
    assert 0.012 < np.mean([(e.high - e.low) / 2 for e in found]) < 0.021


def test_estimate_is_unbiased_by_enumeration():
    # With one kind of mistake and these sizes the estimate never leaves [0, 1], so is not clipped.
    sizes, beta, mean = np.array([1, 2, 2]), 0.3, 0.0
    for counts in itertools.product(*(range(r + 1) for r in sizes)):
        chance = stats.binom.pmf(counts, sizes, beta).prod()
        mean += chance * theory.estimate_instance_error(counts / sizes, [0, 0, 0], sizes).estimate
    assert mean == pytest.approx(beta, abs=1e-12)


def test_bags_of_one_give_wilsons_interval():
    wrong = np.arange(2000) < 300
    ours = theory.estimate_instance_error(wrong, np.zeros(2000), 1)
    wilson = stats.binomtest(300, 2000).proportion_ci(method="wilsoncc")
    assert (ours.estimate, ours.low, ours.high) == pytest.approx((0.15, *wilson), abs=1e-4)


def test_overstates_for_a_mixture_and_fails_on_lemma_2():
    def estimate(drawn):
        shares = drawn.bags.proportions
        return theory.estimate_instance_error(shares(drawn.predicted), shares(drawn.labels), 10)

    mixed = estimate(bags.mixture(0.5, [0.1, 0], [0, 0.1], 4000, 10, rng=0))
    assert mixed.low < 0.1 + 9 * 0.1**2 < mixed.high
    assert estimate(bags.lemma2(1000, 10, 0.5)).high < 0.001


def test_warns_of_averaged_probabilities():
    with pytest.warns(UserWarning, match="predicted times bag_size"):
        theory.estimate_instance_error([0.37, 0.52], [0.5, 0.5], 2)
