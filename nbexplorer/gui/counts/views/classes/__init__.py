"""The Classes view."""
