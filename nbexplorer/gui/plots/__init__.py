"""Plots, on pyqtgraph."""

import PySide6.QtCore  # noqa: F401  (pyqtgraph prefers an installed PyQt6 unless PySide6 is imported first)
