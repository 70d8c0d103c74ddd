"""The `query` command. It has a module of its own so that it starts without what the others need."""

from nbexplorer.cli.counts import add_interval_flag, load_models, parsed, table_parser
from nbexplorer.core.explain.exact_method import ExactMethod, Inference, names_in_order
from nbexplorer.core.explain.notation import NOTATIONS
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models.registry import network_of
from nbexplorer.core.query import intervals
from nbexplorer.core.query.answers import answers
from nbexplorer.io.export import printing, solutions


def run(arguments: list[str]) -> None:
    parser = table_parser("query", "Answer queries with each model.")
    parser.add_argument("queries", nargs="+", metavar="QUERY", help='such as "P(Spam=Y | Free=Y)" or "argmax P(Spam)"')
    parser.add_argument("--explain", action="store_true", help="print each model's worked solution")
    parser.add_argument("--notation", choices=NOTATIONS, help="how worked solutions write their numbers")
    parser.add_argument("--method", choices=list(map(str, Inference)), help="of the network's worked solution")
    parser.add_argument("--order", default="", metavar="A,B", help="in which its elimination sums out the variables")
    add_interval_flag(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    args = parser.parse_intermixed_args(arguments)
    models, _ = load_models(args)
    queries = [parsed(text, models.schema) for text in args.queries]
    order = names_in_order(args.order, models.schema)
    if args.method or order:
        network_of(models)  # only a network has the choice
    explains = args.explain or args.method or order
    notation, records, texts = NOTATIONS.get(args.notation), [], []
    for text, query in zip(args.queries, queries, strict=True):
        results = answers(models, query)
        bounds = intervals.of_answers(models, query, results, args.interval)
        method = ExactMethod.stated(args.method, order, models.schema, query)
        working = {
            key: solutions.as_text(solve(model, query, notation, method)) for key, model in models.items() if explains
        }
        if args.json:
            records.append({"query": text, **printing.answer_records(results, working, bounds)})
        else:
            texts += [printing.answers_text(query, results, bounds), *map(str.rstrip, working.values())]
    print(printing.json_text(records) if args.json else "\n\n".join(texts))
