"""Every check reaches the verdict that the book reports, and rejects its wrong variants.

Each file in variants/ has EXPECTED, from id to verdict, and WRONG, from id to a list of keyword
arguments that spoil the check: a changed constant, a flipped sign, a witness that is none.
"""

import runpy
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from llpbook import claims

EXPECTED, WRONG = {}, {}
for path in sorted((Path(__file__).parent / "variants").glob("*.py")):
    names = runpy.run_path(str(path))
    EXPECTED |= names["EXPECTED"]
    WRONG |= names["WRONG"]


@pytest.mark.parametrize("id", EXPECTED)
def test_verdict(id):
    assert claims.verify(id).verdict == EXPECTED[id], str(claims.verify(id))


@pytest.mark.parametrize(("id", "n"), [(id, n) for id in WRONG for n in range(len(WRONG[id]))])
def test_wrong_variant_is_rejected(id, n):
    claim = claims._CLAIMS[id]
    assert replace(claim, check=partial(claim.check, **WRONG[id][n])).run().verdict == "failed"


def test_every_check_has_a_wrong_variant():
    assert set(EXPECTED) == set(claims.ids())
    assert {id for id in claims.ids() if claims.verify(id).findings} == {
        id for id in WRONG if WRONG[id]
    }


@pytest.mark.parametrize("id", EXPECTED)
def test_nothing_true_rests_on_something_false(id):
    result = claims.verify(id)
    below = {claims.verify(other).verdict for other in result.rests_on}
    assert result.verdict != "holds" or below <= {"holds"}
