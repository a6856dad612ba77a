"""How findings become a verdict, and how results are shown."""

import json

import pytest

from llpbook import claims
from llpbook.claims import Result
from llpbook.claims._findings import cited, exact, simulated, symbolic, witness

GOOD = witness("A case.", meets={"it is pure": True}, breaks=True)


def result(*findings, repair=None, id="a", rests_on=(), statement="x < y"):
    return Result(id, "Title", "5", statement, rests_on, repair, "page", findings)


@pytest.mark.parametrize(
    ("findings", "repair", "verdict"),
    [
        ([], None, "unchecked"),
        ([simulated("", True)], None, "unchecked"),
        ([exact("", True, "remark")], None, "unchecked"),
        ([symbolic("", True), simulated("", True)], None, "holds"),
        ([cited("")], None, "holds"),
        ([GOOD], None, "refuted"),
        ([GOOD, exact("", True, "repair")], "Mended.", "refuted"),
        ([GOOD, exact("", True, "condition")], "If so.", "conditional"),
        ([symbolic("", True), simulated("", False)], None, "failed"),
        ([GOOD], "A repair that nothing checks.", "failed"),
        ([exact("", True, "condition")], "A condition that nothing needs.", "failed"),
        ([GOOD, exact("", True)], None, "failed"),
        ([witness("", meets={"it is pure": False}, breaks=True)], None, "failed"),
        ([witness("", meets={"it is pure": True}, breaks=False)], None, "failed"),
    ],
)
def test_the_verdict_follows_from_the_findings(findings, repair, verdict):
    assert result(*findings, repair=repair).verdict == verdict


def test_something_merely_truthy_is_not_an_outcome():
    with pytest.raises(TypeError, match="True or False"):
        exact("", (n > 5 for n in range(3)))


def test_a_false_witness_says_what_it_lacks():
    assert "lacks: it is pure" in witness("", meets={"it is pure": False}, breaks=True).text


def test_json_keeps_verdict_and_evidence_apart():
    loaded = json.loads(json.dumps(result(GOOD, simulated("", True)).to_dict()))
    assert (loaded["verdict"], loaded["evidence"]) == ("refuted", ["exact", "simulated"])


def test_text_is_escaped_in_every_view():
    shown = result(GOOD, statement="0 <b> $1")
    for view in (shown, shown.erratum(), claims.Ledger((shown,)).entries()):
        assert "0 &lt;b&gt; $1" in view._repr_html_()
    assert r"0 \<b\> \$1" in shown.erratum()._repr_markdown_()


def test_the_graph_puts_each_claim_right_of_what_it_rests_on():
    results = (
        result(GOOD, id="top", rests_on=("middle", "base")),
        result(cited(""), id="middle", rests_on=("base",)),
        result(cited(""), id="base"),
        result(id="alone"),
    )
    texts = claims.Ledger(results).graph().axes[0].texts
    places = {text.get_text(): text.get_position() for text in texts if text.get_text()}
    assert places["✓ base"][0] < places["✓ middle"][0] < places["✗ top"][0]
    assert len(set(places.values())) == 4
    assert len(texts) - len(places) == 2  # the arrows; base to top is implied


def test_unknown_ids_get_near_matches():
    with pytest.raises(ValueError, match="did you mean theorem-2"):
        claims.verify("Theorem 2")
