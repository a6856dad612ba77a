"""What a claim is, and how its verdict follows from what its check finds."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

Evidence: TypeAlias = Literal["symbolic", "exact", "simulated", "cited"]
Role: TypeAlias = Literal["support", "witness", "condition", "repair", "remark"]
_KINDS: tuple[Evidence, ...] = ("symbolic", "exact", "simulated", "cited")


@dataclass(frozen=True)
class Finding:
    """One thing that a check tried to establish, and whether it did.

    Attributes
    ----------
    role : str
        ``support`` argues for the claim as printed and ``witness`` against it. ``condition``
        argues for it under an added condition, and ``repair`` for a changed statement. A
        ``remark`` argues for neither side.
    evidence : str
        ``symbolic``, ``exact``, ``simulated`` or ``cited``.
    text : str
        What was checked, and on which cases.
    passed : bool
        Whether the check succeeded.
    """

    role: Role
    evidence: Evidence
    text: str
    passed: bool

    def __post_init__(self) -> None:
        # A generator or an unevaluated sympy relation is truthy, and must not pass for a result.
        if not isinstance(self.passed, bool | np.bool_):
            raise TypeError(f"a finding needs True or False, not {self.passed!r}: {self.text}")
        object.__setattr__(self, "passed", bool(self.passed))


Findings: TypeAlias = Iterator[Finding]


def symbolic(text: str, passed: bool, role: Role = "support") -> Finding:
    """Established by algebra, for all values of the parameters."""
    return Finding(role, "symbolic", text, passed)


def exact(text: str, passed: bool, role: Role = "support") -> Finding:
    """Established in rational or interval arithmetic, on the cases that the text names."""
    return Finding(role, "exact", text, passed)


def simulated(text: str, passed: bool) -> Finding:
    """Seen in a seeded simulation. That proves nothing, so it is always a remark."""
    return Finding("remark", "simulated", text, passed)


def cited(text: str, role: Role = "support") -> Finding:
    """A named textbook result that we rely on and do not check."""
    return Finding(role, "cited", text, True)


def witness(
    text: str, *, meets: Mapping[str, bool], breaks: bool, evidence: Evidence = "exact"
) -> Finding:
    """A counterexample. It must meet each named hypothesis and break the conclusion."""
    parts = [Finding("witness", evidence, name, met) for name, met in meets.items()]
    parts.append(Finding("witness", evidence, "a broken conclusion", breaks))
    missing = [part.text for part in parts if not part.passed]
    if missing:
        text += f" This is no counterexample. It lacks: {'; '.join(missing)}."
    elif meets:
        text += f" Hypotheses confirmed: {'; '.join(meets)}."
    return Finding("witness", evidence, text, not missing)


@dataclass(frozen=True)
class Entry:
    """A claim, its findings and their verdict. ``Result`` adds the ways to display it."""

    id: str
    title: str
    section: str
    statement: str
    rests_on: tuple[str, ...]
    repair: str | None
    page: str
    findings: tuple[Finding, ...]

    @property
    def verdict(self) -> str:
        """``holds``, ``conditional``, ``refuted`` or ``unchecked``; ``failed`` if the check broke.

        A check fails when any finding does, when it argues for both sides, or when the claim's
        repair and the evidence for it do not come together.
        """
        roles = {f.role for f in self.findings if f.evidence != "simulated"} - {"remark"}
        mended = bool(roles & {"condition", "repair"})
        if not all(f.passed for f in self.findings) or mended != bool(self.repair):
            return "failed"
        if "witness" not in roles:
            return "failed" if mended else "holds" if roles else "unchecked"
        if "support" in roles:
            return "failed"
        return "conditional" if "condition" in roles else "refuted"

    @property
    def evidence(self) -> list[str]:
        """The kinds of evidence among the findings."""
        return [kind for kind in _KINDS if any(f.evidence == kind for f in self.findings)]

    @property
    def witness(self) -> str | None:
        """The counterexample, if the check has one."""
        return " ".join(f.text for f in self.findings if f.role == "witness") or None

    def to_dict(self) -> dict[str, Any]:
        """Everything above, ready for ``json.dumps``."""
        outcome = {"verdict": self.verdict, "evidence": self.evidence, "witness": self.witness}
        return {"id": self.id} | outcome | asdict(self)
