"""The values that each symbol may take, and points among them to try as counterexamples."""

import itertools
import random
from collections.abc import Iterable, Iterator

import sympy as sp

from llpbook import _checks
from llpbook.proof._signs import NON_NEGATIVE, POSITIVE, Domain, Point, is_defined, pieces, signs

# Values of a piece's t, the simplest first: they reach an interval's middle and near both ends.
_SIZES = [sp.Rational(t) for t in ("0", "1", "2", "1/2", "9", "1/9", "999", "1/999")]
_DRAWS = 300  # Enough to cover two symbols' values, and few enough to take about a second.


def read(stated: Domain, symbols: Iterable[sp.Symbol]) -> Domain:
    """Each symbol's true range: the part of its stated interval that its assumptions allow."""
    return {x: _range(x, stated.get(x, sp.Reals)) for x in sorted(symbols, key=str)}


def _range(x: sp.Symbol, stated: sp.Interval) -> sp.Interval:
    own = sp.Interval(0, sp.oo, left_open=bool(x.is_positive)) if x.is_nonnegative else sp.Reals
    span = stated & own if isinstance(stated, sp.Interval) else None
    if not isinstance(span, sp.Interval) or span.free_symbols or span.has(sp.Float):
        _checks.refuse(f"the domain of {x}", stated, f"an Interval in {own} with exact ends")
    return span


def _precedes(low: sp.Expr, high: sp.Expr, strictly: bool) -> bool:
    if low == -sp.oo or high == sp.oo:
        return True
    return signs(high - low) <= (POSITIVE if strictly else NON_NEGATIVE)


def contains(span: sp.Interval, x: sp.Symbol, value: sp.Expr) -> bool:
    """Whether a value is sure to lie in the interval and to meet the symbol's assumptions."""
    return (
        value.is_number
        and is_defined(value, {})
        and sp.check_assumptions(value, against=x) is True
        and _precedes(span.start, value, span.left_open)
        and _precedes(value, span.end, span.right_open)
    )


def _values(x: sp.Symbol, span: sp.Interval) -> Iterator[sp.Expr]:
    for size, sign, piece in itertools.product(_SIZES, (1, -1), pieces(span)):
        if sign < 0 and any(t.is_nonnegative for t in piece.free_symbols):
            continue
        value = piece.xreplace(dict.fromkeys(piece.free_symbols, sign * size))
        if contains(span, x, value):
            yield value


def points(domain: Domain) -> Iterator[Point]:
    """A few hundred points of the domain, the simplest first, and the same ones every time."""
    rows = [list(dict.fromkeys(_values(x, span))) for x, span in domain.items()]
    draw = random.Random(0).randrange
    picks = {tuple(draw(len(row)) for row in rows) for _ in range(_DRAWS) if all(rows)}
    for pick in sorted(picks, key=lambda pick: (sum(pick), pick)):
        yield {x: row[i] for x, row, i in zip(domain, rows, pick, strict=True)}
