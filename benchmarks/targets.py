"""The work outside the daily job that has a target, each measured beside what it is held against."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from benchmarks.lab import LABEL_MATURITY_DAYS, Lab, query, say
from benchmarks.measure import PROGRAMS, fraudmart, in_sequence, run, script, typical
from benchmarks.results import Result, SizeResult, itemised

HANDBOOK_AS_OF = date(2018, 8, 8)
HANDBOOK_LABEL_DAYS = 7


def size(lab: Lab) -> Iterator[Result]:
    """Load, build, train and score 60 million transactions, beside 6 million. Runs once."""
    banks = lab.large_bank(1 / 10), lab.large_bank()
    small, large = ({step: in_sequence(costs) for step, costs in lab.make(bank).items()} for bank in banks)
    yield Result(
        f"load, build, train, score: {banks[1]}",
        in_sequence(large.values()),
        str(banks[0]),
        in_sequence(small.values()),
        max_time=12,
        max_gb=6,
        notes=f"memory_limit {lab.memory_limit}. {itemised(large)}. Smaller: {itemised(small)}",
    )


def disk(lab: Lab) -> Iterator[SizeResult]:
    """The warehouse's size, beside that of another release on the same data. Needs --other-release."""
    if not lab.other_release:
        say("Skipping disk, which needs --other-release.")
        return
    bank, sizes = lab.large_bank(1 / 4), []
    for program in (PROGRAMS / "fraudmart", lab.other_release):
        workspace = lab.scratch("disk")
        loads = (["load", table, *paths] for table, paths in lab.history(bank).items())
        start = ["init", "--label-maturity-days", LABEL_MATURITY_DAYS]
        for command in (start, *loads, ["train", "--as-of", bank.as_of], ["score"]):
            run(program, *command, folder=workspace)
        sizes.append((workspace / "warehouse.duckdb").stat().st_size)
    yield SizeResult(f"the warehouse: {bank}", sizes[0], run(lab.other_release, "--version").output.strip(), sizes[1])


def first_build(lab: Lab) -> Iterator[Result]:
    """First load and build of 10 million transactions, beside the peer."""
    bank = lab.bank(167_000)
    lab.files(bank)
    loads, builds, theirs = [], [], []
    for _ in range(lab.repeats):
        workspace = lab.init(lab.scratch("first"))
        loads.append(in_sequence(lab.load(workspace, bank)))
        builds.append(fraudmart(workspace, "build"))
        script("export_kit", workspace, workspace / "kit")
        theirs.append(script("peer", "history", lab.files(bank), workspace / "kit", bank.last_day, lab.scratch("peer")))
    ours = typical(map(in_sequence, zip(loads, builds, strict=True)))
    notes = itemised({"load": typical(loads), "build": typical(builds)})
    yield Result(f"first load and build: {bank}", ours, "Polars peer", typical(theirs), min_speed=0.4, notes=notes)


def handbook(lab: Lab) -> Iterator[Result]:
    """The Handbook's data from file to scores, beside a pandas and a Polars script. Needs --data and --scripts."""
    if not (lab.data and lab.scripts):
        say("Skipping handbook, which needs --data and --scripts.")
        return
    source = lab.data / "handbook" / "transactions.parquet"
    commands = [["load", "--preset", "handbook", source], ["train", "--as-of", HANDBOOK_AS_OF], ["score"]]
    ours, theirs = [], defaultdict(list)
    for _ in range(lab.repeats):
        for library in ("pandas", "polars"):
            theirs[library].append(
                run(sys.executable, lab.scripts, library, source, lab.scratch("peer") / "out.parquet")
            )
        workspace = lab.init(lab.scratch("handbook"), HANDBOOK_LABEL_DAYS)
        ours.append({str(command[0]): fraudmart(workspace, *command) for command in commands})
    total = typical(in_sequence(steps.values()) for steps in ours)
    notes = itemised({step: typical(steps[step] for steps in ours) for step in ours[0]})
    for library, costs in theirs.items():
        yield Result("handbook, file to scores", total, f"{library} script", typical(costs), min_speed=1, notes=notes)


def scoring(lab: Lab) -> Iterator[Result]:
    """From the feature tables to stored scores, beside bare predictors on the same rows."""
    bank = lab.large_bank()
    workspace = lab.kit(bank).parent
    folder = lab.scratch("predictors")
    script("predictors", "prepare", workspace, bank.last_day, folder)
    costs = defaultdict(list)
    for _ in range(lab.repeats):
        # Scoring that day afresh writes what was there, so the workspace needs no restoring.
        costs["ours"].append(fraudmart(workspace, "score", "--from", bank.last_day))
        for predictor in ("scikit-learn", "xgboost"):
            costs[predictor].append(script("predictors", predictor, workspace, bank.last_day, folder))
    fraudmart(workspace, "run")
    for predictor, speed in (("scikit-learn", 2), ("xgboost", 1)):
        work = f"`score`, one day: {bank}"
        yield Result(work, typical(costs["ours"]), predictor, typical(costs[predictor]), min_speed=speed)


def startup(lab: Lab) -> Iterator[Result]:
    """Commands with little to do, beside `dbt --help`."""
    workspace = lab.prepared(lab.large_bank(1 / 10))
    theirs = typical(run(PROGRAMS / "dbt", "--help") for _ in range(3))
    (some,) = query(workspace, "select max(transaction_id) as id from risk.transaction_risk")
    for command in (["--help"], ["status"], ["sql", "select 1"], ["run"], ["explain", some["id"]]):
        ours = typical(fraudmart(workspace, *command) for _ in range(3))
        yield Result(f"`{command[0]}`, nothing new", ours, "`dbt --help`", theirs, max_time=0.5)
