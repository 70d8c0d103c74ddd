"""The `query` command. It has a module of its own so that it starts without what the others need."""

import argparse

from nbexplorer.cli.counts import add_interval_flag, load_models, parsed, table_parser
from nbexplorer.core.explain.notation import NOTATIONS
from nbexplorer.core.models import Models
from nbexplorer.core.models.registry import network_of
from nbexplorer.core.query import intervals
from nbexplorer.core.query.answers import answers
from nbexplorer.core.query.syntax import Query
from nbexplorer.io.export import printing
from nbexplorer.io.loading import Loaded


def run(arguments: list[str]) -> None:
    parser = table_parser("query", "FILE QUERY...", "Answer queries with each model.")
    parser.add_argument("queries", nargs="+", metavar="QUERY", help='such as "P(Spam=Y | Free=Y)" or "argmax P(Spam)"')
    parser.add_argument("--explain", action="store_true", help="print each model's worked solution")
    parser.add_argument("--notation", choices=NOTATIONS, help="how worked solutions write their numbers")
    parser.add_argument("--method", metavar="M", help="work the network's solution by enumeration or by elimination")
    parser.add_argument("--order", default="", metavar="A,B", help="eliminate the variables in this order")
    add_interval_flag(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    args = parser.parse_intermixed_args(arguments)
    models, loaded = load_models(args)
    queries = [parsed(text, models.schema) for text in args.queries]
    records, texts = [], []
    for text, query in zip(args.queries, queries, strict=True):
        results = answers(models, query)
        bounds = intervals.of_answers(models, query, results, args.interval)
        working = _working(models, query, args, loaded) if args.explain or args.method or args.order else {}
        if args.json:
            records.append({"query": text, **printing.answer_records(results, working, bounds)})
        else:
            texts += [printing.answers_text(query, results, bounds), *map(str.rstrip, working.values())]
    print(printing.json_text(records) if args.json else "\n\n".join(texts))


def _working(models: Models, query: Query, args: argparse.Namespace, loaded: Loaded) -> dict[str, str]:
    from nbexplorer.core.explain.exact_method import ExactMethod, names_in_order
    from nbexplorer.core.explain.solve import solve
    from nbexplorer.io.export.solutions import as_text

    method, worked = loaded.study.method if loaded.study else None, dict(models)
    if args.method or args.order:  # only a network has the choice
        network = network_of(models)
        method = ExactMethod.stated(args.method, names_in_order(args.order, models.schema), models.schema, query)
        worked = {network.key: network}
    return {key: as_text(solve(model, query, NOTATIONS.get(args.notation), method)) for key, model in worked.items()}
