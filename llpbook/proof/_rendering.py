"""Statements as plain text or, when ``rich``, as Markdown with LaTeX. Nothing here judges one."""

import re

import sympy as sp

from llpbook._markup import escape_markdown

_SPELLING = {"epsilon": "ε", "delta": "δ", "log": "ln", "E": "e", "oo": "∞", "**": "^", "*": "·"}


def text(x: sp.Expr) -> str:
    return re.sub(r"\w+|\*\*?", lambda word: _SPELLING.get(word[0], word[0]), str(x))


def _latex(x: sp.Expr) -> str:
    return sp.latex(x, ln_notation=True).replace(r"\epsilon", r"\varepsilon")


def formula(x: sp.Expr, rich: bool) -> str:
    return rf"$\displaystyle {_latex(x)}$" if rich else text(x)


def prose(words: str, rich: bool) -> str:
    return escape_markdown(words) if rich else words


def bold(words: str, rich: bool) -> str:
    return f"**{escape_markdown(words)}**" if rich and words else words


def paragraphs(blocks: list[str], rich: bool) -> str:
    return ("\n\n" if rich else "\n").join(filter(None, blocks))


def slack(lemma: str, at: sp.Expr, times: sp.Expr, rich: bool) -> str:
    """A term of a certificate that comes from a lemma, in words."""
    multiple = "" if times == 1 else f"{formula(times, rich)} times "
    if lemma == "hypothesis":
        return f"{multiple}the slack in the hypothesis"
    return f"{multiple}the slack in the lemma {lemma}, at x = {formula(at, rich)}"


def statement(left: sp.Expr, relation: str, right: sp.Expr, rich: bool) -> str:
    if not rich:
        return f"    {text(left)}\n  {relation} {text(right)}"
    sign = "=" if relation == "=" else r"\le"
    rows = _rows(left, "") + _rows(right, sign)
    if len(text(left) + text(right)) < 16:
        rows = [f"{_latex(left)} &{sign} {_latex(right)}"]
    return "\n".join(["$$", r"\begin{aligned}", " \\\\\n".join(rows), r"\end{aligned}", "$$"])


def _rows(x: sp.Expr, relation: str) -> list[str]:
    """One side of a formula as rows of LaTeX, each short enough for a phone."""
    rows = [f"{relation}{{}} &"]
    width = 0
    for term in sorted(x.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign()):
        plus = " + " if width and not term.could_extract_minus_sign() else " "
        if width and width + len(text(term)) > 32:
            rows.append(r"& \quad {}")
            width = 0
        rows[-1] += plus + _latex(term)
        width += len(text(term))
    return rows
