"""Steps joined end to end: from a ≤ b and b ≤ c, it follows that a ≤ c."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import sympy as sp

from llpbook.proof import _domains, _rendering
from llpbook.proof._checker import Step, show
from llpbook.proof._rendering import text
from llpbook.proof._signs import Domain


@dataclass(frozen=True)
class Proof:
    """A chain of steps that should show start ≤ end. It displays as LaTeX in a notebook.

    Attributes
    ----------
    steps, conditions : sequence of Step
        Each step must start where the last one ended. Side conditions must be proved too.
    domain, given
        As for ``inequality``. No step may assume more.
    cited : sequence of str
        Results that the argument uses and that are not checked here.
    statement : str
        What the chain is meant to show, in words.
    """

    start: sp.Expr
    end: sp.Expr
    steps: Sequence[Step]
    domain: Domain = field(default_factory=dict)
    given: Sequence[sp.Expr] = ()
    conditions: Sequence[Step] = ()
    cited: Sequence[str] = ()
    statement: str = ""

    def _labelled(self) -> list[tuple[str, Step]]:
        numbered = [(f"Step {n}", step) for n, step in enumerate(self.steps, 1)]
        return numbered + [("Side condition", step) for step in self.conditions]

    @property
    def fault(self) -> str | None:
        """The first thing wrong with the chain, naming its step; None if the chain closes."""
        reached = self.start
        for n, step in enumerate(self.steps, 1):
            if step.left != reached:
                return f"Step {n} does not start at {text(reached)}"
            reached = step.right
        for label, step in self._labelled():
            name = f"{label} ({step.title})" if step.title else label
            if not step.proved:
                return f"{name} is {step.status}: {step.reason}"
            domain = _domains.read(self.domain, step.domain)
            is_covered = all(domain[x].is_subset(step.domain[x]) for x in step.domain)
            if not (is_covered and set(step.given) <= set(self.given)):
                return f"{name} assumes more than the chain does"
        return None if self.steps and reached == self.end else f"No step reaches {text(self.end)}"

    @property
    def proved(self) -> bool:
        """Whether the steps join up and all are proved. A proof's truth value is the same."""
        return self.fault is None

    def __bool__(self) -> bool:
        return self.proved

    def _show(self, rich: bool) -> str:
        verdict = "The chain closes." if self.proved else "The chain does not close."
        fault = f" {self.fault}." if self.fault else ""
        blocks = [
            _rendering.prose(self.statement, rich),
            _rendering.bold(verdict, rich) + _rendering.prose(fault, rich),
            *(_rendering.prose(f"Cited, not checked: {result}", rich) for result in self.cited),
            *(show(step, rich, label) for label, step in self._labelled()),
        ]
        return "\n\n".join(filter(None, blocks))

    def __str__(self) -> str:
        return self._show(rich=False)

    def _repr_markdown_(self) -> str:
        return self._show(rich=True)
