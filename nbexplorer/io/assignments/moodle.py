"""Moodle XML. Each query has a category of its variants, from which a quiz's random question draws one."""

from fractions import Fraction
from xml.etree.ElementTree import Element

from nbexplorer.core.basics import progress
from nbexplorer.io.assignments import hypertext
from nbexplorer.io.assignments.contents import Assignment, PrintedQuestion
from nbexplorer.io.assignments.hypertext import child, paragraphs
from nbexplorer.io.assignments.quiz import Variant, fingerprint, groups_of

_LONGEST_CATEGORY = 200  # Moodle's limit is 255
# In a category's path, a slash is doubled. Tags would be stripped from it, and filters applied to it.
_IN_CATEGORY = str.maketrans({"/": "//", "<": "⟨", ">": "⟩", "{": "(", "}": ")"})
_LEAST_PLAIN = Fraction(1, 10**10)  # Moodle adds 1e-28 to a tolerance, and its older versions add 1e-14


def to_moodle(assignment: Assignment) -> bytes:
    quiz, groups = Element("quiz"), groups_of(assignment, _LEAST_PLAIN)
    code = fingerprint(assignment.title, groups)[:8]
    folder = f"{assignment.title[:_LONGEST_CATEGORY].translate(_IN_CATEGORY)} ({code})"
    for place, variants in enumerate(groups):
        category = child(child(quiz, "question", type="category"), "category")
        # The space, which Moodle trims, keeps a slash at the start of the title apart from the path's own.
        child(category, "text", f"$course$/top/ {folder}/Question {place + 1}")
        with progress.portion(place, len(groups)):
            for variant in progress.track(variants):
                _add_question(quiz, variant)
    return hypertext.to_bytes(quiz)


def _add_question(quiz: Element, variant: Variant) -> None:
    question = variant.question
    element = child(quiz, "question", type="multichoice" if question.options else "numerical")
    child(child(element, "name"), "text", variant.name)
    _add_html(element, "questiontext", variant.html)
    _add_html(element, "generalfeedback", variant.working_html(question.solution))
    child(element, "defaultgrade", "1")
    if question.options:
        _add_options(element, question)
        return
    # Moodle takes the first answer that fits, so the right one comes before the slips.
    _add_number(element, variant, question.task.probability, "100", "")
    for slip in question.task.distractors:
        _add_number(element, variant, slip.probability, "0", slip.hint)


def _add_options(element: Element, question: PrintedQuestion) -> None:
    child(element, "single", "true")
    child(element, "shuffleanswers", "true")
    child(element, "answernumbering", "ABCD")
    for option in question.options:
        answer = _add_html(element, "answer", hypertext.escaped(option.text))
        answer.set("fraction", "100" if option.is_right else "0")
        _add_html(answer, "feedback", paragraphs([option.hint]))


def _add_number(element: Element, variant: Variant, number: Fraction, percent: str, hint: str) -> None:
    answer = child(element, "answer", fraction=percent)
    child(answer, "text", f"{variant.typed(number):f}")
    child(answer, "tolerance", f"{variant.margin(number):f}")
    _add_html(answer, "feedback", paragraphs([hint]))


def _add_html(parent: Element, tag: str, html: str) -> Element:
    element = child(parent, tag, format="html")
    child(element, "text", html)
    return element
