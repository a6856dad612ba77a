"""Captions for pictures and tables, and a picture's alt text and source link.

Sphinx would number its own figures and tables, against the paper's Figure 1
and Table 1, and LaTeX would float them. So these nodes are our own.
"""

import re
from collections.abc import Callable

from docutils import nodes
from markdown_it.tree import SyntaxTreeNode
from myst_nb.sphinx_ import SphinxNbRenderer
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxTranslator

# A caption that begins so is the paper's, and gets an anchor such as figure-1.
PAPERS_NUMBER = re.compile(r"(Figure|Table) \d+(?=\.)")
_render_outputs = SphinxNbRenderer._render_nb_cell_code_outputs


class captioned(nodes.General, nodes.Element):
    """A picture and then its caption, or a caption and then its table."""


class caption_words(nodes.Part, nodes.TextElement):
    """The words of a caption."""


def _source_link(function: str) -> nodes.Element:
    """A link to a function on the site's source pages. The PDF has none."""
    module, _, name = function.rpartition(".")
    address = f"../_modules/{module.replace('.', '/')}.html#{name}"
    link = f' <a class="llp-source" href="{address}">Source</a>'
    return nodes.raw(text=link, format="html")


def _render_captioned_outputs(
    self: SphinxNbRenderer, token: SyntaxTreeNode, outputs: list[NotebookNode]
) -> None:
    """MyST-NB's method, for which it has no hook, with captions added."""
    cell_caption = token.meta["metadata"].get("caption")
    for output in outputs:
        metadata = output.get("metadata", {})
        if metadata.get("plain_caption"):  # a copy, for plain Jupyter
            continue
        box = captioned()
        with self.current_node_context(box):
            _render_outputs(self, token, [output])

        picture = metadata.get("image/png", {})
        images = list(box.findall(nodes.image))
        if picture.get("alt"):
            images[0]["alt"] = picture["alt"]
        forms = output.get("data", {})
        is_table = "<table" in forms.get("text/html", "")

        words = caption_words()
        if picture.get("caption"):
            words += nodes.Text(picture["caption"])
        elif cell_caption and (is_table or output is outputs[-1]):
            with self.current_node_context(words):
                self.nested_render_text(cell_caption, box[0].line, inline=True)
            cell_caption = None
        if picture.get("source"):
            words += _source_link(picture["source"])

        if not words.children:
            self.current_node += box.children
            continue
        box["classes"] = ["llp-picture" if images else "llp-table"]
        box.insert(len(box) if images else 0, words)
        self.current_node += box


def _caption_tables(app: Sphinx, tree: nodes.document) -> None:
    """Take a {table}'s caption out of the table, which may scroll sideways."""
    for table in list(tree.findall(nodes.table)):
        if isinstance(table[0], nodes.title):
            words = caption_words("", "", *table.pop(0).children)
            box = captioned(classes=["llp-table"])
            table.parent.replace(table, box)
            box += [words, table]


def _anchor_papers_numbers(app: Sphinx, tree: nodes.document) -> None:
    for words in tree.findall(caption_words):
        if number := PAPERS_NUMBER.match(words.astext()):
            rest = nodes.Text(words[0].astext().removeprefix(f"{number[0]}."))
            words[:1] = [nodes.strong(text=f"{number[0]}."), rest]
            anchor = nodes.make_id(number[0])
            if anchor in tree.ids:  # a heading of the same name has it
                anchor = f"caption-{anchor}"
            words.parent["ids"].append(anchor)


def _open_figure(writer: SphinxTranslator, box: captioned) -> None:
    writer.body.append(writer.starttag(box, "figure"))


def _open_latex_box(writer: SphinxTranslator, box: captioned) -> None:
    writer.body.append(f"\n\\begin{{{box['classes'][0]}}}\n")


def _close_latex_box(writer: SphinxTranslator, box: captioned) -> None:
    writer.body.append(f"\n\\end{{{box['classes'][0]}}}\n")


def _writes(text: str) -> Callable[[SphinxTranslator, nodes.Node], None]:
    return lambda writer, node: writer.body.append(text)


def setup(app: Sphinx) -> None:
    SphinxNbRenderer._render_nb_cell_code_outputs = _render_captioned_outputs
    app.add_node(
        captioned,
        html=(_open_figure, _writes("</figure>\n")),
        latex=(_open_latex_box, _close_latex_box),
    )
    app.add_node(
        caption_words,
        html=(_writes("<figcaption>"), _writes("</figcaption>\n")),
        latex=(_writes("\n\\llpcaption{"), _writes("}\n")),
    )
    app.connect("doctree-read", _caption_tables)
    app.connect("doctree-read", _anchor_papers_numbers)
