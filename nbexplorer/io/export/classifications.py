"""Verdicts and scores as the command line prints them: for people, and as JSON."""

from typing import Any

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.numbers import from_log
from nbexplorer.core.text.classifier import Classifier
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.verdicts import Verdict
from nbexplorer.core.validation.results import Validation
from nbexplorer.io.export.printing import json_text
from nbexplorer.present.sheet import Kind, Sheet
from nbexplorer.present.validation.text import CorpusSheets, score_record

_CLASSES_SHOWN = 10
_CHARACTERS_SHOWN = 200


def as_json(
    classifier: Classifier,
    scored: Validation[Corpus] | None,
    verdicts: list[Verdict],
    working: list[str],
    level: float | None = None,
) -> str:
    """The result as JSON. `working` is empty, or has a worked solution for each verdict."""
    data = classifier.data
    result: dict[str, Any] = {"documents": len(data.y), "vocabulary": len(data.words), "classes": list(data.classes)}
    if classifier.costs:
        result |= {"positive": classifier.costs.positive, "threshold": classifier.threshold}
    if scored:
        result |= score_record(scored, level)
        result["confusion"] = scored.only.confusion[:, :-1].tolist()
    result["predictions"] = records = list(map(verdict_record, verdicts))
    for record, solution in zip(records, working, strict=False):
        record["explanation"] = solution
    return json_text(result)


def as_text(
    classifier: Classifier,
    scored: Validation[Corpus] | None,
    verdicts: list[Verdict],
    working: list[str],
    level: float | None = None,
) -> str:
    """The result for people to read. `working` is empty, or has a worked solution for each verdict."""
    data = classifier.data
    size = f"{labels.counted(len(data.y), 'document')} and {labels.counted(len(data.words), 'word')}"
    parts = [f"{size}, in the classes {labels.listing(data.classes)}"]
    for at, verdict in enumerate(verdicts):
        parts.append(_verdict_text(verdict))
        if working:
            parts.append(working[at].rstrip())
    if scored:
        sheets = CorpusSheets(scored)
        parts += map(_sheet_text, (sheets.scores(level), sheets.confusion()))
    return "\n\n".join(parts)


def _verdict_text(verdict: Verdict) -> str:
    text = " ".join(verdict.text.split())
    if len(text) > _CHARACTERS_SHOWN:
        text = f"{text[: _CHARACTERS_SHOWN - 1]}…"
    lines = [f"{verdict.headline}: {text}"]
    if verdict.best:
        classes, shown = verdict.classifier.data.classes, verdict.ranking[:_CLASSES_SHOWN]
        width = max(len(classes[label]) for label in shown)
        lines += [f"{classes[label]:<{width}}  {verdict.number(label)}" for label in shown]
    if verdict.note:
        lines.append(verdict.note)
    if verdict.is_overruled:
        lines.append(verdict.decision)
    return "\n  ".join(lines)


def verdict_record(verdict: Verdict) -> dict[str, Any]:
    """A verdict under its JSON keys. In a tie, the label is the first of those tied."""
    classes = verdict.classifier.data.classes
    if not verdict.best:
        return {"text": verdict.text, "label": None, "undefined": verdict.note}
    record: dict[str, Any] = {"text": verdict.text, "label": verdict.best[0]}
    if verdict.classifier.model.gives_probabilities:
        record["probabilities"] = dict(zip(classes, map(from_log, verdict.logs.tolist()), strict=True))
    else:
        record["scores"] = dict(zip(classes, verdict.scores.tolist(), strict=True))
    if len(verdict.best) > 1:
        record["tied"] = verdict.best
    if verdict.note:
        record["note"] = verdict.note
    return record


def _sheet_text(sheet: Sheet) -> str:
    """A sheet as plain text, in aligned columns."""
    columns = []
    for column in sheet.columns:
        texts = [column.heading, *map(column.text, range(len(sheet)))]
        pad = str.ljust if column.kind is Kind.TEXT else str.rjust
        columns.append([pad(text, max(map(len, texts))) for text in texts])
    return "\n".join(map("  ".join, zip(*columns, strict=True)))
