"""Writing results out: sheets in each file format, answers and worked solutions."""

from nbexplorer.io.export.sheets import FORMATS, as_bytes, as_text, counts_sheet, save, to_frame, write

__all__ = ["FORMATS", "as_bytes", "as_text", "counts_sheet", "save", "to_frame", "write"]
