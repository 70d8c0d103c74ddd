"""The Cross-tab view."""
