"""What the parts of `Fit` share: its models, and how an argument names one of them or a query."""

from pandas.api.extensions import ExtensionArray

from nbexplorer.api.arguments import (
    choose,
    wrong_type,
)
from nbexplorer.api.class_types import TypedClasses
from nbexplorer.core import models
from nbexplorer.core.query.parser import parse
from nbexplorer.core.query.syntax import Query
from nbexplorer.io import loading
from nbexplorer.io.tables import ReadOptions


class Fitted:
    def __init__(
        self, learned: models.Models, options: ReadOptions, loaded: loading.Loaded, classes: ExtensionArray | None
    ) -> None:
        self._classes = TypedClasses(learned, classes)  # as the DataFrame had them
        self._models, self._options, self._loaded = learned, options, loaded

    def _model(self, key: str | None) -> models.Model:
        return choose(models.first_model(self._models.data) if key is None else key, self._models, "model")

    def _parsed(self, text: object) -> Query:
        if not isinstance(text, str):
            raise wrong_type("query", text, 'text such as "P(Spam=Y | Free=Y)"')
        return parse(text, self._models.schema)
