"""The state of the Counts workspace, and what a click, an edit or a command's options do to it."""
