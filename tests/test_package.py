"""The package's top level."""

import subprocess
import sys

import pytest

import llpbook
from llpbook import assessment


def test_assess_is_listed_and_is_the_assessments_own():
    assert "assess" in dir(llpbook)
    assert llpbook.assess is assessment.assess


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="asess"):
        _ = llpbook.asess


def test_importing_the_package_does_not_import_pandas():
    code = "import sys, llpbook; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
