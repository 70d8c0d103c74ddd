"""Internal. All the maths: no Qt, no files."""
