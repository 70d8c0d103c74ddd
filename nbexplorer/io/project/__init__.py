"""The project file, described in docs/projects.md."""

from nbexplorer.io.files import SUFFIX, is_project
from nbexplorer.io.project.archive import VERSION, Project, load, load_text, save
from nbexplorer.io.project.origin import Origin

__all__ = ["SUFFIX", "VERSION", "Origin", "Project", "is_project", "load", "load_text", "save"]
