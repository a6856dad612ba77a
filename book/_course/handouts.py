"""make assignments: the handouts, keys and rubrics for one seed."""

import hashlib
import itertools
import re
import shutil
import textwrap
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment, GenerateSolution
from nbgrader.preprocessors import ClearMarkScheme, ClearOutput, LockCells

from .course import ASSIGNMENTS, Course, Problem, whole_number
from .execution import GuardedExecute, errors


def derive(seed: int, assignment: str, use: str) -> int:
    """A number that reveals neither the seed nor any other number derived from it."""
    digest = hashlib.sha256(f"{seed} {assignment} {use}".encode()).digest()
    return int.from_bytes(digest[:6])


def setup_cell(notebook: NotebookNode) -> NotebookNode:
    """The cell that draws the class's numbers, or an empty one if it is missing."""
    return next((cell for cell in notebook.cells if cell.id == "setup"), NotebookNode(source=""))


def seeded(source: Path, seed: int) -> NotebookNode:
    """A source notebook with its two generators' seeds filled in: one shown and one hidden."""
    notebook = nbformat.read(source, as_version=4)
    setup = setup_cell(notebook)
    for name in ("EDITION", "SECRET"):
        line = f"{name} = {derive(seed, source.stem, name)}"
        setup.source, found = re.subn(rf"(?m)^{name} = 0", line, setup.source)
        if found != 1:
            raise Problem(f"the set-up cell of {source.name} must have one line `{name} = 0`")
    notebook.metadata["llpbook_edition"] = str(derive(seed, source.stem, "EDITION"))
    return notebook


def rubric(notebook: NotebookNode, key: NotebookNode) -> str:
    """Each written question with its model answer and its mark scheme, as Markdown."""
    title = notebook.cells[0].source.splitlines()[0].lstrip("# ")
    numbers = "".join(out.text for out in setup_cell(key).outputs if out.get("name") == "stdout")
    parts = [f"# Rubric for {title}", "Any other correct argument earns the same marks."]
    parts += ["This class's handout prints:", textwrap.indent(numbers.strip(), "    ")]
    for question, cell in itertools.pairwise(notebook.cells):
        if cell.cell_type == "markdown" and cell.metadata.get("nbgrader", {}).get("solution"):
            answer, _, scheme = cell.source.partition("=== BEGIN MARK SCHEME ===")
            scheme = scheme.partition("=== END MARK SCHEME ===")[0] or "There is no mark scheme."
            parts += [question.source, "### Model answer", answer.strip()]
            parts += [f"### Marks for `{cell.metadata.nbgrader.grade_id}`", scheme.strip()]
    return "\n\n".join(parts) + "\n"


def claim_folder(course: Course, seed: int) -> None:
    """Make the folder this seed's. Another seed's course is moved aside whole, marks and all."""
    if course.seed_file.exists():
        if course.seed_file.read_text(encoding="utf-8").strip() != str(seed):
            names = (Path(f"{course.root}-{number}") for number in itertools.count(1))
            aside = course.root.rename(next(name for name in names if not name.exists()))
            print(f"The course made with another seed is now in {aside}, with its marks.")
            print(f'To go on grading it, add COURSE="{aside}" to make grade and make mark.')
    elif any(course.root.glob("[!.]*")):
        raise Problem(f"{course.shown} holds other files; set COURSE to a new or empty folder")
    course.root.mkdir(parents=True, exist_ok=True)
    course.seed_file.write_text(f"{seed}\n", encoding="utf-8")


def check_cells(course: Course, name: str, notebook: NotebookNode) -> None:
    """nbgrader too refuses to add or remove a graded cell, but it deletes the handout first."""
    with course.gradebook() as book:
        graded = [a for a in book.assignments if a.name == name and a.submissions]
        before = {cell.name for a in graded for cell in a.notebooks[0].source_cells}
    if graded and (changed := before ^ {cell.id for cell in notebook.cells}):
        raise Problem(
            f"{name} has been graded, so cells cannot be added or removed: "
            f"{', '.join(sorted(changed))}; undo that, or set COURSE to a new folder"
        )


def make(course: Course, name: str, notebook: NotebookNode) -> None:
    """Write one assignment's handout, key and rubric. The key has to pass its own tests."""
    source = course.notebook("source", name)
    source.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, source)
    if not course.convert(GenerateAssignment, [source]):
        raise Problem(f"nbgrader could not make {name}; the reason is in {course.log_file}")

    steps = [LockCells, ClearOutput, ClearMarkScheme, GuardedExecute]
    key = course.notebook("key", name)
    ran = course.convert(GenerateSolution, [source], preprocessors=steps)
    if not ran or any(errors(nbformat.read(key, as_version=4))):
        shutil.rmtree(course.notebook("release", name).parent)
        raise Problem(
            f"the key to {name} fails its own tests; see {key if ran else course.log_file}"
        )

    (course.root / "rubric").mkdir(exist_ok=True)
    text = rubric(notebook, nbformat.read(key, as_version=4))
    (course.root / "rubric" / f"{name}.md").write_text(text, encoding="utf-8")


def main(folder: str, seed_text: str) -> None:
    seed = whole_number("SEED", seed_text, 0, "make assignments SEED=7")
    notebooks = {
        source.stem: seeded(source, seed) for source in sorted(ASSIGNMENTS.glob("*.ipynb"))
    }
    course = Course(folder)
    course.config.Execute.timeout = 300
    claim_folder(course, seed)
    for name, notebook in notebooks.items():
        check_cells(course, name, notebook)
    for number, (name, notebook) in enumerate(notebooks.items(), 1):
        make(course, name, notebook)
        print(f"[{number}/{len(notebooks)}] {name}: made, and its key passes every test")
    print(f"Hand out {course.shown / 'release'}. Keep key/ and rubric/, beside it, to yourself.")
    if seed < 10**15:
        print("A student could find so short a seed by trial. A real class needs 20 random digits.")
