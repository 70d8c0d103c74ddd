"""SPSS and Stata data files, with value labels in place of their codes."""

from __future__ import annotations

import math
import os
import pickle
import struct
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nbexplorer.core.basics import limits, progress
from nbexplorer.io.cells import readstat_process
from nbexplorer.io.cells.content import Content
from nbexplorer.io.cells.damage import crashed_on
from nbexplorer.io.cells.frames import cell_text, open_frame
from nbexplorer.io.cells.options import ReadOptions
from nbexplorer.io.cells.results import ReadError

if TYPE_CHECKING:
    import pandas as pd

_HEADER_BYTES, _VARIABLE_RECORD = 176, 2  # of an SPSS file
_UNLABELLED = 10  # with more values than this that have no label, a variable is a measurement


def open_statistical(path: Path, options: ReadOptions) -> Content:
    found = _load(path, options.encoding)
    if "fault" in found:
        raise RuntimeError(f"The reader of SPSS and Stata files failed.\n{found['fault']}")
    if "damage" in found:
        kind = "a Stata" if path.suffix.lower() == ".dta" else "an SPSS"
        text = f"“{path.name}” is damaged, is in another encoding or is not {kind} file: {found['damage']}"
        raise ReadError(text, "--encoding E")
    limits.check(found["cells"], limits.LOADED_CELLS, "cells in the file", "Save the table as CSV.")
    frame = found["data"]
    for name in frame:
        stored_as = found["types"].get(name)
        frame[name] = column = _as_stored(frame[name], stored_as)
        is_dates = stored_as != "string" and column.dtype.kind not in "iuf"
        if name in found["labels"] and not is_dates:
            frame[name] = _labelled(column, found["labels"][name], found["missing"].get(name, ()))
    content = open_frame(frame, options)
    if path.suffix.lower() != ".dta" and content.declared and (place := _weight_variable(path)) is not None:
        numeric = [name for name in frame if found["types"].get(name) != "string"]
        content.declared = replace(content.declared, weighted_by=numeric[place])
    return content


def _weight_variable(path: Path) -> int | None:
    """Which of an SPSS file's numeric variables it is weighted by, if any. pyreadstat does not say."""
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
        order = "<" if header[64] else ">"  # a layout code of 2 or 3 shows the byte order

        def integers(count: int) -> tuple[int, ...]:
            return struct.unpack(f"{order}{count}i", file.read(4 * count))

        (weight_record,) = struct.unpack_from(f"{order}i", header, 76)  # counted from 1; a long text has several
        numeric = 0
        for record in range(1, weight_record + 1):
            kind, text_width, has_label, missing_values, *_formats_and_name = integers(8)
            if kind != _VARIABLE_RECORD:
                break
            if record == weight_record and not text_width:
                return numeric
            numeric += not text_width
            label_bytes = 4 * math.ceil(integers(1)[0] / 4) if has_label else 0
            file.seek(label_bytes + 8 * abs(missing_values), os.SEEK_CUR)
    return None


def _load(path: Path, encoding: str | None) -> dict[str, Any]:
    """What `readstat_process` finds in the file."""
    script = [*readstat_process.command(), str(path), encoding or "", str(limits.LOADED_CELLS)]
    with subprocess.Popen(
        script, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        try:
            output = _output_of(process)
        finally:
            process.kill()  # in case the work was cancelled
    if process.returncode != 0:
        raise crashed_on(path)
    found: dict[str, Any] = pickle.loads(output)
    return found


def _output_of(process: subprocess.Popen[bytes]) -> bytes:
    while True:
        progress.report()
        with suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=0.1)[0]


def _as_stored(column: pd.Series[Any], stored_as: str | None) -> pd.Series[Any]:
    """The column in the file's own type. pyreadstat gives integers with a gap as objects, and widens 32-bit floats."""
    if stored_as == "string":
        return column
    column = column.infer_objects()
    return column.astype("float32") if stored_as == "float" and column.dtype.kind == "f" else column


def _labelled(codes: pd.Series[Any], labels: Mapping[Any, str], missing: Sequence[Any]) -> Any:
    """The column with labels for its codes. Unless it is a measurement, every label is a value, in the codes' order."""
    import pandas as pd

    used = list(codes.dropna().unique())  # `tolist` would widen 32-bit floats
    is_text = not pd.api.types.is_numeric_dtype(codes)
    # Stata labels its missing values by letter, and SPSS declares ranges of them.
    listed = [code for code in labels if isinstance(code, str) == is_text and not _is_missing(code, missing)]
    in_order = sorted({*used, *listed}, key=str if is_text else float)
    texts = {code: labels.get(code) or cell_text(code) for code in in_order}
    if len(set(used) - set(labels)) > _UNLABELLED:
        return codes.map(texts)
    return pd.Categorical(codes.map(texts), categories=list(dict.fromkeys(texts.values())), ordered=not is_text)


def _is_missing(code: Any, ranges: Sequence[Any]) -> bool:
    return any(type(code) is type(each["lo"]) and each["lo"] <= code <= each["hi"] for each in ranges)
