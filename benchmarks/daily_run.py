"""The daily job under several conditions, each measured beside what it is held against."""

import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, timedelta
from functools import cache, partial
from statistics import median_low

from benchmarks.lab import TABLES, Bank, Lab, query
from benchmarks.measure import PROGRAMS, Cost, fraudmart, run, script, typical
from benchmarks.results import Result

SMALL_BANK, MIDDLING_BANK = 2_000, 20_000
UNSCORED_DAYS = 40


def daily(lab: Lab) -> Iterator[Result]:
    """`run` for a new day of a million transactions after 60 days, beside the peer."""
    bank = lab.large_bank()
    ours, steps = _usual_day(lab, bank)
    peer = partial(script, "peer", "score", lab.files(bank), lab.kit(bank))
    theirs = [peer(day, lab.scratch("peer")) for day in _new_days(lab, bank)[1:]]
    yield Result(f"`run`, one new day: {bank}", ours, "Polars peer", typical(theirs), min_speed=1, notes=steps)


def late(lab: Lab) -> Iterator[Result]:
    """The same with 1% of the rows up to 20 days late."""
    bank = lab.large_bank()
    yield _beside(lab, replace(bank, alteration="late"), bank, max_time=1.5)


def uuids(lab: Lab) -> Iterator[Result]:
    """The same with UUIDs for ids, on a bank of a quarter the size."""
    bank = lab.large_bank(1 / 4)
    yield _beside(lab, replace(bank, alteration="uuids"), bank, max_time=1.25)


def history(lab: Lab) -> Iterator[Result]:
    """A day after ten times the history, nearly all of it scored."""
    long, short = (lab.bank(MIDDLING_BANK, days=days, scored_days=days - UNSCORED_DAYS) for days in (600, 60))
    yield _beside(lab, long, short, max_time=1.15)


def busy(lab: Lab) -> Iterator[Result]:
    """A day while another process keeps a core busy."""
    bank = lab.large_bank(1 / 4)
    alone, _ = _usual_day(lab, bank)
    with _core_kept_busy():
        ours, steps = _time_days(lab, bank)
    yield Result(f"`run` beside a busy core: {bank}", ours, "alone", alone, max_time=2, notes=steps)


def small_bank(lab: Lab) -> Iterator[Result]:
    """A small bank's day, beside dbt's own time for a project of one trivial model."""
    bank, project = lab.bank(SMALL_BANK), lab.scratch("trivial")
    ours, steps = _usual_day(lab, bank)
    (project / "models").mkdir()
    (project / "models" / "one.sql").write_text("select 1 as one")
    (project / "dbt_project.yml").write_text("{name: trivial, profile: trivial}")
    (project / "profiles.yml").write_text("trivial: {target: dev, outputs: {dev: {type: duckdb, path: one.duckdb}}}")
    builds = [run(PROGRAMS / "dbt", "build", "--no-send-anonymous-usage-stats", folder=project) for _ in range(4)]
    yield Result(f"`run`, one new day: {bank}", ours, "`dbt build`", typical(builds[1:]), max_time=3, notes=steps)


def _beside(lab: Lab, bank: Bank, other: Bank, max_time: float) -> Result:
    (ours, steps), (theirs, their_steps) = _usual_day(lab, bank), _usual_day(lab, other)
    notes = f"{steps}. Beside: {their_steps}"
    return Result(f"`run`, one new day: {bank}", ours, str(other), theirs, max_time=max_time, notes=notes)


@contextmanager
def _core_kept_busy() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


def _new_days(lab: Lab, bank: Bank) -> list[date]:
    return [bank.last_day + timedelta(1 + number) for number in range(1 + lab.repeats)]


def _time_days(lab: Lab, bank: Bank) -> tuple[Cost, str]:
    """A steady day's cost and its steps' times. The first new day, which warms the caches, does not count."""
    files = lab.files(bank)
    workspace = lab.copy(lab.prepared(bank))
    costs, steps = [], defaultdict(list)
    last_run = "select run_id from risk.runs order by started_at desc limit 1"
    for day in _new_days(lab, bank):
        for table in TABLES:
            shutil.copy(files / table / f"{day}.parquet", workspace / "inbox" / table)
        costs.append(fraudmart(workspace, "run"))
        for row in query(workspace, f"select * from risk.runs where run_id = ({last_run}) order by position"):
            steps[row["step"]].append(row["seconds"])
    shown = (f"{step} {median_low(seconds[1:]):.2f} s" for step, seconds in steps.items() if step != "run")
    return typical(costs[1:]), "; ".join(shown)


_usual_day = cache(_time_days)
