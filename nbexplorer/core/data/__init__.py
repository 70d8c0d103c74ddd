"""The data: variables, count tables, given networks, bins, and edits to a table."""
