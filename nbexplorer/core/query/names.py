"""What a name or a value in a query refers to."""

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import bins
from nbexplorer.core.data.schema import Schema, Variable
from nbexplorer.core.query.syntax import Condition

_YES, _NO = {"yes", "y", "true", "t", "1"}, {"no", "n", "false", "f", "0"}


def variable_named(text: str, schema: Schema) -> Variable:
    if text not in schema.index and labels.match(text, schema.names) is None and (meant := meanings(text, schema)):
        raise InputError(
            f"“{text}” is a value, so name its variable: {labels.listing(list(map(str, meant)), 'or', 3)}."
        )
    return schema.variables[schema.find(text)]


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


def meanings(text: str, schema: Schema) -> list[Condition]:
    """What a word could say on its own: that a variable has that value, or that the variable so named is “yes”."""
    found = []
    named = labels.match(text, schema.names)
    for variable in schema.variables:
        value = labels.match(text, variable.values)
        if value is None and variable.name == named:
            value = yes_of(variable)
        if value is not None:
            found.append(Condition(variable.name, "in", (value,)))
    return found


def condition_named(text: str, schema: Schema) -> Condition:
    """The one thing that a word says on its own. Raises InputError, with the candidates if there are several."""
    found = meanings(text, schema)
    if len(found) > 1:
        raise InputError(f"“{text}” could be {labels.listing(list(map(str, found)), 'or', most=6)}. Write which.")
    if found:
        return found[0]
    if name := labels.match(text, schema.names):
        raise InputError(f"{name} needs a value here, as in {Condition(name, 'in', schema.variable(name).values[:1])}.")
    words = [*schema.names, *(value for variable in schema.variables[:100] for value in variable.values[:100])]
    raise InputError(f"There is no variable or value “{text}”. {labels.suggestion(text, list(dict.fromkeys(words)))}")
