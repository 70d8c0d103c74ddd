"""The `simulate` command."""

from nbexplorer.cli.counts import load_models, parsed, table_parser
from nbexplorer.cli.output import notify
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models import REGISTRY
from nbexplorer.core.query.parser import parse_events
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.sampling.plan import USUAL_SIZE, Sampler, Sampling, read_numbers
from nbexplorer.core.sampling.samples import draw, model_to_sample
from nbexplorer.io.export import printing, simulation, solutions


def run(arguments: list[str]) -> None:
    parser = table_parser("simulate", "FILE [QUERY]", "Draw samples from a model, and estimate a query from them.")
    add = parser.add_argument
    add("query", nargs="?", metavar="QUERY", help='to estimate, such as "P(Rain=yes | Grass=wet)"')
    add("--model", choices=list(REGISTRY), help="the model to draw from (default: network, or else naive_bayes)")
    add("--method", choices=list(map(str, Sampler)), default=Sampler.FORWARD, help="how to draw (default: forward)")
    size = f"the number of samples (default: {USUAL_SIZE:,}, or as many as --numbers makes)"
    add("--size", type=int, metavar="N", help=size)
    add("--seed", dest="sampling_seed", type=int, default=0, metavar="S", help="the same seed gives the same samples")
    add("--numbers", default="", metavar="0.4,0.6,…", help="the random numbers to use")
    add("--start", default="", metavar="A=x,B=y", help="the state that Gibbs starts from (default: one is drawn)")
    add("--explain", action="store_true", help="print the working")
    add("--json", action="store_true", help="print JSON")
    args = parser.parse_intermixed_args(arguments)
    numbers = read_numbers(args.numbers)
    models, _ = load_models(args)
    start = parse_events(args.start, models.schema) if args.start else ()
    sampling = Sampling(Sampler(args.method), args.size, args.sampling_seed, numbers, start)
    model = model_to_sample(models, args.model)
    query = Query() if args.query is None else parsed(args.query, models.schema)
    samples = draw(model, query, sampling)
    notify(samples.remarks)
    working = solutions.as_text(solve(model, query, method=sampling)) if args.explain else ""
    if args.json:
        record = {"samples": simulation.sample_records(samples), **simulation.estimate_record(samples)}
        print(printing.json_text({**record, "explanation": working} if working else record))
    else:
        print(f"{simulation.samples_text(samples)}\n\n{working}".rstrip())
