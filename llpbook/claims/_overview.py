"""Many results at once: their table, their counts and the graph of what rests on what."""

import itertools
from collections import Counter
from dataclasses import dataclass
from html import escape
from typing import Any

from llpbook.claims import _display
from llpbook.claims._claim import Result

_MARKS = {"holds": "✓", "conditional": "◐", "refuted": "✗", "unchecked": "?", "failed": "!"}


@dataclass(frozen=True)
class Ledger:
    """The results of many checks. It displays and prints as a table.

    Attributes
    ----------
    results : tuple of Result
    """

    results: tuple[Result, ...]

    @property
    def counts(self) -> Counter[str]:
        """How many claims have each verdict."""
        return Counter(result.verdict for result in self.results)

    def entries(self) -> _display.Shown:
        """Every entry in full, for display in a notebook."""
        return _display.Shown(
            text="\n\n".join(map(str, self.results)),
            html="".join(map(_display.entry, self.results)),
            markdown="\n\n".join(map(_display.long_markdown, self.results)),
        )

    def graph(self) -> Any:
        """A figure of the claims, coloured by verdict, with an arrow from each to its users."""
        from llpbook._canvas import GREY, canvas

        places = _places(self.results)
        width, height = (max(place[axis] for place in places.values()) + 1 for axis in (0, 1))
        alt = (
            f"The claims as boxes, with arrows from each to those that rest on it. {self._tally()}"
        )
        figure, ax = canvas(alt, size=(7.8, 0.6 + 0.3 * height))
        ax.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5))
        ax.set_axis_off()
        boxes = {}
        for result in self.results:
            box = {"boxstyle": "round,pad=0.3", "lw": 0, "fc": _display.COLOURS[result.verdict]}
            label = f"{_MARKS[result.verdict]} {result.id}"
            style = {"ha": "center", "va": "center", "color": "white", "size": 8, "bbox": box}
            boxes[result.id] = ax.text(*places[result.id], label, zorder=4, **style)
        arrow = {"arrowstyle": "-|>", "color": GREY, "shrinkA": 3, "shrinkB": 3, "lw": 0.9}
        for result in self.results:
            implied = {id for r in self.results if r.id in result.rests_on for id in r.rests_on}
            for base in (id for id in result.rests_on if id in boxes and id not in implied):
                ends = {"xycoords": boxes[result.id], "textcoords": boxes[base]}
                ax.annotate("", (0, 0.5), (1, 0.5), arrowprops=arrow, **ends)
        for verdict in filter(self.counts.get, _MARKS):
            key = f"{_MARKS[verdict]} {verdict}"
            ax.plot([], [], "s", color=_display.COLOURS[verdict], label=key)
        figure.legend(loc="outside upper center", ncols=5, frameon=False)
        return figure

    def _tally(self) -> str:
        parts = [f"{self.counts[verdict]} {verdict}" for verdict in _MARKS if self.counts[verdict]]
        return f"{len(self.results)} claims: {', '.join(parts)}."

    def __str__(self) -> str:
        rows = [("id", "section", "verdict", "evidence")]
        rows += [(r.id, r.section, r.verdict, _display.evidence(r)) for r in self.results]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([*lines, "", self._tally()])

    def _repr_html_(self) -> str:
        cell = '<td style="text-align:left">'
        rows = "".join(
            f'<tr>{cell}{r.section}</td>{cell}<a href="ledger.ipynb#{r.id}">{escape(r.title)}</a>'
            f"</td>{cell}{_display.badge(r.verdict)}</td>{cell}{_display.evidence(r)}</td></tr>"
            for r in self.results
        )
        names = ("Section", "Claim", "Verdict", "Evidence")
        head = "".join(f'<th style="text-align:left">{name}</th>' for name in names)
        table = f'<table class="table"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>'
        return f"{table}<p>{self._tally()}</p>"

    def _repr_markdown_(self) -> str:
        rows = [
            f"| {r.section} | {r.id} | {r.verdict} | {_display.evidence(r)} |" for r in self.results
        ]
        head = ["| Section | Claim | Verdict | Evidence |", "|---|---|---|---|"]
        return "\n".join([*head, *rows, "", self._tally()])


def _places(results: tuple[Result, ...]) -> dict[str, tuple[int, float]]:
    """A column and a row for each claim: connected families first, then those that stand alone."""
    ids = [result.id for result in results]
    bases = {r.id: [id for id in r.rests_on if id in ids] for r in results}
    family = {id: {id} for id in ids}
    for id in ids:
        joined = family[id].union(*(family[base] for base in bases[id]))
        family |= dict.fromkeys(joined, joined)

    def depth(id: str) -> int:
        return max((depth(base) + 1 for base in bases[id]), default=0)

    places: dict[str, tuple[int, float]] = {}
    top = 0.0
    for first in ids:
        if first in places or len(family[first]) == 1:
            continue
        members = sorted((id for id in ids if id in family[first]), key=depth)
        columns = [list(column) for _, column in itertools.groupby(members, depth)]
        tallest = max(map(len, columns))
        for x, column in enumerate(columns):
            column.sort(key=lambda id: sum(places[b][1] for b in bases[id]) / (len(bases[id]) or 1))
            start = top + (tallest - len(column)) / 2
            places |= {id: (x, start + row) for row, id in enumerate(column)}
        top += tallest + 0.6
    width = max([3, *(x + 1 for x, _ in places.values())])
    alone = [id for id in ids if id not in places]
    return places | {id: (i % width, top + 0.4 + i // width) for i, id in enumerate(alone)}
