"""QTI 1.2 as Canvas writes and reads it. Each query has a group of its variants, from which the quiz picks one."""

import io
import zipfile
from decimal import Decimal
from itertools import chain
from xml.etree.ElementTree import Element

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.errors import LimitError
from nbexplorer.io.assignments import hypertext
from nbexplorer.io.assignments.contents import Assignment, PrintedQuestion
from nbexplorer.io.assignments.hypertext import child, paragraphs
from nbexplorer.io.assignments.quiz import Variant, fingerprint, groups_of
from nbexplorer.io.assignments.tolerance import THREE_DIGITS_IN_FOUR_PLACES

_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_PACKAGING = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_RESPONSE = "response1"
_WORKING = "general_fb"  # Canvas knows the feedback that everyone gets by this name
_ROUNDING = Decimal("0.00005")  # Canvas rounds what a student types to four decimal places
# Canvas puts an error text in place of a question of over 16,384 characters, and won't save a change to one whose
# feedback has over 5,120. It counts once it has rewritten the HTML, so these leave it some room.
_LONGEST_QUESTION, _LONGEST_WORKING = 16_000, 5_000


def to_qti(assignment: Assignment) -> bytes:
    """Return a zip of the quiz and its manifest."""
    groups = groups_of(assignment, THREE_DIGITS_IN_FOUR_PLACES)
    for variant in chain(*groups):
        progress.report()
        _check_fits(variant)
    name = "nb" + fingerprint(assignment.title, groups)[:24]
    location = f"{name}/{name}.xml"
    files = {"imsmanifest.xml": _manifest(name, location), location: _quiz(assignment.title, groups, name)}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, root in files.items():  # a ZipInfo has a fixed date, so the same quiz gives the same bytes
            archive.writestr(zipfile.ZipInfo(path), hypertext.to_bytes(root), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _check_fits(variant: Variant) -> None:
    if (length := len(variant.html)) > _LONGEST_QUESTION:
        raise LimitError(
            f"Question {variant.number} is too long for Canvas: with its story and data it has {length:,} characters "
            f"of HTML, and the limit is {_LONGEST_QUESTION:,}. Use fewer rows or variables, shorter names or a shorter "
            "story. A PDF and Moodle have no such limit."
        )


def _working_html(variant: Variant) -> str:
    """Return as much of the working as Canvas holds: all of it, its outline, or just the answer."""
    solution = variant.question.solution
    for each in (solution, solution.folded()):
        if len(html := variant.working_html(each)) <= _LONGEST_WORKING:
            return html
    return variant.answer_html + paragraphs(["The working is too long to show here. It is in your teacher's key."])


def _manifest(name: str, location: str) -> Element:
    manifest = Element("manifest", xmlns=_PACKAGING, identifier=f"{name}_manifest")
    metadata = child(manifest, "metadata")
    child(metadata, "schema", "IMS Content")
    child(metadata, "schemaversion", "1.1.3")
    child(manifest, "organizations")
    resource = child(child(manifest, "resources"), "resource", identifier=name, type="imsqti_xmlv1p2")
    child(resource, "file", href=location)
    return manifest


def _quiz(title: str, groups: list[list[Variant]], name: str) -> Element:
    root = Element("questestinterop", xmlns=_QTI)
    assessment = child(root, "assessment", ident=name, title=title[:250])
    _add_metadata(assessment, cc_maxattempts="1")
    everything = child(assessment, "section", ident="root_section")
    for place, variants in enumerate(groups):
        group = child(everything, "section", ident=f"{name}_{place + 1}", title=f"Question {place + 1}")
        selection = child(child(group, "selection_ordering"), "selection")
        child(selection, "selection_number", "1")
        child(child(selection, "selection_extension"), "points_per_item", "1")
        with progress.portion(place, len(groups)):
            for variant in progress.track(variants):
                ident = f"{name}_{variant.number}_{variant.paper.number}"
                _fill_item(child(group, "item", ident=ident, title=variant.name), variant)
    return root


def _fill_item(item: Element, variant: Variant) -> None:
    question = variant.question
    kind = "multiple_choice_question" if question.options else "numerical_question"
    _add_metadata(child(item, "itemmetadata"), question_type=kind, points_possible="1")
    presentation = child(item, "presentation")
    _add_html(presentation, variant.html)
    marking = child(item, "resprocessing")
    child(child(marking, "outcomes"), "decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    child(_add_feedback(item, marking, _WORKING, _working_html(variant)), "other")
    if question.options:
        _add_options(item, presentation, marking, question)
    else:
        _add_number(presentation, marking, variant)


def _add_options(item: Element, presentation: Element, marking: Element, question: PrintedQuestion) -> None:
    choices = child(child(presentation, "response_lid", ident=_RESPONSE, rcardinality="Single"), "render_choice")
    for number, option in enumerate(question.options, start=1):
        _add_html(child(choices, "response_label", ident=str(number)), hypertext.escaped(option.text))
        if option.hint:
            condition = _add_feedback(item, marking, f"{number}_fb", paragraphs([option.hint]))
            child(condition, "varequal", str(number), respident=_RESPONSE)
    right = next(number for number, option in enumerate(question.options, start=1) if option.is_right)
    child(_add_full_marks(marking), "varequal", str(right), respident=_RESPONSE)


def _add_number(presentation: Element, marking: Element, variant: Variant) -> None:
    """The slips are left out, because Canvas would take every number that is listed for a right answer."""
    response = child(presentation, "response_str", ident=_RESPONSE, rcardinality="Single")
    child(child(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
    probability = variant.question.task.probability
    answer, margin = variant.typed(probability), variant.margin(probability) + _ROUNDING
    either = child(_add_full_marks(marking), "or")
    child(either, "varequal", f"{answer:f}", respident=_RESPONSE)
    within = child(either, "and")
    child(within, "vargte", f"{answer - margin:f}", respident=_RESPONSE)
    child(within, "varlte", f"{answer + margin:f}", respident=_RESPONSE)


def _add_full_marks(marking: Element) -> Element:
    """Add the rule that gives the marks, and return its condition, to be filled in."""
    rule = child(marking, "respcondition")
    rule.set("continue", "No")
    condition = child(rule, "conditionvar")
    child(rule, "setvar", "100", action="Set", varname="SCORE")
    return condition


def _add_feedback(item: Element, marking: Element, name: str, html: str) -> Element:
    """Add feedback and the rule that shows it, and return the rule's condition, to be filled in."""
    _add_html(child(child(item, "itemfeedback", ident=name), "flow_mat"), html)
    rule = child(marking, "respcondition")
    rule.set("continue", "Yes")
    condition = child(rule, "conditionvar")
    child(rule, "displayfeedback", feedbacktype="Response", linkrefid=name)
    return condition


def _add_metadata(parent: Element, **entries: str) -> None:
    metadata = child(parent, "qtimetadata")
    for label, entry in entries.items():
        field = child(metadata, "qtimetadatafield")
        child(field, "fieldlabel", label)
        child(field, "fieldentry", entry)


def _add_html(parent: Element, html: str) -> None:
    child(child(parent, "material"), "mattext", html, texttype="text/html")
