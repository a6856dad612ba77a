"""A class in which everything goes wrong, and a course's life after the first marks."""

import copy
import json
import re
import unicodedata

import nbformat
import pytest
from book._course import submissions
from book._course.course import ASSIGNMENTS, Course, Problem
from book._course.handouts import seeded
from book._course.report import Row, write_table
from nbformat.v4 import new_code_cell, new_markdown_cell

A1 = "assignment1"
ACCENTED, FORMULA, PATTERN = "José Ñúñez, Jr", "=SUM(1,2)", "[a-z]* (b)+ {c}?"
STUBBORN = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\nwhile True: pass"


def cell(notebook, name):
    return next(cell for cell in notebook.cells if cell.id == name)


def answering(notebook, **sources):
    """A copy of a notebook, with other text in some of its cells."""
    notebook = copy.deepcopy(notebook)
    for name, source in sources.items():
        cell(notebook, name.replace("__", "-")).source = source
    return notebook


def snapshot(folder):
    return {p: (p.is_file() and p.read_bytes(), p.stat().st_mtime_ns) for p in folder.rglob("*")}


def mark(folder, student, scores):
    """Enter marks as the formgrader does."""
    with Course(folder).gradebook() as book:
        for name, score in scores.items():
            grade = book.find_grade(name, A1, A1, student)
            grade.manual_score, grade.needs_manual_grade = score, False
        book.find_comment("written-a", A1, A1, student).manual_comment = "A neat example."
        book.db.commit()


@pytest.fixture(scope="module")
def unruly(new_room):
    room = new_room()
    key, blank = room.read("key"), room.read("release")
    room.hand_in(unicodedata.normalize("NFD", ACCENTED), key)
    (room.inbox / ACCENTED).mkdir(exist_ok=True)
    room.hand_in(FORMULA, key, name="final (2).ipynb")
    warns = cell(key, "misleading_labels").source.replace("return", "np.log(0); return")
    path = room.hand_in(PATTERN, answering(key, misleading_labels=warns))
    (path.parent / ".ipynb_checkpoints").mkdir()
    nbformat.write(blank, path.parent / ".ipynb_checkpoints" / "assignment1-checkpoint.ipynb")

    cheat = answering(blank, test__1="pass", setup="SECRET = 1")
    cell(cheat, "test-2").metadata.tags = ["skip-execution"]
    cell(cheat, "test-3").metadata.nbgrader.points = 1000
    cheat.cells.remove(cell(cheat, "test-4"))
    cell(
        cheat, "bags_needed"
    ).source = "def bags_needed(g, r, *_): return 267 if r == 1 else 104971"
    room.hand_in("cheat", cheat)

    loop = "def arrange(*_):\n    "
    room.hand_in("loop", answering(key, arrange=loop + "while True: pass"))
    room.hand_in("stubborn", answering(key, arrange=loop + STUBBORN.replace("\n", "\n    ")))
    room.hand_in(
        "flood", answering(key, arrange=loop + "while True: print('x' * 10**5, flush=True)")
    )
    room.hand_in("crash", answering(key, arrange=loop + "import os; os._exit(1)"))
    room.hand_in("corrupt", nbformat.writes(key)[:5000])
    room.hand_in("last year", seeded(ASSIGNMENTS / f"{A1}.ipynb", 8))
    (room.inbox / "absent").mkdir()
    (room.inbox / "roster.txt").write_text("names", encoding="utf-8")

    room.before = snapshot(room.inbox)
    room.grade(TIMEOUT=12)
    return room


@pytest.mark.parametrize(
    "student, status, code_score, note",
    [
        (ACCENTED, "needs marking", "60", ""),
        (PATTERN, "needs marking", "60", ""),
        (FORMULA, "needs marking", "60", "renamed notebook: graded final (2).ipynb"),
        ("cheat", "graded", "0", "put back edited or deleted cells: test-1, test-4"),
        ("loop", "needs marking", "46", "cell test-4 timed out"),
        ("stubborn", "needs marking", "46", "cell test-4 timed out and ignored the interrupt"),
        ("flood", "needs marking", "46", "cell test-4 printed without end"),
        ("crash", "needs marking", "46", "cell test-4 crashed Python"),
        ("corrupt", "not graded", "", "assignment1.ipynb is corrupt"),
        ("last year", "not graded", "", "wrong seed"),
        ("absent", "missing", "", "nothing handed in"),
    ],
)
def test_each_student_is_graded_or_reported_by_name(unruly, student, status, code_score, note):
    row = unruly.rows["'" + student if student == FORMULA else student, A1]
    assert (row["status"], row["code_score"]) == (status, code_score)
    assert note in row["notes"] and bool(note) == bool(row["notes"])
    assert not note or f"{student}, {A1}: {row['notes']}" in unruly.printed
    page = unruly.feedback(student)
    assert note in page and len(page) < 2_000_000
    assert (f"Score: {code_score}.0 / 100.0" if code_score else "Not graded") in page


