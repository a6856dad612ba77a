"""What the instructor and the students get back: grades.csv and the feedback pages."""

import csv
import html
import json
import re
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from nbconvert.preprocessors import CSSHTMLHeaderPreprocessor
from nbformat import NotebookNode, v4
from nbgrader.api import Grade, Gradebook, MissingEntry
from nbgrader.converters import GenerateFeedback
from nbgrader.preprocessors import GetGrades
from tqdm import tqdm

from .course import Course
from .submissions import tidy


@dataclass
class Row:
    """A line of grades.csv. A mark that is not known is left empty, never written as zero."""

    student: str
    assignment: str
    status: str = ""
    score: float | None = None
    max_score: float | None = None
    code_score: float | None = None
    max_code_score: float | None = None
    written_score: float | None = None
    max_written_score: float | None = None
    unmarked: int = 0
    notes: list[str] = field(default_factory=list)

    def summary(self) -> str:
        if self.code_score is None:
            return self.status
        return f"code {self.code_score:g}/{self.max_code_score:g}, {self.status}"


def _record_file(course: Course, row: Row) -> Path:
    return course.notebook("copies", row.assignment, row.student).with_name("record.json")


def read_record(course: Course, row: Row) -> dict[str, Any]:
    """What the last run noted about a submission, so that this one can tell what has changed."""
    path = _record_file(course, row)
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def write_record(course: Course, row: Row, record: dict[str, Any]) -> None:
    path = _record_file(course, row)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".new").write_text(json.dumps(record), encoding="utf-8")
    path.with_suffix(".new").replace(path)


def grades(book: Gradebook, row: Row) -> list[Grade]:
    try:
        return book.find_submission_notebook(row.assignment, row.assignment, row.student).grades
    except MissingEntry:
        return []


def _unmarked(marks: list[Grade]) -> set[str]:
    """The cells that have no score yet."""
    return {g.name for g in marks if g.manual_score is None and g.auto_score is None}


def to_recheck(marks: list[Grade], record: dict[str, Any]) -> list[str]:
    """The cells whose work changed after they were marked, and that are not yet marked again."""
    return sorted(
        g.name for g in marks if g.needs_manual_grade and g.name in record.get("recheck", [])
    )


def add_marks(course: Course, row: Row) -> None:
    """Copy a submission's marks from nbgrader's gradebook into its row."""
    with course.gradebook() as book:
        marks = grades(book, row)
        code = [grade for grade in marks if grade.cell_type == "code"]
        written = [grade for grade in marks if grade.cell_type != "code"]
        unmarked = _unmarked(marks)
        recheck = to_recheck(marks, read_record(course, row))
        row.code_score = sum(grade.score for grade in code)
        row.max_code_score = sum(grade.max_score for grade in code)
        row.max_written_score = sum(grade.max_score for grade in written)
        if len(unmarked) < len(written):
            row.written_score = sum(grade.score for grade in written)
    row.score = row.code_score + (row.written_score or 0)
    row.max_score = row.max_code_score + row.max_written_score
    row.unmarked = len({*unmarked, *recheck})
    row.status = "needs marking" if row.unmarked else "graded"
    if recheck:
        row.notes.append(f"changed after it was marked by hand: {', '.join(recheck)}")


def _for_spreadsheet(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, list):
        value = tidy(" | ".join(value)) if value else ""
    if isinstance(value, str):
        # Where the list separator is a semicolon, a spreadsheet starts a new cell after one.
        return re.sub(r'(^|;)(?=[\s"]*[=+\-@＝＋－＠])', r"\1'", value)
    return value


def write_table(path: Path, rows: list[Row]) -> None:
    """Write grades.csv. nbgrader's own export neither quotes a name nor shows what is unmarked."""
    draft = path.with_suffix(".new")
    with draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(column.name for column in fields(Row))
        writer.writerows(map(_for_spreadsheet, asdict(row).values()) for row in rows)
    draft.replace(path)


def write_feedback(course: Course, rows: list[Row]) -> None:
    """Write nbgrader's page for each graded row, and for each other row a line that says why."""
    graded = {(row.student, row.assignment): row for row in rows if row.score is not None}

    def annotate(notebook: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        row = graded[resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]]
        with course.gradebook() as book:
            unmarked = _unmarked(grades(book, row))
        for cell in notebook.cells:
            if cell.id in unmarked:
                cell.metadata.nbgrader.comment = "**Not marked yet.** Its score is shown as 0."
        lines = [f"Feedback for {row.student}"]
        if row.unmarked:
            lines.append(f"This score is not final. Answers still to be marked: {row.unmarked}.")
        lines += [f"Note: {tidy(note)}." for note in row.notes]
        banner = "<br>".join(map(html.escape, lines))
        notebook.cells.insert(
            0, v4.new_markdown_cell(f'<div class="alert alert-info">{banner}</div>')
        )
        progress.update()
        return notebook, resources

    notebooks = [course.notebook("autograded", name, student) for student, name in graded]
    steps = [GetGrades, annotate, CSSHTMLHeaderPreprocessor]
    with tqdm(total=len(graded), desc="Writing feedback", leave=False, disable=None) as progress:
        course.convert(GenerateFeedback, notebooks, preprocessors=steps)

    for row in rows:
        page = course.notebook("feedback", row.assignment, row.student).with_suffix(".html")
        if row.score is None:
            page.parent.mkdir(parents=True, exist_ok=True)
            why = html.escape(tidy(f"{row.student}, {row.assignment}: {row.notes[0]}"))
            head = f'<!DOCTYPE html><meta charset="utf-8"><title>{row.assignment}</title>'
            page.write_text(f"{head}<h1>Not graded</h1><p>{why}.</p>\n", encoding="utf-8")
        elif not page.exists():
            row.notes.append(f"no feedback could be written; see {course.log_file.name}")
