"""A claim with its check, and the result of running that check."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from llpbook.claims import _display
from llpbook.claims._findings import Entry, Findings


class Result(Entry):
    """A claim, and the outcome of running its check.

    Attributes
    ----------
    id, title, section, statement : str
        The claim, its place in the paper (``"ours"`` for an extension) and what it says.
    rests_on : tuple of str
        The ids of the claims that its argument uses.
    repair : str or None
        The missing condition or the corrected statement.
    page : str
        The chapter that holds the general argument, as a file name without its ending.
    findings : tuple of Finding
        What the check found.
    """

    def erratum(self) -> _display.Shown:
        """The statement, the witness and the repair side by side, for display in a notebook."""
        return _display.erratum(self)

    def __str__(self) -> str:
        return _display.text(self)

    def _repr_html_(self) -> str:
        return _display.card(self)

    def _repr_markdown_(self) -> str:
        return _display.markdown(self)


@dataclass(frozen=True)
class Claim:
    """A statement whose check has yet to run."""

    stated: Result
    check: Callable[[], Findings]

    def run(self) -> Result:
        return replace(self.stated, findings=tuple(self.check()))


def claim(
    id: str,
    title: str,
    *,
    section: str,
    page: str,
    statement: str,
    rests_on: tuple[str, ...] = (),
    repair: str | None = None,
) -> Callable[[Callable[[], Findings]], Claim]:
    """Join a statement to the check below it. Its module must then list it in ``CLAIMS``."""
    stated = Result(id, title, section, statement, rests_on, repair, page, ())
    return lambda check: Claim(stated, check)
