"""Writing the large table's counts, beside pandas. Each side starts from the rows that it has loaded."""

from functools import partial

import pandas as pd

from nbexplorer.io import export
from nbexplorer.io.tables import read
from tests.benchmarks.measure import in_turn, line, records_file

EXCEL_ROWS = 20_000  # both sides take minutes over the whole table


def run(folder):
    table = read(records_file(folder)).table
    yield race(
        "CSV of the large table", table, folder / "counts.csv", partial(pd.DataFrame.to_csv, index=False), pd.read_csv
    )
    yield race(
        "JSON of it", table, folder / "counts.json", partial(pd.DataFrame.to_json, orient="records"), pd.read_json
    )
    to_excel = partial(pd.DataFrame.to_excel, index=False, engine="xlsxwriter")
    from_excel = partial(pd.read_excel, engine="calamine")
    yield race(
        f"Excel of {EXCEL_ROWS:,} of its rows",
        table.take(slice(EXCEL_ROWS)),
        folder / "counts.xlsx",
        to_excel,
        from_excel,
    )


def race(work, table, path, their_way, read_back):
    columns = {each.name: each.labels(codes) for each, codes in zip(table.variables, table.columns, strict=True)}
    frame = pd.DataFrame(columns, dtype="category").assign(count=table.units)
    works = {
        "ours": lambda: export.save(export.counts_sheet(table), path),
        "theirs": lambda: their_way(frame, path.with_stem("theirs")),
    }
    seconds, _ = in_turn(works, rounds=1)
    written = read_back(path)
    assert all((written[name] == frame[name].astype(object)).all() for name in table.names)
    assert written.iloc[:, -1].tolist() == table.units.tolist()
    return line(work, seconds["ours"], "pandas", seconds["theirs"])
