"""The Text workspace."""
