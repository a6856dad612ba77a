"""The book's extensions are not a package. Sphinx too finds them by their folder."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "book/_ext"))