def test_submissions_are_left_as_they_were_and_strays_are_named(unruly):
    assert snapshot(unruly.inbox) == unruly.before
    assert len(unruly.rows) == 11
    assert "roster.txt: ignored" in unruly.printed and "checkpoint" not in unruly.printed


def test_unmarked_answers_are_not_passed_off_as_zeros(unruly):
    row = unruly.rows[ACCENTED, A1]
    assert (row["written_score"], row["unmarked"]) == ("", "3")
    page = unruly.feedback(ACCENTED)
    assert page.count("Not marked yet") == 3 and "not final" in page


def test_feedback_shows_the_hidden_tests_as_the_guide_warns_but_no_answers(unruly):
    page = unruly.feedback("cheat")
    assert "BEGIN HIDDEN TESTS" in page
    assert "BEGIN SOLUTION" not in page and "MARK SCHEME" not in page


def test_no_name_becomes_a_formula(tmp_path):
    names = ["=1+1", "+1", "-1", "@A1", "\t=1", 'a;=1;"+2', "Anne-Marie"]
    write_table(tmp_path / "grades.csv", [Row(name, A1, notes=[name]) for name in names])
    text = (tmp_path / "grades.csv").read_bytes().decode()
    assert text.startswith("\ufeffstudent,") and "\r\nAnne-Marie," in text
    assert not re.search(r'(?m)(^|[,;])[\s"]*[=+\-@]', text)


def test_marks_survive_regrading_resubmission_and_new_handouts(new_room):
    room = new_room()
    key = room.read("key")
    room.hand_in("Ada", answering(key, arrange=""))
    assert room.grade()["Ada", A1]["score"] == "46"

    mark(room.course, "Ada", {"written-a": 11.5, "written-b": 9, "written-c": 0})
    room.succeed("assignments", SEED="007")
    row = room.grade(TIMEOUT=99)["Ada", A1]  # another limit, so the notebook is run again
    assert (row["status"], row["score"], row["notes"]) == ("graded", "66.5", "")
    assert "A neat example." in room.feedback("Ada") and "not final" not in room.feedback("Ada")

    room.hand_in("Ada", answering(key, written__c="A better proof."))
    row = room.grade()["Ada", A1]
    assert (row["status"], row["score"]) == ("needs marking", "80.5")
    assert row["notes"] == "changed after it was marked by hand: written-c"
    graded = snapshot(room.course / "autograded")
    assert room.grade()["Ada", A1] == row
    assert snapshot(room.course / "autograded") == graded, "unchanged work is not run again"

    mark(room.course, "Ada", {"written-c": 14})
    room.hand_in("Ada", "{}")
    row = room.grade()["Ada", A1]
    assert (row["status"], row["score"]) == ("graded", "94.5")
    assert "corrupt" in row["notes"] and "earlier submission" in row["notes"]

    room.hand_in("Ada", answering(key, written__c="A better proof."))
    table = (room.course / "grades.csv").read_bytes()
    aside = room.course.with_name(room.course.name + "-1")
    assert str(aside) in room.succeed("assignments", SEED=10**20)
    assert (aside / "grades.csv").read_bytes() == table
    assert "wrong seed" in room.grade()["Ada", A1]["notes"]
    check_that_the_key_scores_full_marks(room)
    room.course = aside
    assert room.grade()["Ada", A1]["score"] == "94.5"


def check_that_the_key_scores_full_marks(room):
    names = Course(room.course).assignments()
    for name in names:
        room.hand_in("key", room.read("key", name), name)
    rows = room.grade()
    assert [(rows["key", name]["code_score"], rows["key", name]["notes"]) for name in names] == [
        ("60", "")
    ] * 4


