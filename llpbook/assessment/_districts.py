"""The districts that have a rate: how to fit a model to them, and what their own rates add."""

import warnings

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from sklearn.base import ClassifierMixin
from sklearn.dummy import DummyClassifier

from llpbook._averaging import Matrix, Vector, bag_means
from llpbook.assessment._cells import Ids
from llpbook.assessment._tables import Joined
from llpbook.learners import ProportionLogistic, match_proportions

_REFIT_STEPS = 25  # Most fits settle well within this, and later steps change few labels.
_VAST = 1e15  # The total behind a rate, when the people are a sample of we know not how many.


def _could_be_whole(rates: Vector, sizes: Vector) -> bool:
    """Whether rate × size is a whole count, to within the rates' rounding, in 3 districts of 4."""
    places = next(d for d in range(2, 13) if np.abs(rates - rates.round(d)).max() < 1e-11)
    counts = rates * sizes
    slack = sizes * (10.0**-places / 2 + 1e-7)
    return bool(np.mean(np.abs(counts - counts.round()) <= slack) >= 0.75)


class Districts:
    """Everyone's features, with the rows that have a rate, their districts and their weights.

    Of each district the table holds n people (``sizes``), and the rate counts N (``totals``).
    """

    def __init__(self, X: Matrix, joined: Joined, survey: bool) -> None:
        used = joined.districts[joined.districts["status"] == "used"]
        self.X = X
        self.rows = np.flatnonzero(~np.isnan(joined.rates))
        self.ids = np.unique(joined.home[self.rows], return_inverse=True)[1]
        self.weights = joined.weights[self.rows]
        self.rates = used["published"].to_numpy()
        self.populations = np.bincount(self.ids, self.weights).astype(float)
        self.prior = float(np.average(self.rates, weights=self.populations))
        # A survey's n is Kish's effective size: how many unweighted people would say as much.
        effective = self.populations**2 / np.bincount(self.ids, self.weights**2)
        self.sizes = effective if survey else self.populations
        whole = not survey and ((self.weights % 1).any() or _could_be_whole(self.rates, self.sizes))
        totals = np.where(used["total"].isna(), self.sizes if whole else _VAST, used["total"])
        self.totals = np.where(np.abs(totals - self.sizes) < 0.5, self.sizes, totals)
        # The least and greatest true rate, given that a rate may count only some of the people.
        covered = np.minimum(self.totals / self.sizes, 1)
        self.limits = covered * self.rates, covered * self.rates + (1 - covered)

    def means(self, values: Vector) -> Vector:
        """Each district's mean, given a value for everyone."""
        return bag_means(values[self.rows], self.ids, self.weights)

    def for_everyone(self, values: Vector, default: float) -> Vector:
        """Each person's district's value, or the default if they have no rate."""
        spread = np.full(self.X.shape[0], float(default))
        spread[self.rows] = values[self.ids]
        return spread

    def weights_for(self, sizes: Vector) -> Vector:
        """The rows' weights, scaled so that each district's add up to its size."""
        return self.weights * (sizes / self.populations)[self.ids]

    def fit(self, picked: Ids, max_iter: int = _REFIT_STEPS) -> ClassifierMixin:
        """A model of the picked districts. Each weighs min(n, N) people, each time it is picked."""
        by_district = pd.Series(self.ids).groupby(self.ids).indices
        members = [by_district[district] for district in picked]
        ids = np.repeat(np.arange(len(picked)), [len(places) for places in members])
        places = np.concatenate(members)
        y = self.rates[picked][ids]
        if y.max() == 0 or y.min() == 1:
            return DummyClassifier(strategy="constant", constant=int(y[0])).fit([[0], [0]], [0, 1])
        evidence = self.weights_for(np.minimum(self.sizes, self.totals))[places]
        # The report has its own account of what the learner would warn about.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            model = ProportionLogistic(max_iter=max_iter)
            return model.fit(self.X[self.rows[places]], y, bags=ids, sample_weight=evidence)

    def expected_rates(self, probabilities: Vector) -> Vector:
        """The rate to expect of each district's n people, given a published rate of N.

        It is the model's mean q, moved towards the published rate by the best linear weight

            trust = (t + s / max(n, N)) / (t + s / N + v·|1/n − 1/N|),

        which is 1 when n = N. Within a district, v is the variance of the probabilities and s that
        of the labels about them. The variance t of the district's own effect is set so that the
        squared gaps between q and the rates, each over its denominator, have a mean of 1.
        """
        n = self.sizes
        mismatch = np.abs(1 / n - 1 / self.totals)
        if not mismatch.any():
            return self.rates
        q = self.means(probabilities)
        gaps = self.rates - q
        middle = (q + gaps / 2).clip(1e-9, 1 - 1e-9)
        variance = middle * (1 - middle)  # s + v. All districts are taken to divide it alike.
        scatter = n @ (self.means(probabilities**2) - q**2)
        share = min((scatter + variance.mean()) / ((n - 1).clip(0) @ variance + variance.mean()), 1)
        s = (1 - share) * variance
        noise = s / self.totals + share * variance * mismatch + 1e-24

        def excess(tau: float) -> float:  # An effect τ on the log-odds moves a rate by τ·variance.
            return np.mean(gaps**2 / ((tau * variance) ** 2 + noise)) - 1

        t = (brentq(excess, 0, 1e10) * variance) ** 2 if excess(0) > 0 else 0
        trust = (t + s / np.maximum(n, self.totals)) / (t + noise)
        # The fewer of the n and the N lie among the others: a sample of a 0% district is all 0.
        ends = np.array([self.rates * self.totals / n, 1 - (1 - self.rates) * self.totals / n])
        return (q + trust * gaps).clip(*np.sort(ends, axis=0)).clip(0, 1)

    def predict(self, model: ClassifierMixin) -> Vector:
        """Everyone's probability, from their features and any rate of their district."""
        probabilities = model.predict_proba(self.X)[:, 1].astype(float)
        targets = self.expected_rates(probabilities)[self.ids]
        own = match_proportions(probabilities[self.rows], targets, self.ids, self.weights)
        probabilities[self.rows] = own
        return probabilities
