"""What the theme and its extensions leave undone."""

import os
import re
from html import escape
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

_ROOT = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={page}">
<title>{title}</title>
<a href="{page}">{title}</a>
</html>
"""


def _link_to_repository(app: Sphinx, config: Config) -> None:
    """GitHub Actions names the repository. Elsewhere there are no links."""
    server = os.environ.get("GITHUB_SERVER_URL")
    repository = os.environ.get("GITHUB_REPOSITORY")
    if server and repository:
        config.html_theme_options.update(
            repository_url=f"{server}/{repository}",
            repository_provider="github",
            use_repository_button=True,
            use_issues_button=True,
        )


def _link_to_built_pages(
    app: Sphinx, page: str, template: str, context: dict, tree: Any
) -> None:
    """Outputs link to notebooks beside their own. The site has pages there."""
    if "body" in context:
        link = r'href="([\w-]+)\.ipynb(?=[#"])'
        context["body"] = re.sub(link, r'href="\1.html', context["body"])


def _hide_repository_from_students(
    app: Sphinx, page: str, template: str, context: dict, tree: Any
) -> None:
    """The repository holds the solutions of the assignments."""
    if page == "book/students":
        context["header_buttons"] = [
            button
            for button in context["header_buttons"]
            if "source" not in button["label"]
        ]


def _drop_thebe(
    app: Sphinx, page: str, template: str, context: dict, tree: Any
) -> None:
    """Jupyter Book always loads thebe, twice, which is a script error."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename} {script.attributes}"
    ]


def _write_root(app: Sphinx, error: Exception | None) -> None:
    """The front page is book/index.html, so the root leads there."""
    if app.builder.name == "html" and not error:
        page, title = f"{app.config.root_doc}.html", app.config.html_title
        text = _ROOT.format(page=page, title=escape(title))
        Path(app.outdir, "index.html").write_text(text, encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.connect("config-inited", _link_to_repository)
    app.connect("html-page-context", _link_to_built_pages)
    app.connect("html-page-context", _drop_thebe)
    # After the theme has added its buttons.
    app.connect("html-page-context", _hide_repository_from_students, 600)
    app.connect("build-finished", _write_root)
