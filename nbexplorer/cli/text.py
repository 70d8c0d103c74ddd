"""The `nbexplorer classify` command."""

import argparse
import sys
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from nbexplorer.core import labels
from nbexplorer.core.errors import InputError
from nbexplorer.core.numbers import parse_count
from nbexplorer.core.sheet import Column
from nbexplorer.core.text import validation
from nbexplorer.core.text.classifier import Classifier, fit
from nbexplorer.core.text.settings import LOSSES, MULTINOMIAL, PENALTIES, TITLES, Training, Trial, WordOptions
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.text.validation import Validation
from nbexplorer.core.text.verdicts import Verdict, judge, verdicts_sheet
from nbexplorer.core.text.working import solve
from nbexplorer.io import export, solutions
from nbexplorer.io.printing import json_text
from nbexplorer.io.text import printing
from nbexplorer.io.text.options import CorpusOptions, CorpusReading
from nbexplorer.io.text.reader import read_alike, read_corpus
from nbexplorer.io.text.sources import SEPARATORS

_notice = partial(print, "notice:", file=sys.stderr)


def run(arguments: list[str]) -> None:
    parser = _parser()
    args = parser.parse_intermixed_args(arguments)
    try:
        study = TextStudy(
            words=WordOptions(**_given(args, WordOptions)),
            alpha=parse_count(args.alpha, "pseudo-count"),
            training=Training(**_given(args, Training)),
            trial=Trial(**_given(args, Trial)),
        )
        options = CorpusOptions(**_given(args, CorpusOptions))
    except InputError as error:
        parser.error(str(error))
    if args.mislabelled and not args.folds:
        parser.error("--mislabel needs --folds")
    if args.output and not (args.texts or args.test):
        parser.error("-o writes predictions, so it needs a TEXT or --test")
    if args.output and args.output.resolve() in (path.resolve() for path in (args.corpus, args.test) if path):
        raise InputError(f"{args.output} is a file being read. Choose another name for the output.")

    reading, learner = read_corpus(args.corpus, options), study.learner(args.model)
    corpus = reading.corpus
    for notice in (*reading.notices, *corpus.remarks()):
        _notice(notice)
    classifier = fit(corpus, study.words, learner)
    texts, scored, others = list(args.texts), None, tuple[Column, ...]()
    if args.test:
        new = _read_test(args, reading)
        test, others = new.corpus, () if texts else new.others
        texts, scored = [*texts, *test.texts], validation.evaluate(classifier, test)
    elif args.folds:
        scored = validation.cross_validate(corpus, study.words, learner, study.trial)
    verdicts = judge(classifier, texts)
    working = [solutions.as_text(solve(classifier, text)) for text in texts] if args.explain else []
    if args.output:
        export.save(verdicts_sheet(classifier, verdicts, others), args.output)
        verdicts = []
    print((_json if args.json else _text)(classifier, scored, verdicts, working))


