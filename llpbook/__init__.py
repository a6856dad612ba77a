"""The executable companion to *On Learning from Label Proportions* (Yu et al., 2014)."""

import typing as _typing

if _typing.TYPE_CHECKING:
    from llpbook.assessment import assess

__all__ = ["assess"]
__version__ = "1.1.0"


def __getattr__(name: str) -> object:
    """Load ``assess`` on first use, so that a formula does not wait for pandas and scikit-learn."""
    if name != "assess":
        raise AttributeError(f"module 'llpbook' has no attribute {name!r}")
    from llpbook.assessment import assess

    return assess


def __dir__() -> list[str]:
    return sorted([*globals(), *__all__])
