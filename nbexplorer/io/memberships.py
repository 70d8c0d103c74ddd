"""Saving each case's hidden class beside the records of the table's own file, which keep their ids."""

from pathlib import Path

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Models
from nbexplorer.io import export
from nbexplorer.io.new_records import read_new_records
from nbexplorer.io.project import Origin
from nbexplorer.present.class_profiles import membership_columns, memberships_sheet
from nbexplorer.present.sheet import CodedCells, Column, Sheet


def save_memberships(models: Models, name: str, origin: Origin | None, path: Path) -> list[str]:
    """Write the file, and return notices. With no records to read again, the table's rows take their place."""
    sheet, notices = None, list[str]()
    if origin and not origin.options.crosstab:
        try:
            sheet, notices = _of_records(models, name, origin)
        except InputError as error:
            notices = [f"It has the table's rows, as the records could not be read again. {error}"]
    export.save(memberships_sheet(models, name) if sheet is None else sheet, path)
    return notices


def _is_empty(table: CountTable, column: int) -> bool:
    return bool((table.columns[column] == ABSENT).all())


def _of_records(models: Models, name: str, origin: Origin) -> tuple[Sheet, list[str]]:
    records = read_new_records(models, origin.source, origin.options)
    table = models.table
    if lacking := [table.names[at] for at in table.observable if _is_empty(records.cases, at) > _is_empty(table, at)]:
        raise InputError(f"They have no column for {labels.listing(lacking)}.")  # as in a table that was unfolded
    columns = [Column(heading, CodedCells(cells.texts, cells.codes)) for heading, cells in records.texts.items()]
    columns += membership_columns(models, name, records.cases)
    notices = []
    if records.unseen:
        notices.append(
            f"Values of {labels.listing(list(records.unseen))} that the table has not were taken as missing."
        )
    if filter_ := table.filter:
        notices.append(f"It has every record, though the classes were found only in those with {filter_.text}.")
    return Sheet("Memberships", columns), notices
