"""The sample tables that come with the product."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache
from importlib import resources

from nbexplorer.core.query.parser import parse
from nbexplorer.core.study import Study
from nbexplorer.io.reading import read

_FOLDER = resources.files("nbexplorer.sample_datasets")


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    class_variable: str
    shows: str
    credit: str
    queries: list[str]

    def study(self) -> Study:
        """The table, with its first query asked and the others kept."""
        with resources.as_file(_FOLDER / f"{self.name}.csv") as path:
            table = read(path).table
        first, *others = (parse(text, table) for text in self.queries)
        return replace(Study.of(table, self.class_variable).asking(first), kept=tuple(others))


@cache
def samples() -> dict[str, Sample]:
    index = tomllib.loads((_FOLDER / "samples.toml").read_text("utf-8"))
    return {name: Sample(name, **entry) for name, entry in index.items()}
