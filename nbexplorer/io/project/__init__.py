"""The project file, described in docs/projects.md."""

from nbexplorer.io.project.archive import VERSION, Project, load, load_text, save
from nbexplorer.io.project.origin import Origin
from nbexplorer.io.project_name import SUFFIX, is_project

__all__ = ["SUFFIX", "VERSION", "Origin", "Project", "is_project", "load", "load_text", "save"]
