"""The editable count table."""
