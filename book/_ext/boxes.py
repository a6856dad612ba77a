"""Read the pages' source as blocks, and find the box that a label names.

The {show} directive and the plain notebooks use this. It needs no Sphinx.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import nbformat
import yaml
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin

ROOT = Path(__file__).parents[2]
FALSE_LABEL = "False as printed (our paraphrase)"

_PARSER = (
    MarkdownIt()
    .enable("table")
    .disable("inline")
    .use(amsmath_plugin)
    .use(colon_fence_plugin)
    .use(dollarmath_plugin)
    .use(myst_block_plugin)
)
_DIRECTIVE = re.compile(r"\{([\w:-]+)\}\s*(.*)")
_OPTION = re.compile(r":([\w-]+):(.*)")


@dataclass
class Block:
    """A paragraph, heading, formula or directive, as the source has it."""

    kind: str  # markdown-it's name for it, or "directive"
    source: str
    labels: list[str] = field(default_factory=list)
    directive: str = ""  # such as "admonition" or "prf:proof"
    title: str = ""  # a directive's argument, or a heading's words
    options: dict[str, str] = field(default_factory=dict)
    body: str = ""  # what a directive or a formula holds

    @property
    def classes(self) -> list[str]:
        return self.options.get("class", "").split()


@dataclass
class Page:
    """A page of the book. A Markdown page is a notebook of one cell."""

    path: Path
    notebook: nbformat.NotebookNode

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def title(self) -> str:
        return next(b.title for b in self.blocks() if b.kind == "heading")

    def blocks(self) -> Iterator[Block]:
        for cell in self.notebook.cells:
            if cell.cell_type == "markdown":
                yield from blocks(cell.source)


def _read_directive(block: Block, opening: re.Match, content: str) -> None:
    block.kind = "directive"
    block.directive, block.title = opening.groups()
    lines = content.splitlines()
    while lines and (option := _OPTION.fullmatch(lines[0])):
        block.options[option[1]] = option[2].strip()
        del lines[0]
    block.body = "\n".join(lines).strip("\n")
    for key in ("label", "name"):
        if key in block.options:
            block.labels.append(block.options[key])


@cache
def blocks(text: str) -> tuple[Block, ...]:
    """The outermost blocks of MyST text, each with the labels before it."""
    lines = text.split("\n")
    tokens = _PARSER.parse(text)
    found = []
    labels = []
    for position, token in enumerate(tokens):
        if token.level > 0 or not token.map:
            continue
        if token.type == "myst_target":
            labels.append(token.content)
            continue
        source = "\n".join(lines[slice(*token.map)]).rstrip()
        block = Block(token.type.removesuffix("_open"), source, labels)
        block.body = token.content
        labels = []
        if block.kind == "heading":
            block.title = tokens[position + 1].content
        elif opening := _DIRECTIVE.fullmatch(token.info.strip()):
            _read_directive(block, opening, token.content)
        found.append(block)
    if labels:  # they name whatever the next cell begins with
        found.append(Block("end", "", labels))
    return tuple(found)


def pages(root: Path = ROOT) -> list[Page]:
    """Every page in the table of contents, in its order."""
    contents = yaml.safe_load((root / "_toc.yml").read_text(encoding="utf-8"))
    names = [contents["root"]]
    for part in contents["parts"]:
        names += [chapter["file"] for chapter in part["chapters"]]
    found = []
    for name in names:
        path = root / f"{name}.ipynb"
        if path.exists():
            notebook = nbformat.read(path, as_version=4)
        else:
            path = root / f"{name}.md"
            cell = nbformat.v4.new_markdown_cell(path.read_text("utf-8"))
            notebook = nbformat.v4.new_notebook(cells=[cell])
        found.append(Page(path, notebook))
    return found


def find(label: str, book: list[Page]) -> tuple[Page, Block]:
    """The box or paragraph that follows the line ``(label)=``, and its page."""
    for page in book:
        for block in page.blocks():
            if label in block.labels and block.kind not in ("heading", "end"):
                return page, block
    raise LookupError(f"no box or paragraph comes after a line ({label})=")
