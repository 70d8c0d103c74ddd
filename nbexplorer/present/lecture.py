"""A worked solution, cut into the lines that a lecture reveals one by one."""

from dataclasses import replace

from nbexplorer.core.explain.solution import Solution, Step, WorkedFraction, equations_in


def stages(solution: Solution) -> list[Solution]:
    """Return the solution with no line, with one, and so on up to all. A step's heading comes with its first line."""
    start = replace(solution, steps=(), verdict="")
    shown = [replace(start, rule="")]
    if solution.rule:
        shown.append(start)
    for number, step in enumerate(solution.steps):
        shown += [replace(start, steps=(*solution.steps[:number], part)) for part in _parts(step)]
    if solution.verdict:
        shown.append(solution)
    return shown


def newest_fractions(stage: Solution) -> list[WorkedFraction]:
    """Return the counted or given probabilities of the stage's last line."""
    if stage.verdict or not stage.steps or stage.steps[-1].note or not stage.steps[-1].lines:
        return []
    last = equations_in(stage.steps[-1].lines[-1])
    return [token for each in last for token in each if isinstance(token, WorkedFraction)]


def _parts(step: Step) -> list[Step]:
    parts = [Step(step.rule, step.lines[:count]) for count in range(1, len(step.lines) + 1)]
    return [*parts, step] if step.note or not parts else parts
