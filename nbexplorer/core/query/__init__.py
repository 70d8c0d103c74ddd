"""The query language: syntax, parsing, answering, and editing by clicks."""
