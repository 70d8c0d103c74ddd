"""A file, the clipboard or a DataFrame as cells of text: a module for each format, for tables and corpora alike."""
