"""Discrete probability models, from the joint to Naive Bayes and any network between, and classifiers of text.

The names in `__all__` and `nbexplorer.sklearn` are the public API, described in docs/api.md. The rest is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nbexplorer.api.arguments import ReadingNotice
    from nbexplorer.api.counts import Fit, fit, show
    from nbexplorer.api.reading import load_sample, read_counts
    from nbexplorer.api.text import TextFit, fit_text, read_corpus
    from nbexplorer.core.basics.errors import InputError

__version__ = "0.2.0"
__all__ = [
    "Fit",
    "InputError",
    "ReadingNotice",
    "TextFit",
    "fit",
    "fit_text",
    "load_sample",
    "read_corpus",
    "read_counts",
    "show",
]


def __getattr__(name: str) -> object:
    """Load the API on first use. It needs pandas, which the window and the command line start sooner without."""
    if name == "sklearn":
        return import_module("nbexplorer.sklearn")
    if name not in __all__:
        raise AttributeError(f"module 'nbexplorer' has no attribute {name!r}")
    from nbexplorer.api import arguments, counts, reading, text
    from nbexplorer.core.basics import errors

    home = next(module for module in (errors, arguments, counts, reading, text) if hasattr(module, name))
    return getattr(home, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
