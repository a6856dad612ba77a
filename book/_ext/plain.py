"""A chapter as a plain notebook, which reads well with no Jupyter extension.

JupyterLab, VS Code and Colab render Markdown, mathematics and a little HTML,
but no MyST. So a box becomes a quotation, and a solution a <details> element.
"""

import ast
import re
from dataclasses import dataclass
from urllib.parse import quote, urljoin

import boxes
from boxes import Block, Page
from docutils.nodes import make_id
from installing import install_cell
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

# Code and formulas are matched only so that nothing inside them is changed.
_INLINE = re.compile(
    r"(?P<dollar>\\\$)"
    r"|\{(?P<role>[\w:-]+)\}`(?P<content>[^`]+)`"
    r"|(?P<ticks>`+).+?(?P=ticks)"
    r"|\$\$(?P<display>.+?)\$\$"
    r"|\$(?P<formula>[^$]+)\$"
    r"|\[(?P<words>(?:[^][]|\[[^][]*\])*)\]\((?P<target>[^)\s]+)\)",
    re.DOTALL,
)
_NOTICES = ("note", "tip", "important", "warning")
_CLOSE_FOLD = "</details>"
# The first key folds a cell in JupyterLab, and the second in Colab.
_FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}


@dataclass
class _Place:
    """Where a link leads."""

    title: str  # the words of a link that has none of its own
    anchor: str  # on the site
    heading: str  # the one above it, since Jupyter scrolls only to headings


def _quotation(title: str, body: str) -> str:
    lines = f"**{title}**\n\n{body}".strip().split("\n")
    return "\n".join(f"> {line}".rstrip() for line in lines)


def _open_fold(title: str, body: str) -> str:
    return f"<details>\n<summary><b>{title}</b></summary>\n\n{body}".rstrip()


def _tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", []))


