"""What ProportionLogistic chooses for itself."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.datasets import load_breast_cancer

from llpbook import census
from llpbook.learners import ProportionLogistic, ProportionWarning

pytestmark = pytest.mark.filterwarnings("error", "ignore::llpbook.learners.ProportionWarning")


def fit(X, labels, groups, **options):
    ids = pd.factorize(groups)[0]
    y = (np.bincount(ids, labels) / np.bincount(ids))[ids]
    return ProportionLogistic(**options).fit(X, y, bags=ids)


def logistic_problem(spread, seed=0, n=5000):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 9))
    chances = expit(X.sum(axis=1) * spread / 3 - 1)
    return X, rng.random(n) < chances, chances


def test_the_penalty_follows_the_strength_of_the_signal():
    for spread in (0.7, 2, 4):
        X, labels, chances = logistic_problem(spread)
        model = fit(X, labels, np.arange(5000) // 5)
        assert 0.7 * spread < model.alpha_**-0.5 < 1.6 * spread
        assert np.abs(model.predict_proba(X)[:, 1] - chances).mean() < 0.04


def test_columns_may_be_in_any_units(data):
    X = data.X * [1e9, 1e-9, -1, 1e-4] + [0, 0, 1e6, 1]
    plain, other = (fit(A, data.labels, data.ids) for A in (data.X, X))
    assert other.predict_proba(X) == pytest.approx(plain.predict_proba(data.X), abs=1e-6)


def test_swapping_the_classes_swaps_the_predictions(data):
    plain, swapped = (fit(data.X, z, data.ids % 6) for z in (data.labels, 1 - data.labels))
    assert (plain.predict(data.X) == 1 - swapped.predict(data.X)).all()
    assert plain.threshold_ == pytest.approx(1 - swapped.threshold_)


@pytest.mark.parametrize("threshold", [0, 0.2, 0.5, 1])
def test_a_given_threshold_is_applied_to_the_probabilities(data, threshold):
    model = fit(data.X, data.labels, data.ids, threshold=threshold)
    assert model.threshold_ == pytest.approx(threshold)
    assert (model.predict(data.X) == (model.predict_proba(data.X)[:, 1] > threshold)).all()


@pytest.mark.parametrize("count", [2, 5, 50])
def test_useless_columns_nearly_always_leave_the_majority_label(count):
    problems = (logistic_problem(0, seed, 1000) for seed in range(20))
    departs = [fit(X, z, np.arange(1000) % count).predict(X).any() for X, z, _ in problems]
    assert sum(departs) <= 2


def test_bags_that_differ_by_label_converge_and_stay_calibrated():
    X, labels, _ = logistic_problem(2)
    noisy = labels + np.random.default_rng(1).normal(0, 1.5, 5000)
    model = fit(X, labels, pd.qcut(noisy, 6, labels=False))
    chances = model.predict_proba(X)[:, 1]
    for half in (chances > 0.5, chances < 0.5):
        assert chances[half].mean() == pytest.approx(labels[half].mean(), abs=0.05)


def test_raw_measurements_need_no_scaling():
    X, labels = load_breast_cancer(return_X_y=True)
    assert fit(X[::2], labels[::2], np.arange(285) // 5).score(X[1::2], labels[1::2]) > 0.9


def test_on_the_census_it_learns_where_it_can_and_says_where_it_cannot():
    adult, (train, test) = census.load_adult(), census.split()
    X, labels, people = adult.X[train], adult.y[train], adult.frame.iloc[train]
    for column in ("workclass", "hours-per-week"):
        assert fit(X, labels, people[column]).score(adult.X[test], adult.y[test]) > 0.8
    with pytest.warns(ProportionWarning, match="every training row the label 0"):
        assert fit(X, labels, people["sex"]).threshold_ == 1


@pytest.mark.parametrize("n_bags", [4, 120])
def test_a_whole_weight_equals_repeating_the_row(data, n_bags):
    counts, ids = np.random.default_rng(0).integers(4, size=1000), data.ids % n_bags
    y = (np.bincount(ids, data.labels) / np.bincount(ids))[ids]
    counts[ids == 1] = 0
    weighted = ProportionLogistic().fit(data.X, y, ids, sample_weight=counts)
    repeated = ProportionLogistic().fit(*(np.repeat(a, counts, axis=0) for a in (data.X, y, ids)))
    assert weighted.predict_proba(data.X) == pytest.approx(repeated.predict_proba(data.X))
