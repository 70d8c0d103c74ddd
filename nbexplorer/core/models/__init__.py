"""The models. Each is one file, and one entry in `registry.py`."""

from nbexplorer.core.models.base import Model
from nbexplorer.core.models.registry import DEFAULT, REGISTRY, Models, first_model, fit, title_of
from nbexplorer.core.models.settings import Settings

__all__ = ["DEFAULT", "REGISTRY", "Model", "Models", "Settings", "first_model", "fit", "title_of"]
