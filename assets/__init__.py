"""The icon, the font and the style sheet; installed as `nbexplorer.assets`."""
