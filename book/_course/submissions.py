"""Find each student's notebook and make a copy fit for nbgrader. The originals are only read."""

import copy
import re
import unicodedata
from collections import defaultdict
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4

from .course import Problem

NEW_CELL = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell, "raw": v4.new_raw_cell}


def tidy(name: str) -> str:
    """One spelling of a name, however a file system has encoded its accents and spaces."""
    name = " ".join(unicodedata.normalize("NFC", name).split())
    name = "".join("_" if unicodedata.category(c) in ("Cc", "Cs") else c for c in name)
    return name if name.strip(".") else "_"


def entries(folder: Path) -> list[Path]:
    """What a folder holds, less what Jupyter, a file manager or an archiver left there."""
    litter = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
    return sorted(p for p in folder.iterdir() if p.name[0] != "." and p.name not in litter)


def find(
    folder: Path, assignments: list[str]
) -> tuple[dict[str, dict[str, list[Path]]], list[str]]:
    """Each student's files for each assignment, and a note on whatever else is there."""
    found: dict[str, dict[str, list[Path]]] = {}
    strays = []

    def listed(path: Path) -> list[Path]:
        try:
            return entries(path)
        except OSError as error:
            strays.append(f"{path.relative_to(folder)}: could not be read ({error.strerror})")
            return []

    for student in entries(folder):
        if not student.is_dir():
            strays.append(f"{student.name}: ignored, as it is not a student's folder")
            continue
        files = found.setdefault(tidy(student.name), {})
        for entry in listed(student):
            name = re.sub(r"[\W_]", "", entry.name.lower())  # "Assignment 1" will do
            if entry.is_dir() and name in assignments:
                files.setdefault(name, []).extend(listed(entry))
            else:
                place = entry.relative_to(folder)
                strays.append(f"{place}: ignored, as it is not an assignment's folder")
    return found, strays


def choose(files: list[Path], assignment: str) -> tuple[Path, list[str]]:
    """The notebook to grade among a student's files, and notes on the choice."""
    notebooks = [path for path in files if path.suffix.lower() == ".ipynb" and path.is_file()]
    if not notebooks:
        raise Problem(f"no notebook among {', '.join(path.name for path in files)}")
    likely = [path for path in notebooks if path.stem == assignment] or notebooks
    if len({path.read_bytes() for path in likely}) > 1:
        names = ", ".join("/".join(path.parts[-3:]) for path in likely)
        raise Problem(f"cannot tell which notebook is meant: {names}")
    chosen = likely[0]
    notes = [f"ignored {path.name}" for path in files if path not in likely]
    if chosen.stem != assignment:
        notes.insert(0, f"renamed notebook: graded {chosen.name}")
    return chosen, notes


def restore(submitted: NotebookNode, handout: NotebookNode) -> tuple[NotebookNode, list[str]]:
    """The handout, with the student's answers filled in and their own cells kept in place.

    nbgrader undoes an edit to a test's text. It misses a test that was moved or tagged to be
    skipped, and a set-up cell that was deleted, so we take nothing else from the submission.
    """
    originals = {cell.id: cell for cell in handout.cells}
    names = [
        (cell.metadata.get("nbgrader") or {}).get("grade_id", cell.get("id"))
        for cell in submitted.cells
    ]
    last = {name: place for place, name in enumerate(names) if name in originals}
    answers = [name for name, cell in originals.items() if cell.metadata.nbgrader.solution]
    if not last.keys() & answers:
        raise Problem("none of the handout's answer cells is in this notebook")

    def filled(blank: NotebookNode, theirs: NotebookNode) -> NotebookNode:
        blank.source = theirs.source
        if blank.cell_type == "markdown" and "attachments" in theirs:
            blank.attachments = theirs.attachments
        return blank

    before: dict[str, list[NotebookNode]] = defaultdict(list)
    added: list[NotebookNode] = []
    for place, (name, cell) in enumerate(zip(names, submitted.cells, strict=True)):
        if last.get(name) == place:
            before[name], added = added, []
        elif cell.source.strip():
            added.append(filled(NEW_CELL[cell.cell_type](id=f"added-{place + 1}"), cell))

    notebook, cells, altered, blank = copy.deepcopy(handout), [], [], False
    for cell in notebook.cells:
        theirs = submitted.cells[last[cell.id]] if cell.id in last else None
        if theirs is not None and cell.id in answers:
            blank |= cell.cell_type == "markdown" and theirs.source == cell.source
            filled(cell, theirs)
        elif theirs is None or (cell.metadata.nbgrader.grade and theirs.source != cell.source):
            # The key's test cells differ from the handout's, by holding the hidden tests.
            if theirs is None or "BEGIN HIDDEN TESTS" not in theirs.source:
                altered.append(cell.id)
            blank |= cell.cell_type == "markdown" and cell.id in answers
        cells += [*before[cell.id], cell]
    notebook.cells = cells + added

    notes = [f"put back edited or deleted cells: {', '.join(altered)}"] if altered else []
    if blank and any(c.cell_type != "code" and c.id not in originals for c in notebook.cells):
        notes.append("a written answer is blank, but may be in a cell that the student added")
    return notebook, notes


def editions(notebook: NotebookNode) -> set[str]:
    """The edition numbers that a notebook bears. An editor may drop either of the two."""
    text = "\n".join(cell.source for cell in notebook.cells)
    found = {notebook.metadata.get("llpbook_edition"), *re.findall(r"(?m)^EDITION = (\d+)", text)}
    return found - {None}


def prepare(
    files: list[Path], assignment: str, handout: NotebookNode
) -> tuple[NotebookNode, list[str]]:
    """The notebook that nbgrader should run for these files, and notes for the instructor."""
    try:
        path, notes = choose(files, assignment)
        content = path.read_bytes()
    except OSError as error:
        raise Problem(f"could not be read ({error.strerror})") from error
    try:
        submitted = nbformat.reads(content.decode("utf-8-sig"), as_version=4)
        if not editions(submitted) & editions(handout):
            raise Problem(f"{path.name} is not this course's {assignment}: wrong seed or notebook")
        notebook, more = restore(submitted, handout)
        nbformat.validate(notebook)
        nbformat.writes(notebook).encode()
    except Problem:
        raise
    except Exception as error:  # nbformat has no one exception for a damaged file
        raise Problem(f"{path.name} is corrupt: it cannot be read as a notebook") from error
    return notebook, notes + more
