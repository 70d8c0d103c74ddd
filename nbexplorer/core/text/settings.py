"""The settings of the Text workspace. To add one, declare it here and use it."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import parse_number
from nbexplorer.core.models import declarations
from nbexplorer.core.models.declarations import Bounded, OneOf, Place, SettingType, Switch, Typed, setting

MULTINOMIAL, BERNOULLI, LINEAR = "multinomial", "bernoulli", "linear"
TITLES = {MULTINOMIAL: "Multinomial", BERNOULLI: "Bernoulli", LINEAR: "Linear"}
LOSSES = {"hinge": "Hinge", "logistic": "Logistic"}
PENALTIES = {"none": "None", "l1": "L1", "l2": "L2"}
AUTO_EPOCHS, AUTO_STEPS = 50, 5_000  # the fewest of each, where the number of epochs is left to the program
HALVED_PENALTY = "L2 is ½λΣw². For the lecture's λΣw², double λ."
# The lecture's algorithm, and then settings that suit it.
_PLAIN: dict[str, Any] = {"batch_size": 1, "constant_rate": True, "unit_length": False, "bias_rate": 1.0}
_SUITS_PLAIN: dict[str, Any] = {"penalty": "none", "learning_rate": 0.1, "epochs": 10, "shuffle": False}
_WEIGHTS_EXAMPLE = "spam: win=0.5, bias=-1; ham: win=0.2"
_ALPHAS = (Fraction(1, 10**12), 10**12)


def check_alpha(alpha: Fraction) -> None:
    """Refuse an α that floats would lose in scoring, or whose digits would swamp the exact worked solution."""
    if alpha and not _ALPHAS[0] <= alpha <= _ALPHAS[1]:
        raise InputError("For text, α must be 0, or between 1e-12 and 1e12.")


def read_weights(text: str) -> list[tuple[str, str, float]]:
    """The class, word and value of each weight that is typed."""
    weights = []
    for part in filter(str.strip, text.split(";")):
        label, _, own = part.rpartition(":")
        for each in own.split(","):
            word, _, value = each.partition("=")
            number = parse_number(value.strip().replace("−", "-"))
            if not (label.strip() and word.strip()) or number is None:
                raise InputError(f"Write starting weights as “{_WEIGHTS_EXAMPLE}”. “{part.strip()[:40]}” is not so.")
            if abs(number) > limits.SETTING:
                raise InputError(f"A starting weight is between −{limits.SETTING:,} and {limits.SETTING:,}.")
            weights.append((label.strip(), word.strip(), float(number)))
    return weights


@dataclass(frozen=True)
class WordOptions:
    """How documents become counts of words. A run of up to `ngrams` words is a word too."""

    lowercase: bool = setting(True, Switch(), "Lower-case", "Count Free and free as the same word.")
    ngrams: int = setting(
        1,
        Bounded(1, 3, whole=True),
        "N-grams up to",
        "With 2, pairs of neighbouring words count as words too; with 3, triples.",
        noun="length of n-grams",
    )
    min_count: int = setting(
        1, Bounded(1, whole=True), "Minimum count", "Leave out words that occur fewer times than this."
    )
    presence: bool = setting(
        False, Switch(), "Presence only", "Count a word once in a document, however often it is there."
    )

    def __post_init__(self) -> None:
        declarations.check(self)


@dataclass(frozen=True)
class BayesSettings:
    """Which Naive Bayes model to learn, and with how much smoothing."""

    gives_probabilities: ClassVar[bool] = True
    key: str = MULTINOMIAL
    alpha: Fraction = Fraction(1)


@dataclass(frozen=True)
class Training:
    """How the linear classifier learns."""

    key: ClassVar[str] = LINEAR
    loss: str = setting("hinge", OneOf(LOSSES), "Loss", "Hinge loss gives scores. Logistic loss gives probabilities.")
    penalty: str = setting(
        "l2", OneOf(PENALTIES), "Penalty", "L1 makes many weights exactly 0. L2 keeps all weights small."
    )
    strength: float = setting(
        1e-4, Bounded(0), "Strength λ", f"How much the penalty counts beside the mean loss. {HALVED_PENALTY}"
    )
    learning_rate: float = setting(
        7.0,
        Bounded(1e-9),
        "Rate",
        "The learning rate of the first step. Unless it is constant, it falls evenly to 0.",
        noun="learning rate",
    )
    batch_size: int = setting(
        64,
        Bounded(0, whole=True, zero="All"),
        "Batch size",
        "The most documents in a step. 1 is online SGD, and 0 the full batch.",
    )
    epochs: int = setting(
        0,
        Bounded(0, 10_000, whole=True, zero="Auto"),
        "Epochs",
        f"Passes over the training documents. 0 is Auto: enough for {AUTO_STEPS:,} steps, and at least {AUTO_EPOCHS}.",
        noun="number of epochs",
    )
    stop_loss: float = setting(
        0.0,
        Bounded(0),
        "Stop at loss",
        "Stop after an epoch whose mean loss is this low. 0 turns this off.",
        noun="stopping loss",
    )
    seed: int = setting(0, Bounded(0, whole=True), "Seed", "Another seed takes the documents in another random order.")
    # Every document moves the bias, but only a few move a word's weight. A slow bias stops it from shaking the rest.
    bias_rate: float = setting(
        0.04, Bounded(0, 1), "Bias rate", "The share of the learning rate that the bias takes, up to 1."
    )
    unit_length: bool = setting(
        True,
        Switch(),
        "Scale to length 1",
        "Divide each document's counts by their Euclidean length, so that one rate suits all.",
    )
    # A step follows its batch's mean, so each document of a short last batch would pull many times as hard as the rest.
    even_batches: bool = setting(
        True,
        Switch(),
        "Even batches",
        "Share the documents evenly among an epoch's batches: 130 make 43, 43 and 44, not 64, 64 and 2.",
    )
    constant_rate: bool = setting(False, Switch(), "Constant rate", "Take every step at the same learning rate.")
    shuffle: bool = setting(
        True, Switch(), "Shuffle", "Take the documents in a new random order in each epoch, and not in the file's."
    )
    start_weights: str = setting(
        "",
        Typed(read_weights, _WEIGHTS_EXAMPLE),
        "Start at",
        "The weights before the first step, by class and word. Any other starts at 0.",
        noun="starting weights",
        places=Place.COMMANDS,
    )

    def __post_init__(self) -> None:
        declarations.check(self)

    @property
    def gives_probabilities(self) -> bool:
        return self.loss == "logistic"

    @property
    def is_plain(self) -> bool:
        return all(getattr(self, name) == value for name, value in _PLAIN.items())

    def as_plain(self, plain: bool = True) -> "Training":
        """With the settings of the lecture's algorithm or, if not `plain`, with the defaults of those again."""
        settings = _PLAIN | _SUITS_PLAIN
        return replace(self, **(settings if plain else {name: getattr(Training, name) for name in settings}))


