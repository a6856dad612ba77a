import pytest

from llpbook.assessment import _evidence


@pytest.fixture(autouse=True, scope="module")
def few_refits():
    """The refits take most of an assessment's time, and three test them as well as twenty."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_evidence, "RESAMPLES", 3)
        yield
