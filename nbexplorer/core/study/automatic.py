"""What the program chooses from the cases: cuts by the class, α, the features and learned arcs.

Each follows the cases, the class and the other settings, until it is set by hand. It is chosen again only when its
grounds change, so a project that is opened as it is keeps the answers that it was saved with.
"""

from dataclasses import dataclass, replace
from fractions import Fraction

from nbexplorer.core.data.table import Data
from nbexplorer.core.models import Settings
from nbexplorer.core.query.syntax import Events
from nbexplorer.core.study.filtering import filtered


@dataclass(frozen=True)
class Grounds:
    """What the automatic choices go by, with what they came to. It is only ever compared."""

    of_all: tuple[object, ...]
    of_tuning: Settings | None
    of_arcs: tuple[object, ...] | None

    @classmethod
    def of(cls, data: Data, where: Events, settings: Settings) -> "Grounds | None":
        """None if nothing is left to the program."""
        if not data.has_whole_cases or not (settings.cut_by_class or settings.tuned or settings.learn):
            return None
        return cls(
            (data, where, settings.class_column(data), settings.cut_by_class),
            _bearing_on_tuning(data, settings) if settings.tuned else None,
            _bearing_on_arcs(data, settings) if settings.learn else None,
        )


def _bearing_on_tuning(data: Data, settings: Settings) -> Settings:
    """Without what has no bearing on Naive Bayes's α and features, which are chosen in folds of their own."""
    from nbexplorer.core.validation import tuning  # a plain query starts sooner without it

    return replace(
        settings.apart_from_bins_and_folds(),
        class_variable=None,
        arcs=None,
        learn=None,
        joint_alpha=Fraction(0),
        costs=settings.costs if tuning.criterion(settings) == "cost" else None,
        sample_variance=settings.sample_variance and bool(settings.gaussian),
        use_unlabelled=settings.use_unlabelled and settings.class_column(data) in data.table.with_gaps,
    )


def _bearing_on_arcs(data: Data, settings: Settings) -> tuple[object, ...]:
    return settings.learn, settings.arcs, *settings.feature_columns(data)


def chosen(data: Data, where: Events, settings: Settings, earlier: Grounds | None) -> tuple[Data, Settings]:
    """The cases and the settings, with each choice made again unless it was made on the same grounds `earlier`.

    Arcs that are due are left as None, for the network to learn if it is asked.
    """
    cases, now = filtered(data, where), Grounds.of(data, where, settings)
    if now is None:
        return cases, settings
    if earlier and earlier.of_all != now.of_all:
        earlier = None
    # Under a hidden class, which no case has, the cuts and α stay as they are until a known one is back.
    if (settings.cut_by_class or settings.tuned) and settings.class_column(data) not in data.hidden:
        from nbexplorer.core.validation import tuning

        if not earlier:
            cases = tuning.with_cuts(cases.counts(), settings)
        if not earlier or earlier.of_tuning != now.of_tuning:
            settings = tuning.tuned(cases.counts(), settings)
    if settings.learn and (not earlier or earlier.of_arcs != _bearing_on_arcs(data, settings)):
        settings = replace(settings, arcs=None)
    return cases, settings
