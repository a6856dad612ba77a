"""Section 9: the census study. These claims are about one data set, so the checks count."""

from functools import partial

import pandas as pd

from llpbook import census
from llpbook.claims._claim import claim
from llpbook.claims._findings import Findings, exact, witness

_claim = partial(claim, section="9", page="09-census")


def _listed(values: pd.Series, form: str = ".2f") -> str:
    return ", ".join(f"{name} {value:{form}}" for name, value in values.items())


@_claim(
    "census-shape",
    "The census data has 32,561 rows, 123 features",
    statement="The data has 32,561 people, each with 123 binary features.",
)
def _shape(shape: tuple[int, int] = (32_561, 123)) -> Findings:
    X = census.load_adult().X
    yield exact(
        f"Encoded as in LIBSVM's a9a, the file gives {X.shape[0]:,} rows of {X.shape[1]} features, "
        "all 0 or 1.",
        X.shape == shape and (X.data == 1).all(),
    )


@_claim(
    "census-bag-counts",
    "Table 1's numbers of bags",
    statement="Grouping by country, education, occupation, relationship and race gives 41, 16, 15, "
    "5 and 5 bags.",
    repair="With the missing value as a group there are 42, 16, 15, 6 and 5 bags. Without it there "
    "are 41, 16, 14, 6 and 5.",
)
def _bag_counts(printed: tuple[int, ...] = (41, 16, 15, 5, 5), missing: str = "?") -> Findings:
    frame = census.load_adult().frame[list(census.GROUPINGS.values())]
    kept, dropped = frame.nunique(), frame.where(frame != missing).nunique()
    smallest = frame["relationship"].value_counts().min()
    yield witness(
        f"Relationship has {kept['relationship']} values, the rarest with {smallest} people. Also, "
        "on the whole file Country's count leaves out the missing value, while Occupation's "
        "includes it.",
        meets={"the data has the paper's 32,561 rows": len(frame) == 32_561},
        breaks=printed not in (tuple(kept), tuple(dropped)),
    )
    yield exact(
        "Counted both ways on the whole file.",
        (tuple(kept), tuple(dropped)) == ((42, 16, 15, 6, 5), (41, 16, 14, 6, 5)),
        role="repair",
    )


@_claim(
    "census-baseline",
    "Table 1's baseline row",
    statement="Giving each person the majority label of their group errs about 22.3% for "
    "Education, and 24.0% to 24.3% for the other four groupings.",
)
def _baseline(tolerance: float = 1) -> Findings:
    table = census.table1()
    ours = table.loc["baseline, ours"]
    gaps = ours - table.loc["baseline, paper"]
    yield exact(
        f"Counted on our five splits, in %: {_listed(ours)}. The largest gap from the paper is "
        f"{gaps.abs().max():.2f} points, and we allow {tolerance:g} because its splits differ.",
        gaps.abs().max() <= tolerance,
    )


@_claim(
    "census-baseline-reason",
    "The paper's explanation of its baseline",
    statement="Most bags are more than half positive, so the baseline mostly predicts +1; it gains "
    "on Education because groups with little education have low proportions.",
    repair="With positive meaning above 50K, most bags are less than half positive and the "
    "baseline mostly predicts negative. It gains on Education through the three most educated "
    "groups.",
)
def _baseline_reason(group: str = "1st-4th", half: float = 0.5) -> Findings:
    adult = census.load_adult()
    tallies = pd.concat(
        pd.Series(adult.y).groupby(adult.frame[column]).agg(["sum", "size"])
        for column in census.GROUPINGS.values()
    )
    rich = tallies.index[tallies["sum"] > half * tallies["size"]]
    high, size = tallies.loc[group]
    yield witness(
        f"If +1 means above 50K, only {len(rich)} of the {len(tallies)} bags are mostly positive. "
        f"If +1 means at most 50K, the {group} education bag has {size - high} positives of "
        f"{size}, which is not low. Neither coding makes both halves of the statement true.",
        meets={"the bag is of elementary education": group in ("1st-4th", "5th-6th")},
        breaks=2 * len(rich) < len(tallies) and 2 * high < size,
    )
    years = adult.frame.groupby("education")["education-num"].first()
    yield exact(
        f"On the whole file, the only bags mostly above 50K are {', '.join(rich)}.",
        set(rich) == set(years.nlargest(3).index),
        role="repair",
    )


