"""Answers as the command line prints them: for people, and as JSON."""

import json
import math
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import fraction_beside, long_fraction_text, probability_text
from nbexplorer.core.basics.numbers import full_precision, log10
from nbexplorer.core.models import title_of
from nbexplorer.core.query.answers import Answer, Answers, Distribution, Probability, Undefined
from nbexplorer.core.query.independence import Independence
from nbexplorer.core.query.intervals import Intervals
from nbexplorer.core.query.syntax import Query
from nbexplorer.present.answers import MORE_TIES

_ENCODER = json.JSONEncoder(ensure_ascii=False)


def answers_text(query: Query, answers: Answers, intervals: Intervals) -> str:
    def number(key: str, row: int, p: Fraction) -> str:
        between = f"{intervals[key].text(row):<22}" if key in intervals else ""
        return f"{probability_text(p, 6):<12}{between}{fraction_beside(p)}".rstrip()

    lines = [str(query)]
    for key, answer in answers.items():
        if isinstance(answer, Undefined):
            rows = [f"undefined. {answer.reason}"]
        elif isinstance(answer, Independence):
            rows = [f"{answer}. {answer.reason}"]
        elif isinstance(answer, Probability):
            rows = [number(key, 0, answer.value)]
        else:
            names = [labels.assignments(query.listed, answer.values(row)) for row in range(len(answer))]
            width = max(map(len, names))
            rows = [f"{name:<{width}}  {number(key, row, answer.probabilities[row])}" for row, name in enumerate(names)]
            if answer.more_ties:
                rows.append(MORE_TIES)
        if answer.cases:
            rows.append(f"From {answer.cases}.")
        lines += [f"  {'' if index else title_of(key):<13}{row}" for index, row in enumerate(rows)]
    return "\n".join(lines)


def answer_records(answers: Answers, solutions: Mapping[str, str], intervals: Intervals) -> dict[str, Any]:
    """The answers for JSON, by model key, with any intervals and worked solutions."""
    records = {key: _answer_record(answer) for key, answer in answers.items()}
    for key, answer in answers.items():
        if answer.cases:
            count = answer.cases.count
            records[key]["cases"] = int(count) if count.denominator == 1 else float(count)
    for key, bounds in intervals.items():
        for record, low, high in zip(records[key].get("rows", [records[key]]), bounds.low, bounds.high, strict=True):
            record.update(low=float(low), high=float(high))
    for key, solution in solutions.items():
        records[key]["explanation"] = solution
    return records


def _answer_record(answer: Answer | Independence) -> dict[str, Any]:
    if isinstance(answer, Independence):
        return {"independent": answer.holds}
    if isinstance(answer, Distribution):
        names = [variable.name for variable in answer.variables]
        rows = [
            {"values": dict(zip(names, answer.values(row), strict=True)), **probability_record(p)}
            for row, p in enumerate(answer.probabilities)
        ]
        return {"rows": rows, "more_ties": True} if answer.more_ties else {"rows": rows}
    return {"undefined": answer.reason} if isinstance(answer, Undefined) else probability_record(answer.value)


def json_text(data: Any) -> str:
    """JSON in which a Decimal stays a number, even one such as 3.1e-812 that no float can hold."""
    if isinstance(data, str):
        return _ENCODER.encode(data)
    if isinstance(data, float):  # JSON has no infinity or NaN
        return repr(float(data)) if math.isfinite(data) else json_text(str(data))
    if isinstance(data, dict):
        return "{" + ", ".join(f"{json_text(key)}: {json_text(value)}" for key, value in data.items()) + "}"
    if isinstance(data, list):
        return "[" + ",\n ".join(map(json_text, data)) + "]"
    if isinstance(data, Decimal | int) and not isinstance(data, bool):
        return str(Decimal(data)).lower()
    return _ENCODER.encode(data)


def probability_record(p: Fraction) -> dict[str, Any]:
    record: dict[str, Any] = {"probability": full_precision(p.numerator, p.denominator)}
    if long_fraction_text(p):
        record["fraction"] = f"{p.numerator}/{p.denominator}"
    if isinstance(record["probability"], Decimal):  # most parsers will read that as 0
        record["log10"] = log10(p)
    return record
