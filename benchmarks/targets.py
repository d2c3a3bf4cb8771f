"""The work that has a target, each measured beside what it is held against."""

import shutil
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from statistics import median_low

from benchmarks.lab import TABLES, Bank, Lab, query, say
from benchmarks.measure import PROGRAMS, Cost, fraudmart, in_sequence, run, script, typical
from benchmarks.results import Result, itemised

LARGE_BANK = 1_000_000
HANDBOOK_AS_OF = date(2018, 8, 8)
HANDBOOK_LABEL_DAYS = 7


def size(lab: Lab) -> Iterator[Result]:
    """Load, build, train and score 60 million transactions, beside 6 million. Runs once."""
    banks = lab.bank(LARGE_BANK // 10), lab.bank(LARGE_BANK)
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


def daily(lab: Lab) -> Iterator[Result]:
    """`run` for a new day of a million transactions after 60 days, beside the peer."""
    bank = lab.bank(LARGE_BANK)
    ours, steps = _daily_runs(lab, bank)
    peer = partial(script, "peer", "score", lab.files(bank), lab.prepared(bank) / "kit")
    theirs = [peer(day, lab.scratch("peer")) for day in _new_days(lab, bank)[1:]]
    yield Result(f"`run`, one new day: {bank}", ours, "Polars peer", typical(theirs), min_speed=2, notes=steps)


def history(lab: Lab) -> Iterator[Result]:
    """The same day's volume after ten times the history."""
    banks = lab.bank(20_000), lab.bank(20_000, days=600)
    (short, short_steps), (long, long_steps) = (_daily_runs(lab, bank) for bank in banks)
    notes = f"{long_steps}. Shorter: {short_steps}"
    yield Result(f"`run`, one new day: {banks[1]}", long, str(banks[0]), short, max_time=1.25, notes=notes)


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
    yield Result(f"first load and build: {bank}", ours, "Polars peer", typical(theirs), min_speed=1, notes=notes)


def handbook(lab: Lab) -> Iterator[Result]:
    """The Handbook's data from file to scores, beside a pandas script. Needs --data and --pandas-peer."""
    if not (lab.data and lab.pandas_peer):
        say("Skipping handbook, which needs --data and --pandas-peer.")
        return
    source = lab.data / "handbook" / "transactions.parquet"
    commands = [["load", "--preset", "handbook", source], ["build"], ["train", "--as-of", HANDBOOK_AS_OF], ["score"]]
    ours, theirs = [], []
    for _ in range(lab.repeats):
        theirs.append(run(lab.pandas_python, lab.pandas_peer, "pandas", source, lab.scratch("peer") / "scores.parquet"))
        workspace = lab.init(lab.scratch("handbook"), HANDBOOK_LABEL_DAYS)
        ours.append({str(command[0]): fraudmart(workspace, *command) for command in commands})
    total = typical(in_sequence(steps.values()) for steps in ours)
    notes = itemised({step: typical(steps[step] for steps in ours) for step in ours[0]})
    yield Result("handbook, file to scores", total, "pandas script", typical(theirs), min_speed=1, notes=notes)


def scoring(lab: Lab) -> Iterator[Result]:
    """From the feature tables to stored scores, beside bare predictors on the same rows."""
    bank = lab.bank(LARGE_BANK)
    workspace = lab.prepared(bank)
    folder = lab.scratch("predictors")
    script("predictors", "prepare", workspace, bank.as_of, folder)
    costs = defaultdict(list)
    for _ in range(lab.repeats):
        # Scoring these days afresh writes what was there, so the workspace needs no restoring.
        costs["ours"].append(fraudmart(workspace, "score", "--from", bank.as_of))
        for predictor in ("scikit-learn", "xgboost"):
            costs[predictor].append(script("predictors", predictor, workspace, bank.as_of, folder))
    fraudmart(workspace, "run")
    for predictor, speed in (("scikit-learn", 2), ("xgboost", 1)):
        work = f"`score`, {bank.scored_days} days: {bank}"
        yield Result(work, typical(costs["ours"]), predictor, typical(costs[predictor]), min_speed=speed)


def startup(lab: Lab) -> Iterator[Result]:
    """Commands with little to do, beside `dbt --help`."""
    workspace = lab.prepared(lab.bank(LARGE_BANK // 10))
    theirs = typical(run(PROGRAMS / "dbt", "--help") for _ in range(3))
    for command in (["--help"], ["status"], ["sql", "select 1"], ["run"]):
        ours = typical(fraudmart(workspace, *command) for _ in range(3))
        yield Result(f"`{command[0]}`, nothing new", ours, "`dbt --help`", theirs, max_time=0.5)


def _new_days(lab: Lab, bank: Bank) -> list[date]:
    return [bank.last_day + timedelta(1 + number) for number in range(1 + lab.repeats)]


def _daily_runs(lab: Lab, bank: Bank) -> tuple[Cost, str]:
    """A steady day's cost and its steps' times. The first new day, which warms the caches, does not count."""
    workspace = lab.copy(lab.prepared(bank))
    costs, steps = [], defaultdict(list)
    last_run = "select run_id from risk.runs order by started_at desc limit 1"
    for day in _new_days(lab, bank):
        for table in TABLES:
            shutil.copy(lab.files(bank) / table / f"{day}.parquet", workspace / "inbox" / table)
        costs.append(fraudmart(workspace, "run"))
        for row in query(workspace, f"select * from risk.runs where run_id = ({last_run}) order by position"):
            steps[row["step"]].append(row["seconds"])
    shown = (f"{step} {median_low(seconds[1:]):.2f} s" for step, seconds in steps.items() if step != "run")
    return typical(costs[1:]), "; ".join(shown)
