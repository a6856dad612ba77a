"""A checker for chains of identities and inequalities, for all values in a stated domain.

A step comes out ``proved``, ``refuted`` or ``undecided``. Only algebra proves a step, and only
a point checked in interval arithmetic refutes one. Floats are refused. Expressions are built
from symbols, fractions, e, π, sums, products, powers, ``exp``, ``log`` and ``Abs``.

A domain maps symbols to ``sympy.Interval``. Each symbol is also held to its own assumptions,
such as ``positive`` or ``integer``, and one that is left out takes any real value they allow.
"""

from llpbook.proof._chain import Proof
from llpbook.proof._checker import Lemma, Step, identity, inequality

__all__ = ["Lemma", "Proof", "Step", "identity", "inequality"]
