"""The book's extensions are not a package. Sphinx too finds them by their folder."""

import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
sys.path += [str(ROOT), str(ROOT / "book/_ext")]
