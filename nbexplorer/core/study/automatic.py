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
            _for_naive_bayes(settings) if settings.tuned else None,
            (settings.learn, settings.arcs, settings.feature_columns(data)) if settings.learn else None,
        )


def _for_naive_bayes(settings: Settings) -> Settings:
    """Without what has no bearing on its α and features, which are chosen in folds of their own."""
    return replace(
        settings.apart_from_bins_and_folds(), class_variable=None, arcs=None, learn=None, joint_alpha=Fraction(0)
    )


def chosen(data: Data, where: Events, settings: Settings, earlier: Grounds | None) -> tuple[Data, Settings]:
    """The cases and the settings, with each choice made again unless it was made on the same grounds `earlier`.

    Arcs that are due are left as None, for the network to learn if it is asked.
    """
    cases, now = filtered(data, where), Grounds.of(data, where, settings)
    if now is None:
        return cases, settings
    if settings.class_column(data) in data.hidden:  # no case has a class to go by
        settings = replace(settings, cut_by_class=(), tuned=frozenset())
    if earlier and earlier.of_all != now.of_all:
        earlier = None
    if (settings.cut_by_class or settings.tuned) and (not earlier or earlier.of_tuning != now.of_tuning):
        from nbexplorer.core.validation import tuning  # a plain query starts sooner without it

        cases, settings = tuning.settled(cases.counts(), settings)
        now = Grounds.of(data, where, settings) or now
    if settings.learn and (not earlier or earlier.of_arcs != now.of_arcs or cases.variables != data.variables):
        settings = replace(settings, arcs=None)
    return cases, settings