def test_the_key_scores_full_marks(new_room):
    check_that_the_key_scores_full_marks(new_room())


@pytest.mark.parametrize(
    "target, variables, complaint",
    [
        ("assignments", {}, "SEED must be a whole number"),
        ("assignments", {"SEED": "7; ls"}, "got '7; ls'"),
        ("assignments", {"SEED": 7, "COURSE": "{inbox}"}, "holds other files"),
        ("grade", {}, "SUBMISSIONS=folder"),
        ("grade", {"SUBMISSIONS": "no such folder"}, "is not one"),
        ("grade", {"SUBMISSIONS": "{inbox}/Ada"}, "no folders like STUDENT/assignment1/"),
        ("grade", {"SUBMISSIONS": "{inbox}/.."}, "a folder of its own"),
        ("grade", {"SUBMISSIONS": "{inbox}", "TIMEOUT": 0}, "TIMEOUT must be"),
        ("grade", {"SUBMISSIONS": "{inbox}", "COURSE": "{inbox}/none"}, "make assignments"),
    ],
)
def test_a_bad_command_gets_one_line(new_room, target, variables, complaint):
    room = new_room()
    room.hand_in("Ada", room.read("release"))
    before = snapshot(room.course.parent)
    done = room.make(target, **{k: str(v).format(inbox=room.inbox) for k, v in variables.items()})
    (line,) = (line for line in done.stderr.splitlines() if not line.startswith("make"))
    assert done.returncode == 2 and complaint in line
    assert snapshot(room.course.parent) == before


def prepare(made, folder, files):
    """What would be graded, given these files in a student's folder."""
    for name, content in files.items():
        (folder / name).write_bytes(
            content if isinstance(content, bytes) else json.dumps(content).encode()
        )
    return submissions.prepare(submissions.entries(folder), A1, made.read("release"))


def test_the_handout_is_rebuilt_around_the_students_work(made, tmp_path):
    notebook = answering(made.read("release"), arrange="mine")
    cells = notebook.cells
    draft = new_code_cell("draft", metadata=cell(notebook, "arrange").metadata)
    cells.insert(cells.index(cell(notebook, "arrange")), draft)
    cells[cells.index(cell(notebook, "bags_needed"))] = new_code_cell("retyped")
    cells.append(new_markdown_cell("my proof"))
    cells.insert(0, cells.pop(cells.index(cell(notebook, "test-3"))))
    cell(notebook, "written-a").attachments = {"proof.png": {"image/png": "AAAA"}}
    del notebook.metadata["llpbook_edition"]
    windows = b"\xef\xbb\xbf" + json.dumps(notebook, indent=1).replace("\n", "\r\n").encode()

    restored, notes = prepare(made, tmp_path, {f"{A1}.ipynb": windows, "Untitled.ipynb": b""})
    kept = [c.id for c in restored.cells if not c.id.startswith("added")]
    assert kept == [c.id for c in made.read("release").cells]
    order = " ".join(c.source if c.id.startswith("added") else c.id for c in restored.cells)
    assert "draft arrange test-4" in order and "bags_needed retyped test-5" in order
    assert cell(restored, "arrange").source == "mine" and cell(restored, "written-a").attachments
    assert notes[0] == "ignored Untitled.ipynb" and "may be in a cell" in notes[-1]


@pytest.mark.parametrize(
    "files, complaint",
    [
        ({"answers.pdf": b"%PDF"}, "no notebook among answers.pdf"),
        ({"a.ipynb": b"1", "b.ipynb": b"2"}, "cannot tell which"),
        ({"a.ipynb": b""}, "corrupt"),
        ({"a.ipynb": b"\xff\xfe"}, "corrupt"),
        ({"a.ipynb": [1]}, "corrupt"),
        ({"a.ipynb": {"nbformat": 4, "metadata": {}, "cells": [3]}}, "corrupt"),
        ({"a.ipynb": seeded(ASSIGNMENTS / "assignment2.ipynb", 7)}, "wrong seed or notebook"),
        (
            {"a.ipynb": nbformat.read(ASSIGNMENTS / f"{A1}.ipynb", as_version=4)},
            "wrong seed or notebook",
        ),
    ],
)
def test_files_that_cannot_be_graded_are_refused(made, tmp_path, files, complaint):
    with pytest.raises(Problem, match=complaint):
        prepare(made, tmp_path, files)
