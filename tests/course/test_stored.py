"""A course that an instructor began with an earlier release must still open.

stored/ holds a one-task course as the first release wrote it, with its gradebook as SQL. Never
write it again to make a test pass. If the layout has to change, read both.
"""

import nbformat
from book._course.course import ASSIGNMENTS
from book._course.handouts import seeded


def test_an_old_course_gives_the_same_marks_and_comments(old):
    table = old.course / "grades.csv"
    before = table.read_text(encoding="utf-8")
    table.unlink()
    assert old.grade()["Ada", "assignment1"]["score"] == "8.5"
    assert table.read_text(encoding="utf-8") == before
    assert "Count what?" in old.feedback("Ada")


def test_new_assignments_do_not_overwrite_graded_ones(old):
    before = old.read("source"), old.read("release")
    done = old.make("assignments", SEED=7)
    assert done.returncode == 2 and "assignment1 has been graded" in done.stderr
    assert (old.read("source"), old.read("release")) == before


def test_a_seed_keeps_its_edition():
    assert "EDITION = 29480307542111 " in nbformat.writes(
        seeded(ASSIGNMENTS / "assignment1.ipynb", 7)
    )
