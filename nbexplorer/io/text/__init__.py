"""Reading corpora, and the Text workspace's part of a project file."""
