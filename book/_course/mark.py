"""make mark: open nbgrader's formgrader, where written answers are marked by hand."""

import os
import sys

from .course import KIT, Course


def main(folder: str) -> None:
    course = Course(folder)
    course.assignments()
    os.chdir(course.root)
    os.environ["JUPYTER_CONFIG_PATH"] = str(KIT)  # where it finds nbgrader_config.py
    server = [sys.executable, "-X", "utf8", "-m", "jupyter_server"]
    options = ["--ServerApp.open_browser=True", "--ServerApp.default_url=/formgrader/gradebook"]
    os.execv(sys.executable, server + options)
