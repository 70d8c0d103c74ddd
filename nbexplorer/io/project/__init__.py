"""The project file: a ZIP archive, stored or deflated, of `project.json` in UTF-8 and members that hold the data.

The keys at the top of `project.json`:

    format, version   "nbexplorer project", and 3. A higher version is refused with a message
    title, note       what the title bar and the banner show
    workspace         "counts" or "text": the one that it opens in
    practice          optional: true if it opens in Practice
    choosing          optional: true in a recovery copy whose automatic choices were being made again
    table             the variables and rows (table.py); or else
    probabilities     a given network (probabilities.py)
    study             the settings and queries (study.py, settings.py, queries.py, assignment.py)
    exported          optional: what an assignment's sheets were drawn from: `table` or `probabilities` (whose members
                      are under exported/), `settings` and `assignment`
    origin            optional: the file that the table was imported from (origin.py)
    text              optional: the Text workspace (text.py, documents.py)

Those modules give each section's keys, as in `help("nbexplorer.io.project.study")`. An optional key may be absent
or null, and an absent setting takes its default. Exact numbers are strings, such as "0.5" and "1/3". Numbers in `.bin`
members are little-endian. upgrades.py has the older formats, and tests/io/projects keeps a saved example of each.
"""

from nbexplorer.io.files import SUFFIX, is_project
from nbexplorer.io.project.archive import VERSION, Project, load, load_text, save
from nbexplorer.io.project.origin import Origin

__all__ = ["SUFFIX", "VERSION", "Origin", "Project", "is_project", "load", "load_text", "save"]
