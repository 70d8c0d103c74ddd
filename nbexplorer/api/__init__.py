"""Internal. The functions behind the public API; import them from `nbexplorer`."""