def _without_checks(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Drop the cells that the site hides, unless a later cell may need one.

    They assert the prose's numbers, and would stop a reader who changes one.
    """
    kept = []
    needed: set[str] = set()
    for cell in reversed(cells):
        if cell.cell_type == "code":
            read, bound = _names(cell.source)
            if "remove-cell" in _tags(cell) and not bound & needed:
                continue
            needed |= read
        kept.append(cell)
    return kept[::-1]


def _names(code: str) -> tuple[set[str], set[str]]:
    """The names that code reads, and those that it binds."""
    read: set[str] = set()
    bound: set[str] = set()
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Name):
            (read if isinstance(node.ctx, ast.Load) else bound).add(node.id)
        elif isinstance(node, ast.alias):
            bound.add((node.asname or node.name).split(".")[0])
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            bound.add(node.name)
    return read, bound


def _code_cell(cell: NotebookNode) -> NotebookNode:
    """Code that the site does not show is folded, unless it is one line."""
    hidden = _tags(cell) & {"hide-input", "remove-input", "remove-cell"}
    if not hidden or "\n" not in cell.source:
        return new_code_cell(cell.source)
    # Jupyter shows the first line of a folded cell.
    source = f"# Folded code. Run it, or click to read it.\n{cell.source}"
    return new_code_cell(source, metadata=_FOLDED)


class Converter:
    """Makes plain notebooks of a book's pages.

    A link leads to a notebook if its page is among ``neighbours``, the names of
    those in the same folder. Otherwise it leads to the ``site``, and with no
    site only its words are left. ``wheel`` is the published wheel's address.
    """

    def __init__(
        self,
        book: list[Page],
        site: str = "",
        wheel: str = "",
        neighbours: tuple[str, ...] = (),
    ) -> None:
        self.book = book
        self.site = site
        self.wheel = wheel
        self.neighbours = neighbours
        self.titles = {page.name: page.title for page in book}
        self.places: dict[tuple[str, str], _Place] = {}
        self.homes: dict[str, str] = {}  # the page of each label
        self.exercises = 0
        for page in book:
            self._note_places(page)

    def _note_places(self, page: Page) -> None:
        heading = ""
        for block in page.blocks():
            title = block.title
            if block.kind == "heading":
                heading = title
                slug = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
                place = _Place(title, make_id(title), heading)
                self.places.setdefault((page.name, slug), place)
            elif block.directive in ("exercise", "exercise-start"):
                self.exercises += 1  # the site numbers them through the book
                title = f"Exercise {self.exercises}"
            for label in block.labels:
                place = _Place(title, make_id(label), heading)
                self.places[page.name, label] = place
                self.homes[label] = page.name

    def notebook(self, page: Page) -> NotebookNode:
        """The page's plain notebook, without outputs."""
        cells = []
        if page.path.suffix == ".ipynb":
            cells.append(self._first_cell())
        prose = []
        in_solution = False
        for cell in _without_checks(page.notebook.cells):
            if cell.cell_type == "markdown":
                prose.append(self.markdown(cell.source, page))
                for block in boxes.blocks(cell.source):
                    if block.directive in ("solution-start", "solution-end"):
                        in_solution = block.directive == "solution-start"
            elif in_solution:  # as a cell, it would print the answer
                prose.append(f"```python\n{cell.source}\n```")
            elif caption := cell.metadata.get("caption"):
                prose.append(self._caption(caption, page))
            if in_solution:
                continue
            if any(prose):
                cells.append(new_markdown_cell("\n\n".join(prose)))
            prose = []
            if cell.cell_type == "code":
                cells.append(_code_cell(cell))
        for number, cell in enumerate(cells):
            cell.id = f"cell-{number}"  # so that a rebuild changes nothing
        kernel = self.book[0].notebook.metadata  # the front page's
        return new_notebook(cells=cells, metadata=kernel)

    def _first_cell(self) -> NotebookNode:
        source = install_cell(self.wheel)
        if self.site:
            source += (
                "\n\n# Verdicts link to the book's site.\nimport os\n\n"
                f'os.environ["LLPBOOK_LINK_ROOT"] = "{self.site}"'
            )
        return new_code_cell(source, metadata=_FOLDED)

    def markdown(self, text: str, page: Page) -> str:
        """MyST text from a page, as plain Markdown."""
        parts = [self._block(block, page) for block in boxes.blocks(text)]
        return "\n\n".join(filter(None, parts))

    def _block(self, block: Block, page: Page) -> str:
        if block.kind == "directive":
            return self._directive(block, page)
        if block.kind in ("fence", "code_block"):
            return block.source
        if block.kind.startswith("myst_"):  # a comment, or a break
            return ""
        if block.kind == "amsmath":
            return self._inline(f"$${block.source}$$", page)
        if nested := re.search(r"(```|:::)\{.*", block.source):
            raise ValueError(f"{nested[0]} is inside a list or a quotation")
        return self._inline(block.source, page)

    def _directive(self, block: Block, page: Page) -> str:
        if block.directive == "math":
            return self._inline(f"$${block.body}$$", page)
        title = self._inline(block.title, page)
        body = self.markdown(block.body, page)
        match block.directive:
            case "admonition" if "false" in block.classes:
                return _quotation(f"✗ {boxes.FALSE_LABEL}: {title}", body)
            case "solution":
                return _open_fold("Solution", body) + f"\n\n{_CLOSE_FOLD}"
            case "solution-start":
                return _open_fold("Solution", body)
            case "solution-end":
                return _CLOSE_FOLD
            case name if "dropdown" in (name, *block.classes):
                return _open_fold(title, body) + f"\n\n{_CLOSE_FOLD}"
            case "admonition":
                return _quotation(title, body)
            case name if name in _NOTICES:
                return _quotation(name.title(), f"{title} {body}".strip())
            case "prf:proof":
                end = "\n\n∎" if body.endswith(("$$", "|", "```")) else " ∎"
                return f"**Proof.** {body}{end}"
            case "exercise" if block.labels:
                number = self.places[page.name, block.labels[-1]].title
                return _quotation(f"{number} ({title})", body)
            case "table":
                return f"{self._caption(block.title, page)}\n\n{body}"
            case "show":
                home, shown = boxes.find(block.title, self.book)
                link = self._link(home.title, f"#{block.title}", page)
                return f"{self._block(shown, page)}\n\nFrom {link}."
        raise ValueError(f"plain Markdown has no {{{block.directive}}}")

    def _caption(self, words: str, page: Page) -> str:
        return f"<small>{self._inline(words, page)}</small>"

    def _inline(self, text: str, page: Page) -> str:
        def convert(match: re.Match) -> str:
            if match["dollar"]:  # in a span, it cannot open a formula
                return r"<span>\$</span>"
            # In a quotation, Jupyter would take each line's > into a formula.
            if match["display"]:
                return f"$${' '.join(match['display'].split())}$$"
            if match["formula"]:
                return f"${' '.join(match['formula'].split())}$"
            if match["target"]:
                return self._link(match["words"], match["target"], page)
            if match["role"] == "ref":
                words, _, label = match["content"].rstrip(">").rpartition("<")
                return self._link(words.strip(), f"#{label}", page)
            if match["role"]:
                raise ValueError(f"plain Markdown has no {match[0]}")
            return match[0]

        return _INLINE.sub(convert, text)

    def _link(self, words: str, target: str, page: Page) -> str:
        if re.match(r"https?:|mailto:", target):
            return f"[{words}]({target})"
        file, _, fragment = target.partition("#")
        name = file.rpartition(".")[0] or self.homes.get(fragment, page.name)
        place = self.places.get((name, fragment))
        words = words or (place.title if place else self.titles.get(name, file))
        if name == page.name or name in self.neighbours:
            file = "" if name == page.name and place else f"{name}.ipynb"
            heading = quote(place.heading.replace(" ", "-")) if place else ""
            return f"[{words}]({file}{heading and '#'}{heading})"
        if not self.site:
            return words
        if name in self.titles:
            anchor = place.anchor if place else fragment
            target = f"{name}.html{anchor and '#'}{anchor}"
        return f"[{words}]({urljoin(f'{self.site}book/', target)})"
