"""What "For instructors" says of the kit and of the chapters is true."""

import re
from dataclasses import fields

import nbformat
from book._course.course import ASSIGNMENTS
from book._course.report import Row


def text(name):
    return "\n".join(
        cell.source for cell in nbformat.read(ASSIGNMENTS.parent / name, as_version=4).cells
    )


GUIDE = text("instructors.ipynb")


def test_each_lecture_fills_its_75_minutes():
    plans = [re.findall(r"(?m)^\| (\d+) \|", plan) for plan in GUIDE.split("| Minutes |")[1:]]
    assert [sum(map(int, minutes)) for minutes in plans] == [75] * 4


def test_each_exercise_is_in_the_chapter_named_beside_it():
    named = re.findall(r'\((\S+\.ipynb)\) \| In pairs, the exercise "(.+)"', GUIDE)
    assert len(named) == 3
    for chapter, title in named:
        assert re.search(rf"\{{exercise\}} .*: {title}\n", text(chapter))


def test_every_column_and_every_stored_path_is_documented(old):
    stored, columns = GUIDE.split("## What is stored")[1].split("| Column |")
    assert all(f"`{column.name}`" in columns for column in fields(Row))
    old.grade()
    assert [path.name for path in old.course.iterdir() if f"`{path.name}" not in stored] == []
