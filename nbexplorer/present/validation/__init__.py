"""The tables and sentences about held-out cases, for counts and for text."""
