"""A cross-tab in sentences, as a table for people, and as records for programs."""
