"""Which models there are, and all of them fitted to one table."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import edits
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.data.table import CountTable, Data
from nbexplorer.core.models.base import Model
from nbexplorer.core.models.independent import Independent
from nbexplorer.core.models.joint import Joint
from nbexplorer.core.models.naive_bayes import NaiveBayes
from nbexplorer.core.models.network import Network
from nbexplorer.core.models.settings import Settings

# Every view, export and command lists the models in this order.
REGISTRY: dict[str, type[Model]] = {kind.key: kind for kind in (Joint, Independent, NaiveBayes, Network)}
DEFAULT = NaiveBayes.key


class Models(Mapping[str, Model]):
    """Fitted models by key, with the data and the settings that they were learned from."""

    def __init__(self, data: Data, settings: Settings, keys: Collection[str]) -> None:
        self.data = data
        self.schema: Schema = data
        self.class_column = settings.class_column(data)
        self.settings = replace(settings, class_variable=data.names[self.class_column])
        if not data.has_whole_cases and not data.has_sample_size:
            self.settings = self.settings.unsmoothed()
        learned = {key: kind.learn(data, self.settings) for key, kind in REGISTRY.items() if key in keys}
        self._models = {key: model for key, model in learned.items() if model is not None}

    def __getitem__(self, key: str) -> Model:
        return self._models[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._models)

    def __len__(self) -> int:
        return len(self._models)

    def __hash__(self) -> int:
        return hash(tuple(self.values()))

    @property
    def class_name(self) -> str:
        return self.schema.names[self.class_column]

    @property
    def table(self) -> CountTable:
        """The counts. Raises UndefinedError, with the reason, where the data has none."""
        return self.data.counts()

    def learned_from(self, table: CountTable) -> "Models":
        """The same models with the same settings, learned from other counts."""
        return Models(table, self.settings, self.keys())

    def on_values_in_use(self) -> "Models":
        """The models whose parameters are counted for tests and BIC: see `edits.with_values_in_use`."""
        if not self.data.table.filter:
            return self
        return self.learned_from(edits.with_values_in_use(self.table, but=self.settings.gaussian))

    def with_settings(self, settings: Settings) -> "Models":
        return Models(self.data, settings, self.keys())

    def without_rounding(self) -> "Models":
        """The same models, with every sum kept exact however long it grows."""
        if not any(model.rounds_long_sums for model in self.values()):
            return self
        return self.with_settings(replace(self.settings, always_exact=True))


def fit(data: Data, settings: Settings, without: Collection[str] = ()) -> Models:
    """Learn the registered models. Counting waits until it is needed and is kept with the table, so this is cheap."""
    return Models(data, settings, [key for key in REGISTRY if key not in without])


def first_model(data: Data) -> str:
    """The key of the model that answers unless another is chosen. Probabilities are a model already, and it is that."""
    if data.is_network:
        return Network.key
    return Joint.key if data.has_whole_cases and not data.has_sample_size else DEFAULT


def network_of(models: Models) -> Network:
    """The network among the models, for what only a network has: arcs to list, and tables to write to a file."""
    network = Network.learn(models.data, models.settings) if Network.key not in models else models[Network.key]
    if not models.data.has_whole_cases and not models.data.is_network:
        raise InputError("Counts by class have no network: they say nothing of how the features go together.")
    if not isinstance(network, Network):
        raise InputError("There is no network yet. Give it arcs, or a method to learn them.")
    return network


def title_of(key: str) -> str:
    return REGISTRY[key].title
