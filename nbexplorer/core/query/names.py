"""What a name or a value in a query refers to."""

import re

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import parse_number
from nbexplorer.core.data import bins
from nbexplorer.core.data.schema import Schema, Variable
from nbexplorer.core.query.syntax import Condition

_YES, _NO = {"yes", "y", "true", "t", "1"}, {"no", "n", "false", "f", "0"}
_LEAST_START = 3  # letters. Fewer may be an option's letter, or a word such as “no”


def fitting(text: str, schema: Schema) -> list[str]:
    """The variables that a word may name: the one that is spelled so, or else all that start with it."""
    if name := text if text in schema.index else labels.match(text, schema.names):
        return [name]
    start = labels.clean(text).casefold()
    return [name for name in schema.names if start and name.casefold().startswith(start)]


def variable_named(text: str, schema: Schema) -> Variable:
    found = fitting(text, schema)
    if len(found) > 1:
        raise InputError(f"“{text}” could be {labels.listing(found, 'or', most=6)}. Write more of the name.")
    if not found and (meant := with_value(text, schema)):
        raise InputError(
            f"“{text}” is a value, so name its variable: {labels.listing(list(map(str, meant)), 'or', 3)}."
        )
    return schema.variables[schema.find(found[0] if found else text)]


def is_a_name(text: str, schema: Schema) -> bool:
    """Whether a word on its own names a variable. A whole value comes before the start of a name."""
    if text in schema.index or labels.match(text, schema.names) is not None:
        return True
    return not with_value(text, schema) and bool(fitting(text, schema))


def of_parity(word: str, variable: Variable) -> Condition:
    """That a variable of whole numbers is "even" or "odd". Any other must have that word as a value."""
    if named := variable.value_like(word):
        return Condition(variable.name, "in", (named,))
    numbers = {value: parse_number(value) for value in variable.known.values()}
    if odd_one := next((value for value, n in numbers.items() if n is None or n.denominator > 1), None):
        raise InputError(f"“{word}” needs whole numbers, and {variable.name} has the value “{odd_one}”.")
    values = tuple(value for value, n in numbers.items() if n is not None and n % 2 == (word == "odd"))
    if not values:
        raise InputError(f"{variable.name} has no {word} value.")
    return Condition(variable.name, "in", values)


def value_named(text: str, variable: Variable) -> str:
    """The variable's value that `text` means: itself, in any spelling, or the bin or the range that holds it."""
    value = variable.value_like(text)
    if value is None and (number := bins.number_in(text)) is not None:
        holding = (variable.values[code] for code, numbers in variable.ranges.items() if numbers.holds(number))
        value = next(holding, None) or bins.holding(number, variable.values)
    if value is None:
        raise InputError(f"{variable.name} has no value “{text}”. {labels.suggestion(text, variable.values)}")
    return value


def yes_of(variable: Variable) -> str | None:
    """The value that a yes/no variable's name stands for on its own. None for any other variable."""
    yes = [value for value in variable.values if value.casefold() in _YES]
    no = [value for value in variable.values if value.casefold() in _NO]
    return yes[0] if len(yes) == len(no) == 1 and len(variable) == 2 else None


def value_meant(answer: str, variable: Variable) -> str | None:
    """The one value that an answer can mean: in any spelling, as another word for yes or no, or by how it starts."""
    if value := variable.value_like(answer):
        return value
    word = labels.loosely(labels.clean(answer))
    if not word.isalpha():  # 1 may be a probability, and 10 is not the start of 100
        return None
    if (yes := yes_of(variable)) and word in _YES | _NO:  # among more values, N may be Neutral and F may be Fair
        return yes if word in _YES else next(value for value in variable.values if value != yes)
    meant = [value for value in variable.values if re.search(rf"\b{word}", value.casefold())]
    if len(meant) != 1 or not meant[0].casefold().startswith(word):  # “agree” may mean “Somewhat agree” too
        return None
    return meant[0] if len(word) >= _LEAST_START or meant[0].casefold() in _YES | _NO else None


def with_value(text: str, schema: Schema) -> list[Condition]:
    """For each variable that has a value spelled so, that it takes that value."""
    matches = ((variable, labels.match(text, variable.alike(text))) for variable in schema.variables)
    return [Condition(variable.name, "in", (value,)) for variable, value in matches if value is not None]


def meanings(text: str, schema: Schema) -> list[Condition]:
    """What a word could say on its own: that a variable has that value, or that the variable so named is “yes”."""
    found = with_value(text, schema)
    if is_a_name(text, schema):
        named = variable_named(text, schema)
        if (yes := yes_of(named)) and all(each.variable != named.name for each in found):
            found.append(Condition(named.name, "in", (yes,)))
    return found


def condition_named(text: str, schema: Schema) -> Condition:
    """The one thing that a word says on its own. Raises InputError, with the candidates if there are several."""
    found = meanings(text, schema)
    if len(found) > 1:
        raise InputError(f"“{text}” could be {labels.listing(list(map(str, found)), 'or', most=6)}. Write which.")
    if found:
        return found[0]
    if is_a_name(text, schema):
        name = variable_named(text, schema).name
        raise InputError(f"{name} needs a value here, as in {Condition(name, 'in', schema.variable(name).values[:1])}.")
    words = [*schema.names, *(value for variable in schema.variables[:100] for value in variable.values[:100])]
    raise InputError(f"There is no variable or value “{text}”. {labels.suggestion(text, list(dict.fromkeys(words)))}")