def _parser() -> argparse.ArgumentParser:
    about = "Learn from labelled documents, then classify new ones or measure the accuracy."
    parser = argparse.ArgumentParser("nbexplorer classify", description=about, allow_abbrev=False)
    add = parser.add_argument
    add("corpus", type=Path, metavar="CORPUS", help="CSV, TSV, Excel, or a folder with a sub-folder for each class")
    add("texts", nargs="*", default=[], metavar="TEXT", help="a document to classify")
    add("--model", choices=TITLES, default=MULTINOMIAL, help="default: %(default)s")
    add("--alpha", default="1", metavar="A", help="smoothing of Naive Bayes (default: 1)")
    trial = parser.add_mutually_exclusive_group().add_argument
    trial("--test", type=Path, metavar="FILE", help="classify these documents; if they are labelled, give the accuracy")
    trial("--folds", type=int, metavar="K", help="cross-validate")
    add("--mislabel", dest="mislabelled", type=int, metavar="PERCENT", help="of the training folds' documents")
    add("--seed", type=int, metavar="N", help="for the folds and the order of training (default: 0)")
    add("--explain", action="store_true", help="print each worked solution")
    add("--json", action="store_true", help="print JSON")
    add("-o", "--output", type=Path, metavar="OUT", help=f"write the predictions: {', '.join(export.FORMATS)}")

    add = parser.add_argument_group("words").add_argument
    add("--no-lowercase", dest="lowercase", action="store_false", help="keep Free and free apart")
    add("--ngrams", type=int, metavar="N", help="count runs of up to N words too: 1, 2 or 3")
    add("--min-count", type=int, metavar="N", help="leave out words that are counted fewer times")
    add("--presence", action="store_true", help="count a word once in each document that has it")

    add, usual = parser.add_argument_group("the linear classifier").add_argument, Training()
    add("--loss", choices=LOSSES, help=f"default: {usual.loss}")
    add("--penalty", type=str.lower, choices=PENALTIES, help=f"default: {usual.penalty}")
    add("--strength", type=float, metavar="L", help=f"of the penalty (default: {usual.strength:g})")
    add("--learning-rate", type=float, metavar="R", help=f"of the first step (default: {usual.learning_rate:g})")
    add("--batch-size", type=int, metavar="N", help=f"1 is online, 0 the full batch (default: {usual.batch_size})")
    add("--epochs", type=int, metavar="N", help=f"default: {usual.epochs}")
    add("--stop-loss", type=float, metavar="L", help="stop after an epoch whose mean loss is this low")
    add("--no-unit-length", dest="unit_length", action="store_false", help="don't scale documents to length 1")

    add = parser.add_argument_group("reading").add_argument
    add("--label", "--class", metavar="COLUMN", help="the column of labels, by name or number")
    add("--text", metavar="COLUMN", help="the column of texts, by name or number")
    add("--test-text", metavar="COLUMN", help="the column of texts in the --test file, if it is not found")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row names the columns")
    add("--skip", type=int, metavar="N", help="the number of title lines above the table")
    add("--separator", type=lambda s: {**SEPARATORS, "\\t": "\t"}.get(s, s), metavar="S", help="one character, or tab")
    add("--encoding", metavar="E", help="such as latin-1 or utf-16 (default: UTF-8)")
    add("--sheet", metavar="S", help="the workbook's sheet, by name or number")
    add("--keep-case", action="store_true", help="keep labels apart that differ only in letter case")
    return parser


def _given(args: argparse.Namespace, settings: type) -> dict[str, Any]:
    """The flags that are named like the settings' fields."""
    return {each.name: value for each in fields(settings) if (value := getattr(args, each.name)) is not None}


def _read_test(args: argparse.Namespace, trained: CorpusReading) -> CorpusReading:
    """It shares the corpus's spelling, but its layout is guessed anew."""
    shared = {name: getattr(args, name) for name in ("header", "separator", "encoding", "keep_case")}
    test = read_alike(args.test, CorpusOptions(text=args.test_text, **shared), trained)
    for notice in test.notices:
        _notice(f"{args.test.name}: {notice.text}")
    if test.corpus.classes and (left := sum(label not in trained.corpus.classes for label in test.corpus.labels)):
        _notice(f"The accuracy leaves out {labels.counted(left, 'test document')} with no label or an unknown one.")
    return test


def _json(classifier: Classifier, scored: Validation | None, verdicts: list[Verdict], working: list[str]) -> str:
    data = classifier.data
    result: dict[str, Any] = {"documents": len(data.y), "vocabulary": len(data.words), "classes": list(data.classes)}
    if scored:
        result["accuracy"] = scored.held_out.accuracy
        result.update(zip(("precision", "recall", "f1"), scored.rates(None), strict=True))
        result["confusion"] = scored.held_out.confusion[:, :-1].tolist()
    result["predictions"] = records = list(map(printing.verdict_record, verdicts))
    for record, solution in zip(records, working, strict=False):
        record["explanation"] = solution
    return json_text(result)


def _text(classifier: Classifier, scored: Validation | None, verdicts: list[Verdict], working: list[str]) -> str:
    data = classifier.data
    size = f"{labels.counted(len(data.y), 'document')} and {labels.counted(len(data.words), 'word')}"
    parts = [f"{size}, in the classes {labels.listing(data.classes)}"]
    for at, verdict in enumerate(verdicts):
        parts += [printing.verdict_text(verdict), *map(str.rstrip, working[at : at + 1])]
    if scored:
        parts += map(printing.sheet_text, (validation.scores_sheet([scored]), validation.confusion_sheet([scored])))
    return "\n\n".join(parts)
