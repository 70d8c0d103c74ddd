"""Which variable is the class, for the command line and the API."""

from nbexplorer.core.data.table import CountTable
from nbexplorer.io.cells import words
from nbexplorer.io.cells.results import Notice, Reading, flag


def named_like_a_class(table: CountTable) -> str | None:
    """The last variable named class, label, target or outcome, unless it is a class of travel, as on the Titanic."""
    for variable in reversed(table.variables):
        if words.CLASS.match(variable.name) and not any(map(words.TRAVEL_CLASS.match, variable.values)):
            return variable.name
    return None


def choose_class(reading: Reading, wanted: str | None) -> tuple[str, list[Notice]]:
    """The class, with notices: the variable that is `wanted`, or the one that the file declares, or the last."""
    table, notices = reading.table, []
    if wanted is not None:
        name = table.names[table.find(wanted)]
    else:
        name = reading.declared_class or table.names[-1]
        if reading.likely_class and reading.likely_class != name:
            text = f"The class is the last variable, “{name}”, but “{reading.likely_class}” looks more like one."
            notices.append(Notice(text, flag("--class", reading.likely_class)))
    return name, notices + one_class_notices(table, name)


def one_class_notices(table: CountTable, class_variable: str) -> list[Notice]:
    """A notice if the class has only one value, so that every answer about it is 1."""
    values = table.variables[table.index[class_variable]].values
    if len(values) > 1:
        return []
    text = f"There is only one class: “{class_variable}” is always “{values[0]}”, so its probability is 1."
    return [Notice(text, "--class NAME")]
