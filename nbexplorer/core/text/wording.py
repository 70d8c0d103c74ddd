"""Users' words and class names inside the product's own sentences."""

_LONGEST = 32


def question_about(message: str, label: str | None) -> str:
    """The question of a message's probability of having this label or, with none, of its class."""
    return f"The class of “{message}”" if label is None else f"P({label} | “{message}”)"


def brief(text: str) -> str:
    """The text, cut in the middle if it is so long that it would crowd out the sentence around it."""
    if len(text) <= _LONGEST:
        return text
    return f"{text[: _LONGEST // 2]}…{text[1 - _LONGEST // 2 :]}"


def quoted(text: str) -> str:
    return f"“{brief(text)}”"
