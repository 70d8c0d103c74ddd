"""Internal. Files in and out: no Qt."""
