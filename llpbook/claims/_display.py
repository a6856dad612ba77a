"""A result as text for a terminal, as HTML for a notebook, and as Markdown for print."""

import re
import textwrap
from dataclasses import dataclass
from html import escape

from llpbook._markup import escape_markdown
from llpbook.claims._findings import Entry, Finding

# White text on each of these has a contrast of at least 4.5 to 1.
COLOURS = {
    "holds": "#00705A",
    "conditional": "#8A5A00",
    "refuted": "#B3261E",
    "unchecked": "#5F6368",
    "failed": "#6A1B9A",
}
_ROLES = {
    "support": "Support",
    "witness": "Witness",
    "condition": "With the condition",
    "repair": "Repair",
    "remark": "Remark",
}


@dataclass(frozen=True, repr=False)
class Shown:
    """Something to look at, in each of the three forms."""

    text: str
    html: str
    markdown: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html

    def _repr_markdown_(self) -> str:
        return self.markdown


def _heading(finding: Finding) -> str:
    return f"{'' if finding.passed else 'FAILED. '}{_ROLES[finding.role]} ({finding.evidence})"


def _paragraphs(result: Entry) -> list[tuple[str, str]]:
    repaired = [("Repaired", result.repair)] if result.repair else []
    findings = [(_heading(finding), finding.text) for finding in result.findings]
    return [("Statement", result.statement), *repaired, *findings]


def evidence(result: Entry) -> str:
    return ", ".join(result.evidence) or "none"


def badge(verdict: str) -> str:
    style = f"background:{COLOURS[verdict]};color:#fff;border-radius:.8em;padding:.1em .65em"
    return f'<span style="{style};font-size:.85em;font-weight:600">{verdict}</span>'


def text(result: Entry) -> str:
    lines = [f"{result.id}: {result.verdict} ({result.title}; evidence: {evidence(result)})"]
    for heading, body in _paragraphs(result):
        lines += textwrap.wrap(
            f"{heading}: {body}", 96, initial_indent="  ", subsequent_indent="    "
        )
    return "\n".join(lines)


def _unbroken(words: str) -> str:
    """Keep both sides of an operator on one line."""
    return re.sub(r" ([=≤≥<>−+]) ", "\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", words)


def _html(paragraphs: list[tuple[str, str]]) -> str:
    return "".join(
        f'<p style="margin:.4em 0"><b>{heading}.</b> {escape(_unbroken(body))}</p>'
        for heading, body in paragraphs
    )


def _frame(result: Entry, links: str, body: str, anchor: str = "") -> str:
    return (
        f'<div class="llp-claim"{anchor} style="border-left:4px solid {COLOURS[result.verdict]};'
        f'padding:.3em .8em;margin:.4em 0">{badge(result.verdict)} <b>{escape(result.title)}</b> · '
        f"evidence: {evidence(result)} · {links}{body}</div>"
    )


def _link(page: str, words: str, id: str = "") -> str:
    return f'<a href="{page}.ipynb{id and "#" + id}">{words}</a>'


def _checked(result: Entry) -> str:
    return f"<details><summary>What was checked</summary>{_html(_paragraphs(result))}</details>"


def card(result: Entry) -> str:
    """The verdict, as it stands under a statement in a chapter."""
    return _frame(result, _link("ledger", "ledger entry", result.id), _checked(result))


def entry(result: Entry) -> str:
    """The ledger page's entry, to which the cards link."""
    links = [f"<code>{result.id}</code>", _link(result.page, "chapter")]
    if result.witness:
        links.append(_link("errata", "erratum", result.id))
    if result.rests_on:
        links.append("rests on " + ", ".join(_link("ledger", id, id) for id in result.rests_on))
    statement, *checked = _paragraphs(result)
    body = f"{_html([statement])}<details><summary>What was checked</summary>{_html(checked)}"
    return _frame(result, " · ".join(links), f"{body}</details>", f' id="{result.id}"')


def erratum(result: Entry) -> Shown:
    parts = [
        ("As printed", result.statement),
        ("Witness", result.witness or "None."),
        ("Repaired", result.repair or "We know of no repair."),
    ]
    # A longer text gets a wider column.
    columns = "".join(
        f'<div style="flex:{len(part[1]) ** 2} 1 12em;min-width:0">{_html([part])}</div>'
        for part in parts
    )
    body = f'<div style="display:flex;flex-wrap:wrap;gap:0 1.2em;font-size:.92em">{columns}</div>'
    links = f"{_link(result.page, 'chapter')} · {_link('ledger', 'ledger entry', result.id)}"
    return Shown(text(result), _frame(result, links, body), _markdown(result, parts))


def _markdown(result: Entry, paragraphs: list[tuple[str, str]]) -> str:
    return "\n\n".join(
        [markdown(result), *(f"*{h}.* {escape_markdown(body)}" for h, body in paragraphs)]
    )


def markdown(result: Entry) -> str:
    title = escape_markdown(result.title)
    return f"**Verdict: {result.verdict}.** {title} (`{result.id}`; evidence: {evidence(result)})."


def long_markdown(result: Entry) -> str:
    return _markdown(result, _paragraphs(result))