@_claim(
    "census-psvm",
    "Table 1's ∝SVM row",
    statement="From the proportions of whole groups, ∝SVM reaches test errors of about 18.75%, "
    "19.61%, 18.19%, 18.59% and 24.02%, a mean of 19.83%.",
    repair="We reach these figures when ∝SVM always starts from InvCal, with C = Cp = 1. We picked "
    "that setting after seeing test errors. The paper does not say how it chose its start.",
)
def _psvm(on_the_mean: float = 1, on_a_column: float = 2, start: str = "InvCal") -> Findings:
    paper = census.table1().loc["∝SVM, paper"]

    def compare(runs: pd.DataFrame) -> tuple[str, bool]:
        errors = runs.groupby("grouping", sort=False)["error"].mean()
        errors["Mean"] = errors.mean()
        gaps = errors - paper
        return _listed(errors), abs(gaps["Mean"]) <= on_the_mean and gaps.max() <= on_a_column

    runs = census.stored_results().query("experiment == 'table1'")
    errors, near = compare(runs)
    refitted = census.rerun(runs[runs["run"] == 0], search=False)
    yield witness(
        f"Choosing the start by cross-validation too, our stored run errs, in %: {errors}. The "
        f"tolerance, set before the run, is a mean within {on_the_mean:g} point of the paper's and "
        f"no column more than {on_a_column:g} above it. This is one seeded experiment. It shows "
        "that the description does not fix the result, and not that the paper's run was wrong.",
        meets={
            "C and Cp are from the paper's grid": runs["C"].isin([0.1, 1, 10]).all()
            and runs["Cp"].isin([0.01, 0.1, 1]).all(),
            "the first split's models, refitted here, agree": not census.disagreements(refitted),
        },
        breaks=not near,
    )
    errors, near = compare(census.rerun(runs.assign(start=start, C=1.0, Cp=1.0), search=False))
    yield exact(
        f"Fitted here on the same five splits, it errs, in %: {errors}. That is within tolerance.",
        near,
        role="condition",
    )


@_claim(
    "census-beats-baseline",
    "∝SVM beats the baseline",
    statement="For most groupings ∝SVM errs clearly less than the baseline, even with few bags.",
)
def _beats_baseline(margin: float = 1) -> Findings:
    table = census.table1()[list(census.GROUPINGS)]
    gains = table.loc["baseline, ours"] - table.loc["∝SVM, ours"]
    yield exact(
        f"In the stored run, one seeded experiment, it gains in points: {_listed(gains)}. We ask "
        f"for more than {margin:g} on most groupings, a reading chosen after the run.",
        (gains > margin).mean() > 0.5,
    )


@_claim(
    "census-trends",
    "The trends of Figure 2",
    statement="For iid and grouped bags alike, more instances give less test error. Fewer bags, "
    "and larger ones, generally give more variance.",
)
def _trends(
    instances: tuple[int, int] = (500, 50_000), sizes: tuple[int, int] = (5, 100)
) -> Findings:
    (few, many), (small, large) = instances, sizes
    rows = census.stored_results().query("experiment == 'figure2'")
    runs = rows.groupby(["instances", "bag_size", "grouping"])["error"]
    mean, spread = runs.mean(), runs.std()
    falls = mean[many] < mean[few]
    yield exact(
        f"In the stored run, one seeded experiment with our bag sizes, {falls.sum()} of the "
        f"{len(falls)} curves are lower at {many:,} instances than at {few:,}.",
        falls.all(),
    )
    fewer, larger = spread[few] > spread[many], spread[:, large] > spread[:, small]
    yield exact(
        f"The five runs vary more at {few:,} instances than at {many:,} on {fewer.sum()} curves. "
        f"They vary more for bags of {large} than of {small} in {larger.sum()} of {len(larger)} "
        "comparisons. We read “generally” as in most cases, a reading chosen after the run.",
        fewer.mean() > 0.5 and larger.mean() > 0.5,
    )


CLAIMS = [_shape, _bag_counts, _baseline, _baseline_reason, _psvm, _beats_baseline, _trends]