Learner = BayesSettings | Training


@dataclass(frozen=True)
class Algorithm:
    """A choice that is not kept, but stands for several settings of the training."""

    plain: bool = setting(
        False,
        Switch(),
        "Plain SGD",
        "The lecture's algorithm: one example at a time in order, a constant rate, no scaling and no penalty.",
        places=Place.COMMANDS,
    )


@dataclass(frozen=True)
class Trial:
    """How documents are held out, and what percentage of the others get a wrong label."""

    folds: int = setting(
        5, Bounded(2, limits.FOLDS, whole=True), "Folds", "Each fold is held out in turn.", noun="number of folds"
    )
    mislabelled: int = setting(
        0,
        Bounded(0, 50, whole=True),
        "Mislabel",
        "Give this percentage of the training documents a wrong label. Held-out documents keep their true ones.",
        noun="percentage mislabelled",
        alias="mislabel",
    )
    seed: int = setting(0, Bounded(0, whole=True), "Seed", "Another seed puts the documents into other folds.")
    # Only for a project that was saved with such folds, so that it keeps its scores.
    splits_copies: bool = setting(
        False,
        Switch(),
        "Split copies",
        "This project was saved with copies of a document in different folds, which flatters the scores. "
        "Untick this to put them in one.",
        places=Place.NOWHERE,
    )

    def __post_init__(self) -> None:
        declarations.check(self)


@dataclass(frozen=True)
class Features:
    """The variables of a count table to be made from the documents."""

    words: tuple[str, ...] = setting((), SettingType(), "Features", places=Place.NOWHERE)
    caps: bool = setting(
        False,
        Switch(),
        "Has no lower-case letter",
        "Add the variable Caps: Y for a document without a lower-case letter.",
        places=Place.PANEL,
    )
    # A class to set against the rest, as Y and N.
    positive: str = setting("", SettingType(), "Class variable", places=Place.NOWHERE)
