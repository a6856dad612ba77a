"""The command line: python -m book._course COMMAND ..."""

import sys

from . import grade, handouts, mark
from .course import run

if __name__ == "__main__":
    command = sys.argv.pop(1)
    run({"assignments": handouts, "grade": grade, "mark": mark}[command].main)
