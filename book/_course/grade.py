"""make grade: have nbgrader grade a folder of submissions, then write the marks and feedback."""

import hashlib
import json
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import Autograde
from nbgrader.preprocessors import Execute

from . import report, submissions
from .course import Course, Problem, whole_number
from .execution import GuardedExecute, mishaps
from .report import Row


def digest(*things: object) -> str:
    return hashlib.sha256(json.dumps(things).encode()).hexdigest()


def marked_work(notebook: NotebookNode) -> dict[str, str]:
    """For each cell that carries marks, a digest of the work that they are for."""
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    return {
        cell.id: digest(
            code if cell.cell_type == "code" else [cell.source, cell.get("attachments")]
        )
        for cell in notebook.cells
        if cell.metadata.get("nbgrader", {}).get("grade")
    }


def autograde(course: Course, row: Row, notebook: NotebookNode) -> None:
    """Run nbgrader on a notebook, unless it has already graded this very one."""
    copy = course.notebook("copies", row.assignment, row.student)
    graded = course.notebook("autograded", row.assignment, row.student)
    source = nbformat.read(course.notebook("source", row.assignment), as_version=4)
    record = report.read_record(course, row)
    fingerprint = digest(notebook, source, course.config.Execute.timeout)
    if record.get("fingerprint") == fingerprint and graded.exists():
        return

    # nbgrader keeps marks entered by hand, but then asks for all of them to be looked at again.
    # We ask only where the work has changed since it was marked.
    work = marked_work(notebook)
    with course.gradebook() as book:
        by_hand = [g for g in report.grades(book, row) if g.manual_score is not None]
        changed = [g.name for g in by_hand if record.get("work", {}).get(g.name) != work[g.name]]
        recheck = sorted({*changed, *report.to_recheck(by_hand, record)})
    record = {"work": work, "recheck": recheck}
    report.write_record(course, row, record)
    nbformat.write(notebook, copy)

    usual = Autograde.autograde_preprocessors.default()
    steps = [GuardedExecute if step is Execute else step for step in usual]
    if not course.convert(Autograde, [copy], autograde_preprocessors=steps):
        raise Problem(f"nbgrader could not grade it; the reason is in {course.log_file.name}")

    with course.gradebook() as book:
        for grade in report.grades(book, row):
            if grade.manual_score is not None:
                grade.needs_manual_grade = grade.name in recheck
        book.db.commit()
    # A cell can time out because the machine was busy, so such a run is tried again next time.
    if not mishaps(nbformat.read(graded, as_version=4)):
        report.write_record(course, row, record | {"fingerprint": fingerprint})


def grade_one(course: Course, row: Row, files: list[Path]) -> None:
    """Grade one student's assignment, and fill in its row."""
    graded = course.notebook("autograded", row.assignment, row.student)
    if files:
        handout = nbformat.read(course.notebook("release", row.assignment), as_version=4)
        try:
            notebook, row.notes = submissions.prepare(files, row.assignment, handout)
            autograde(course, row, notebook)
        except Problem as problem:
            row.status, row.notes = "not graded", [str(problem)]
    else:
        row.status, row.notes = "missing", ["nothing handed in"]
    if graded.exists():
        if row.status:
            why = row.notes[0] if files else "not in this folder"
            row.notes = [f"{why}; these marks are for an earlier submission"]
        row.notes += mishaps(nbformat.read(graded, as_version=4))
        report.add_marks(course, row)


def submissions_folder(course: Course, text: str) -> Path:
    if not text:
        raise Problem("name the students' folder, as in `make grade SUBMISSIONS=folder`")
    folder = Path(text).expanduser().resolve()
    if not folder.is_dir():
        raise Problem(f"SUBMISSIONS must be a folder, and {text!r} is not one")
    written = [course.root / name for name in ("copies", "autograded", "feedback")]
    if any(folder.is_relative_to(path) or path.is_relative_to(folder) for path in written):
        raise Problem(f"SUBMISSIONS must be a folder of its own; grading writes inside {text!r}")
    return folder


def main(course_folder: str, submissions_text: str, timeout: str = "30") -> None:
    course = Course(course_folder)
    assignments = course.assignments()
    folder = submissions_folder(course, submissions_text)
    course.config.Execute.timeout = whole_number("TIMEOUT", timeout, 1, "TIMEOUT=60")
    found, strays = submissions.find(folder, assignments)
    due = {name for files in found.values() for name in files}
    if not due:
        raise Problem(f"{submissions_text!r} has no folders like STUDENT/{assignments[0]}/")

    with course.gradebook() as book:
        for student in found:
            book.update_or_create_student(student)
        students = sorted((student.id for student in book.students), key=str.casefold)
        due |= {assignment.name for assignment in book.assignments if assignment.submissions}

    rows = [Row(student, assignment) for assignment in sorted(due) for student in students]
    for number, row in enumerate(rows, 1):
        print(f"[{number}/{len(rows)}] {row.student}, {row.assignment}: ", end="", flush=True)
        grade_one(course, row, found.get(row.student, {}).get(row.assignment, []))
        print(row.summary())

    report.write_feedback(course, rows)
    report.write_table(course.root / "grades.csv", rows)
    notes = [f"{row.student}, {row.assignment}: {note}" for row in rows for note in row.notes]
    if notes or strays:
        print("\nTo look at:", *map(submissions.tidy, notes + strays), sep="\n  ")
    print(f"\nWrote {course.shown / 'grades.csv'} and {course.shown / 'feedback'}.")
    if waiting := sum(row.unmarked for row in rows):
        print(f"Answers waiting to be marked by hand: {waiting}. Run make mark, then grade again.")
