"""The Validate view, and the pages that it has in both workspaces."""
