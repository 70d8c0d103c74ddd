"""The choices that models are learned and validated with."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from nbexplorer.core.costs import Costs
from nbexplorer.core.graph import Arc
from nbexplorer.core.schema import Schema


@dataclass(frozen=True)
class Settings:
    class_variable: str | None = None  # None: the last variable
    alpha: Fraction = Fraction(0)
    joint_alpha: Fraction = Fraction(0)  # β
    smooth_prior: bool = False
    arcs: tuple[Arc, ...] | None = None  # of the network; None until there is one
    learn: str | None = None  # the method that finds its arcs, or that found them
    m_estimate: Fraction | None = None  # Mitchell's m, in place of α: so many imagined cases, spread over the values
    features: tuple[str, ...] | None = None  # those that Naive Bayes uses, and learned arcs may link; None: all
    gaussian: tuple[str, ...] = ()  # the measurements that get a normal curve
    sample_variance: bool = False  # divide by n − 1
    cut_by_class: tuple[str, ...] = ()  # the measurements whose edges were chosen by the class
    cut_by_hand: tuple[str, ...] = ()  # and those whose edges a person has moved
    tuned: frozenset[str] = frozenset()  # which of "features" and "alpha" were chosen by cross-validation
    costs: Costs | None = None  # of wrong predictions, where the most probable class is not what is wanted
    folds: int = 10  # of cross-validation
    seed: int = 0  # for dealing the cases into them
    always_exact: bool = False  # Naive Bayes rounds nothing, however long that takes with many classes

    def pseudo_count(self, values: int) -> Fraction:
        """What is added to each count of a variable that has so many values, in every model but the joint."""
        return self.alpha if self.m_estimate is None else self.m_estimate / values

    def unsmoothed(self) -> "Settings":
        return replace(self, alpha=Fraction(0), joint_alpha=Fraction(0), m_estimate=None)

    @property
    def has_network(self) -> bool:
        return self.arcs is not None or self.learn is not None

    def forgetting_what_was_learned(self) -> "Settings":
        """The settings for a validation fold, which must find for itself whatever was found in the data."""
        arcs = None if self.learn else self.arcs
        return replace(self, arcs=arcs, features=None if "features" in self.tuned else self.features)

    def for_another_class(self, name: str) -> "Settings":
        """With this class, and without what was chosen for the old one."""
        settings = replace(self, class_variable=name, features=None, tuned=frozenset(), costs=None)
        ignores_class = self.learn == "search" and self.features is None
        if self.arcs is not None and not ignores_class:  # the arcs stay, but the method would now find others
            return replace(settings, learn=None)
        return settings

    @property
    def needs_numbers(self) -> bool:
        return bool(self.gaussian or self.cut_by_class)

    def feature_columns(self, schema: Schema) -> list[int]:
        class_column = self.class_column(schema)
        names = set(schema.names if self.features is None else self.features)
        return [column for column, name in enumerate(schema.names) if name in names and column != class_column]

    def renamed(self, new: Callable[[str], str]) -> "Settings":
        """With each variable under its new name."""
        return replace(
            self,
            arcs=self.arcs and tuple((new(source), new(target)) for source, target in self.arcs),
            features=self.features and tuple(map(new, self.features)),
            gaussian=tuple(map(new, self.gaussian)),
            cut_by_class=tuple(map(new, self.cut_by_class)),
            cut_by_hand=tuple(map(new, self.cut_by_hand)),
        )

    def within(self, schema: Schema) -> "Settings":
        """Without the variables that an edit has removed, or whose numbers it has dropped."""
        measured = {schema.names[column] for column in schema.measured}
        return replace(
            self,
            arcs=self.arcs and tuple(arc for arc in self.arcs if schema.index.keys() >= set(arc)),
            features=self.features and tuple(name for name in self.features if name in schema.index),
            gaussian=tuple(name for name in self.gaussian if name in measured),
            cut_by_class=tuple(name for name in self.cut_by_class if name in measured),
            cut_by_hand=tuple(name for name in self.cut_by_hand if name in schema.index),
        )

    def class_column(self, schema: Schema) -> int:
        return len(schema.variables) - 1 if self.class_variable is None else schema.find(self.class_variable)


@dataclass(frozen=True)
class Smoothing:
    """One of the settings that add a pseudo-count to every count."""

    symbol: str
    setting: str  # its field in Settings
    cells: str  # what the total gains one pseudo-count for

    def amount(self, settings: Settings) -> Fraction:
        """The pseudo-count or, where the m-estimate takes its place, m."""
        m = self.m_estimate(settings)
        return Fraction(getattr(settings, self.setting)) if m is None else m

    def m_estimate(self, settings: Settings) -> Fraction | None:
        return settings.m_estimate if self.setting == "alpha" else None

    def symbol_in(self, settings: Settings) -> str:
        return self.symbol if self.m_estimate(settings) is None else "m"

    def set_to(self, settings: Settings, amount: Fraction) -> Settings:
        change: dict[str, Any] = {self.setting if self.m_estimate(settings) is None else "m_estimate": amount}
        return replace(settings, **change, tuned=settings.tuned - {self.setting})

    @property
    def remedy(self) -> str:
        return f"Set smoothing {self.symbol} above 0"


ALPHA = Smoothing("α", "alpha", "values")
BETA = Smoothing("β", "joint_alpha", "configurations")
