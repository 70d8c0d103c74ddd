"""The three models, and the settings that they are learned with."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from nbexplorer.core.models.base import Model
from nbexplorer.core.models.factored import Independent, NaiveBayes
from nbexplorer.core.models.joint import Joint
from nbexplorer.core.table import CountTable

KINDS: tuple[type[Model], ...] = (Joint, Independent, NaiveBayes)
TITLES = {kind.key: kind.title for kind in KINDS}


@dataclass(frozen=True)
class Settings:
    class_variable: str | None = None  # None: the last variable
    alpha: Fraction = Fraction(0)
    joint_alpha: Fraction = Fraction(0)  # β
    smooth_prior: bool = False


class Models(NamedTuple):
    joint: Joint
    independent: Independent
    naive_bayes: NaiveBayes

    @property
    def table(self) -> CountTable:
        return self.joint.table

    @property
    def settings(self) -> Settings:
        column = self.naive_bayes.class_column
        smooth_prior = bool(self.naive_bayes.factors[column].alpha)
        return Settings(self.table.names[column], self.independent.factors[0].alpha, self.joint.beta, smooth_prior)

    def named(self, key: str) -> Model:
        return self[self._fields.index(key)]


def fit(table: CountTable, settings: Settings) -> Models:
    """Learn all three. Counting waits until it is needed and is kept with the table, so refitting is cheap."""
    name = table.names[-1] if settings.class_variable is None else settings.class_variable
    prior_alpha = settings.alpha if settings.smooth_prior else Fraction(0)
    return Models(
        Joint(table, settings.joint_alpha),
        Independent(table, settings.alpha),
        NaiveBayes(table, settings.alpha, table.find(name), prior_alpha),
    )
