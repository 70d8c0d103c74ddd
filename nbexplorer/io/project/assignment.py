"""The assignment in the "study" section of a project."""

from dataclasses import fields, replace

from nbexplorer.core.basics import limits
from nbexplorer.core.models import REGISTRY
from nbexplorer.core.study.assignment_plan import AssignmentPlan
from nbexplorer.io.project import queries
from nbexplorer.io.project.records import Record, check, required


def to_record(plan: AssignmentPlan) -> Record:
    """The sheets that were exported have a section of their own."""
    record = {field.name: getattr(plan, field.name) for field in fields(plan) if field.name != "exported"}
    return {**record, "questions": [queries.to_record(question) for question in plan.questions]}


def from_record(record: Record) -> AssignmentPlan:
    questions = tuple(queries.from_record(each) for each in required(record, "questions", list))
    plan = required({"assignment": {**record, "questions": [], "exported": None}}, "assignment", AssignmentPlan)
    check(plan.model in (None, *REGISTRY), "model")
    check(1 <= plan.sheets <= limits.STUDENTS, "students")
    check(0 <= plan.seed <= limits.SETTING, "seed")
    return replace(plan, questions=questions)
