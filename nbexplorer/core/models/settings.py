"""The choices that models are learned and validated with."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from nbexplorer.core.basics import limits
from nbexplorer.core.data.graph import Arc
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.models import declarations
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.models.declarations import (
    Arcs,
    Bounded,
    Measurements,
    OneOf,
    OneVariable,
    Place,
    PseudoCount,
    Rename,
    SettingType,
    Switch,
    Variables,
    setting,
)

METHODS = {"tree": "Best tree (Chow–Liu)", "tan": "Tree-augmented Naive Bayes", "search": "Search by BIC"}
FeaturesByClass = tuple[tuple[str, tuple[str, ...] | None], ...]  # None where they are chosen automatically


class _ByClass(SettingType):
    def renamed(self, value: FeaturesByClass, new: Rename) -> FeaturesByClass:
        return tuple((new(name), own and Variables().renamed(own, new)) for name, own in value)

    def within(self, value: FeaturesByClass, schema: Schema) -> FeaturesByClass:
        return tuple((name, own and Variables().within(own, schema)) for name, own in value if name in schema.index)


@dataclass(frozen=True)
class Settings:
    """To add a setting, declare it here and use it in a model."""

    class_variable: str | None = setting(
        None,
        OneVariable(),
        "Class",
        "The variable to predict. By default the one that the file declares or names like a class, or the last.",
        places=Place.COMMANDS,
        alias="class",
        phrase="",
    )
    alpha: Fraction = setting(
        Fraction(0),
        PseudoCount(may_be_auto=True),
        "Smoothing α",
        "Added to each count, in every model but the joint. α = 1 is Laplace smoothing.",
        places=Place.COMMANDS,
        phrase="α = {}",
    )
    joint_alpha: Fraction = setting(
        Fraction(0),
        PseudoCount(),
        "Smoothing β",
        "Added to the count of each combination of values in the joint model.",
        places=Place.COMMANDS,
        phrase="β = {}",
    )
    smooth_prior: bool = setting(
        False,
        Switch(),
        "Smooth the prior",
        "Add α to the count of each class too, as Weka does. scikit-learn does not.",
        phrase="smoothed prior",
    )
    m_estimate: Fraction | None = setting(
        None,
        PseudoCount(),
        "Smoothing m",
        "In place of α, each probability is (count + m × p) / (total + m), where p = 1 / the number of values.",
        places=Place.COMMANDS,
        phrase="m = {}",
    )
    features: tuple[str, ...] | None = setting(
        None,
        Variables(may_be_auto=True),
        "Features",
        "Those that Naive Bayes uses, and that learned arcs may link. By default all.",
        places=Place.COMMANDS,
    )
    # Those of the variables that were the class before, unless they had all, for when they are the class again.
    former_features: FeaturesByClass = setting((), _ByClass(), "Former features", places=Place.NOWHERE, phrase="")
    gaussian: tuple[str, ...] = setting(
        (),
        Measurements(),
        "Normal curves",
        "Fit a normal curve to this measurement.",
        places=Place.COMMANDS,
        phrase="normal curves for {}",
    )
    sample_variance: bool = setting(
        False,
        Switch(),
        "Sample variance",
        "Divide the variance of a normal curve by n − 1.",
        places=Place.COMMANDS,
        phrase="sample variance",
    )
    use_unlabelled: bool = setting(
        False,
        Switch(),
        "Use unlabelled cases",
        "Let Naive Bayes learn by EM from the cases that have no class, too.",
        places=Place.COMMANDS,
        phrase="unlabelled cases used",
    )
    cut_by_class: tuple[str, ...] = setting(
        (),
        Measurements(),
        "Cut by the class",
        "Choose the bins of these measurements by the class.",
        places=Place.KEYWORD,
        phrase="",
    )
    cut_by_hand: tuple[str, ...] = setting((), Variables(), "Cut by hand", places=Place.NOWHERE, phrase="")
    arcs: tuple[Arc, ...] | None = setting(
        None, Arcs(), "Arcs", 'Add a network with these arcs, such as "A->B, B->C".', places=Place.COMMANDS
    )
    learn: str | None = setting(
        None,
        OneOf(METHODS),
        "Learn arcs",
        "Add a network, and learn its arcs.",
        places=Place.COMMANDS,
        noun="way to learn arcs called",
        phrase="arcs by {}",
    )
    # The names of the settings that were chosen by cross-validation.
    tuned: frozenset[str] = setting(frozenset[str](), SettingType(), "Tuned", places=Place.NOWHERE, phrase="")
    # Projects of formats 1 and 2 had those chosen by accuracy. Each fold does the same, until they are chosen afresh.
    tuned_by_accuracy: bool = setting(False, Switch(), "Tuned by accuracy", places=Place.NOWHERE, phrase="")
    # In projects of formats 1 and 2, the joint, Fit and BIC use only the cases that have no missing value at all, and
    # a network counts without EM.
    complete_cases: bool = setting(False, Switch(), "Complete cases", places=Place.NOWHERE, phrase="")
    # Projects of formats 1 and 2 keep their scores by drawing even a very large table's folds group by group.
    folds_by_group: bool = setting(False, Switch(), "Folds by group", places=Place.NOWHERE, phrase="")
    costs: Costs | None = setting(None, SettingType(), "Costs", places=Place.NOWHERE, phrase="")
    folds: int = setting(
        10,
        Bounded(2, limits.FOLDS, whole=True),
        "Folds",
        "Each fold is held out in turn.",
        places=Place.NOWHERE,
        noun="number of folds",
        phrase="",
    )
    seed: int = setting(
        0,
        Bounded(0, whole=True),
        "Seed",
        "Another seed puts the cases into other folds.",
        places=Place.NOWHERE,
        phrase="",
    )
    always_exact: bool = False  # Naive Bayes rounds nothing, however long that takes. It is for one call, and not saved

    def __post_init__(self) -> None:
        declarations.check(self)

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

    def apart_from_bins_and_folds(self) -> "Settings":
        """To compare two ways of learning by. The bins belong to the table, and the folds to validation."""
        return self.in_bins_and_folds_of(Settings())

    def in_bins_and_folds_of(self, other: "Settings") -> "Settings":
        """With all that is no part of this class's way of learning taken from the other."""
        binned = replace(self, cut_by_class=other.cut_by_class, cut_by_hand=other.cut_by_hand)
        dealt = replace(binned, folds=other.folds, seed=other.seed, folds_by_group=other.folds_by_group)
        return replace(dealt, former_features=other.former_features)

    def for_another_class(self, name: str, schema: Schema) -> "Settings":
        """With this class and any features that it had before. The old one's are set aside, and its costs dropped."""
        former, is_automatic = dict(self.former_features), "features" in self.tuned
        if is_automatic or self.features is not None:
            former[self.class_variable or schema.names[-1]] = None if is_automatic else self.features
        if name in former:
            is_automatic = former[name] is None
        features, tuned = former.pop(name, None), self.tuned - {"features"}
        if is_automatic and schema.index[name] not in schema.hidden:
            tuned |= {"features"}
        own = replace(self, class_variable=name, features=features, tuned=tuned, costs=None)
        return replace(own, former_features=tuple(former.items()))

    @property
    def needs_numbers(self) -> bool:
        return bool(self.gaussian or self.cut_by_class)

    def feature_columns(self, schema: Schema) -> list[int]:
        names = set(schema.names if self.features is None else self.features)
        return [column for column in self.possible_features(schema) if schema.names[column] in names]

    def possible_features(self, schema: Schema) -> list[int]:
        """No case has a value of a hidden variable, so it is no evidence about the class."""
        class_column = self.class_column(schema)
        return [column for column in schema.observable if column != class_column]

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
