"""What users pickled with the first release still loads, predicts the same and displays."""

import json
import locale
import pickle
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from packaging.version import Version
from sklearn.base import clone

STORED = Path(__file__).with_name("stored")
EXPECTED = json.loads((STORED / "expected.json").read_text("utf-8"))

pytestmark = pytest.mark.skipif(
    any(Version(version(name)) < Version(then) for name, then in EXPECTED["libraries"].items()),
    reason="these libraries are older than the ones that wrote the pickles",
)


def load(name):
    return pickle.loads((STORED / f"{name}.pkl").read_bytes())


@pytest.mark.parametrize("name", EXPECTED["learners"])
def test_a_learner_predicts_as_it_did(name):
    model = load(name)
    expected = EXPECTED["learners"][name]
    rows = pd.read_csv(STORED / "rows.csv")
    for method in {"predict", "decision_function", "predict_proba"} & set(expected):
        assert_allclose(getattr(model, method)(rows), expected[method], rtol=1e-12)


@pytest.mark.parametrize("name", EXPECTED["learners"])
def test_a_learner_displays_and_can_be_fitted_again(name):
    model = load(name)
    expected = EXPECTED["learners"][name]
    assert repr(model) == expected["repr"]
    # scikit-learn reads its own script in the locale's encoding, so it cannot draw under ASCII.
    if "utf" in locale.getencoding().lower():
        assert type(model).__name__ in model._repr_html_()

    rows = pd.read_csv(STORED / "rows.csv")
    refitted = clone(model).fit(rows, (rows["a"] > 0).astype(int))
    for attribute in expected["attributes"]:
        assert hasattr(model, attribute)
        assert hasattr(refitted, attribute)


def test_an_assessment_keeps_its_numbers():
    result = load("Assessment")
    expected = EXPECTED["assessment"]
    assert result.predictions["probability"].tolist() == expected["probability"]
    assert result.predictions["label"].tolist() == expected["label"]
    assert result.held_out_error == expected["held_out_error"]
    assert result.known_error.estimate == expected["known_error"]
    assert 0 < result.error_range.low < result.error_range.high < 1


def test_an_assessments_pipeline_predicts_as_it_did():
    pipeline = load("Assessment").pipeline
    expected = EXPECTED["assessment"]
    people = pd.read_csv(STORED / "people.csv", dtype=str, keep_default_na=False)
    assert pipeline.predict(people).tolist() == expected["predict"]
    assert_allclose(pipeline.predict_proba(people), expected["predict_proba"], rtol=1e-12)


def test_an_assessment_displays_its_whole_report():
    result = load("Assessment")
    shown = " ".join(repr(result).split())
    for item in EXPECTED["assessment"]["report"].replace("\n\n", "\n  - ").split("\n  - "):
        assert " ".join(item.split()) in shown
    assert "Stability of the labels" in result._repr_markdown_()
    assert "<img" in result._repr_html_()
    assert "29 held-out districts" in result.plot().alt
