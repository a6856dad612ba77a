"""The kit is driven as an instructor drives it, through make, in folders with awkward names."""

import csv
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT))
os.environ["MPLBACKEND"] = "agg"


class Classroom:
    """A course folder, and beside it a folder of submissions."""

    def __init__(self, folder, environment):
        self.course, self.inbox = folder / "course [a] 1", folder / "Zoë's $class [b]"
        self.environment = environment

    def command(self, target, **variables):
        settings = [f"{k}={v}" for k, v in ({"COURSE": self.course} | variables).items()]
        return ["make", "-s", "-C", ROOT, "-o", ".venv/.installed-course", target, *settings]

    def make(self, target, **variables):
        command = self.command(target, **variables)
        return subprocess.run(command, env=self.environment, capture_output=True, encoding="utf-8")

    def succeed(self, target, **variables):
        done = self.make(target, **variables)
        assert done.returncode == 0 and not done.stderr, done.stdout + done.stderr
        return done.stdout

    def read(self, step, assignment="assignment1"):
        return nbformat.read(self.course / step / assignment / f"{assignment}.ipynb", as_version=4)

    def hand_in(self, student, notebook, assignment="assignment1", name=None):
        path = self.inbox / student / assignment / (name or f"{assignment}.ipynb")
        path.parent.mkdir(parents=True, exist_ok=True)
        text = notebook if isinstance(notebook, str) else nbformat.writes(notebook)
        path.write_text(text, encoding="utf-8")
        return path

    def grade(self, **variables):
        """Run make grade, keep what it printed, and return the rows of grades.csv."""
        self.printed = self.succeed("grade", **{"SUBMISSIONS": self.inbox} | variables)
        with (self.course / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            self.rows = {(row["student"], row["assignment"]): row for row in csv.DictReader(file)}
        return self.rows

    def feedback(self, student, assignment="assignment1"):
        page = self.course / "feedback" / student / assignment / f"{assignment}.html"
        return page.read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    unwanted = ("MAKE", "MFLAGS", "SEED", "SUBMISSIONS", "TIMEOUT", "MPLBACKEND")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
    if kept.pop("PYTHONDONTWRITEBYTECODE", None):
        # Otherwise each of some fifty kernels might compile its libraries afresh.
        kept["PYTHONPYCACHEPREFIX"] = str(tmp_path_factory.mktemp("bytecode"))
    return kept


@pytest.fixture
def old(tmp_path, environment):
    """A marked course of one task, as the first release stored it."""
    room, stored = Classroom(tmp_path, environment), Path(__file__).parent / "stored"
    shutil.copytree(stored / "course", room.course)
    shutil.copytree(stored / "submissions", room.inbox)
    with closing(sqlite3.connect(room.course / "gradebook.db")) as database:
        database.executescript((stored / "gradebook.sql").read_text(encoding="utf-8"))
    return room


@pytest.fixture(scope="session")
def made(tmp_path_factory, environment):
    """The course for SEED=7, which no test changes."""
    room = Classroom(tmp_path_factory.mktemp("made"), environment)
    room.succeed("assignments", SEED=7)
    return room


@pytest.fixture(scope="session")
def new_room(made, tmp_path_factory, environment):
    """A function that gives a fresh copy of that course."""

    def copy():
        room = Classroom(tmp_path_factory.mktemp("room"), environment)
        shutil.copytree(made.course, room.course)
        return room

    return copy
