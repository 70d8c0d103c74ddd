"""The Fit view and its pages."""
