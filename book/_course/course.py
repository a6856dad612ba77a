"""A course folder, and how the scripts run nbgrader in it."""

import logging
import os
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.converters import BaseConverter, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import PyFileConfigLoader

KIT = Path(__file__).resolve().parent
ASSIGNMENTS = KIT.parent / "assignments"


class Problem(Exception):
    """Something that the instructor can put right, told in one line."""


class Course:
    """The folder that holds one seed's handouts, marks and feedback, in nbgrader's layout."""

    def __init__(self, folder: str | Path) -> None:
        if not str(folder).strip():
            raise Problem("COURSE must name a folder, such as _build/course")
        self.shown = Path(folder).expanduser()
        self.root = self.shown.resolve()
        self.seed_file = self.root / "seed.txt"
        self.log_file = self.root / "nbgrader.log"
        self.config = PyFileConfigLoader("nbgrader_config.py", str(KIT)).load_config()
        self.config.CourseDirectory.root = str(self.root)

    def notebook(self, step: str, assignment: str, student: str = ".") -> Path:
        """Where nbgrader keeps an assignment's notebook at a step such as "release"."""
        return self.root / step / student / assignment / f"{assignment}.ipynb"

    def assignments(self) -> list[str]:
        """The assignments that were handed out."""
        names = sorted(path.stem for path in self.root.glob("source/*/*.ipynb"))
        if not names or not all(self.notebook("release", name).exists() for name in names):
            raise Problem(f"{self.shown} lacks its handouts; first run: make assignments SEED=...")
        return names

    def gradebook(self) -> Gradebook:
        directory = CourseDirectory(config=self.config)
        return Gradebook(directory.db_url, directory.course_id)

    def convert(self, step: type[BaseConverter], notebooks: Iterable[Path], **options: Any) -> bool:
        """Run one of nbgrader's steps on these notebooks, and say whether it went through."""
        directory = CourseDirectory(config=self.config)
        converter = step(coursedir=directory, config=self.config, force=True, **options)
        # nbgrader would find them by glob, which misreads a name that holds [ ] * or ?.
        converter.init_notebooks = lambda: None
        for path in notebooks:
            stage, *student, assignment = path.parent.relative_to(self.root).parts
            folder = directory.format_path(stage, student[0] if student else ".", assignment)
            converter.assignments[folder] = [os.path.join(folder, path.name)]
        handler = logging.FileHandler(self.log_file, encoding="utf-8")
        converter.log.addHandler(handler)
        try:
            converter.start()
        except NbGraderException:
            return False
        finally:
            converter.log.removeHandler(handler)
            handler.close()
        return True


def whole_number(name: str, text: str, low: int, example: str) -> int:
    """The value of a make variable that must be a whole number."""
    if not re.fullmatch(r"[0-9]{1,100}", text.strip()) or int(text) < low:
        given = f"got {text!r}" if text else "none was given"
        raise Problem(f"{name} must be a whole number from {low} up, as in `{example}`; {given}")
    return int(text)


def run(main: Callable[..., None]) -> None:
    """Call a script's main function on the command line's arguments."""
    sys.stdout.reconfigure(line_buffering=True, errors="replace")  # type: ignore[union-attr]
    logging.captureWarnings(True)  # nbgrader's use of SQLAlchemy draws some at every run
    # nbgrader runs `alembic` by name, and it must be this environment's.
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])
    try:
        main(*sys.argv[1:])
    except (Problem, OSError) as problem:
        print(f"error: {problem}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        print("Interrupted. Run the same command to carry on.", file=sys.stderr)
        sys.exit(130)
