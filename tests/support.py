"""Ways to drive the real CLI from a test, and the simulated bank that tests share."""

import io
import json
import os
import shutil
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import duckdb
import polars as pl
import yaml
from filelock import FileLock

from fraudmart_cli.main import main
from fraudmart_models.simulation.bank import TABLES, BankSpec, simulate
from fraudmart_warehouse.opening import create_workspace, reading
from fraudmart_warehouse.workspace.folder import Workspace

BANK = BankSpec(customers=1_200, days=75)
AS_OF = BANK.start + timedelta(50)


@dataclass
class Result:
    code: int
    out: str
    err: str


def cli(workspace, *arguments, code=0):
    """Run a command in this process, on a workspace or its folder, and check its exit code."""
    folder = workspace.project_file.parent if hasattr(workspace, "project_file") else workspace
    out, err, seen = io.StringIO(), io.StringIO(), 0
    with (
        mock.patch.object(sys, "argv", ["fraudmart", *map(str, arguments)]),
        mock.patch.dict("os.environ", FRAUDMART_WORKSPACE=str(folder)),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            seen = stop.code or 0
    assert seen == code, f"exit {seen}\n{out.getvalue()}\n{err.getvalue()}"
    return Result(seen, out.getvalue(), err.getvalue())


def query(workspace, sql):
    return json.loads(cli(workspace, "sql", sql, "--format", "json").out)


def table(workspace, sql, published=False):
    """A query's result with its exact types, from the warehouse or from the published file."""
    if published:
        with duckdb.connect(workspace.published / "fraudmart.duckdb", read_only=True) as file:
            return file.sql(sql).pl()
    with reading(workspace.root) as warehouse:
        return pl.DataFrame(warehouse.engine.read(sql))


def dbt(project, *arguments, fails=False):
    """Run a bare dbt command in this process. Returns what it printed."""
    from dbt.cli.main import dbtRunner

    from fraudmart_warehouse.dbt.gateway import _released

    said = []
    with chdir(project), _released():
        runner = dbtRunner(
            callbacks=[lambda event: said.append(event.info.msg) if event.info.level != "debug" else None]
        )
        outcome = runner.invoke([*arguments, "--no-use-colors", "--log-level=none", "--no-send-anonymous-usage-stats"])
    text = "\n".join([*said, str(outcome.exception or "")])
    assert outcome.success != fails, text[-3000:]
    return text


def made_once(name, make):
    """A workspace that all test processes share. Whichever needs it first calls `make` on its folder."""
    folder = Path(os.environ["FRAUDMART_TEST_SHARED"], name)
    with FileLock(f"{folder}.lock"):
        if not (done := folder.with_name(f"{name}.done")).exists():
            shutil.rmtree(folder, ignore_errors=True)
            make(folder)
            done.touch()
    return Workspace(folder)


def bank_in(folder, like):
    return Workspace(shutil.copytree(like.root, folder, dirs_exist_ok=True))


def new_workspace(folder, **settings):
    """An empty workspace that dbt has parsed and built already, which saves each test some seconds."""
    name = "-".join(["empty", *(f"{name}={value}" for name, value in settings.items())])
    return bank_in(folder, like=made_once(name, lambda shared: cli(create_workspace(shared, **settings), "build")))


def configure(workspace, **settings):
    project = yaml.safe_load(workspace.project_file.read_text())
    project["vars"]["fraudmart"].update(settings)
    workspace.project_file.write_text(yaml.safe_dump(project))


@cache
def simulated(spec):
    bank = simulate(spec)
    return {name: getattr(bank, name) for name in TABLES}


def with_incoming_legs(transactions):
    """Half of the transfers are also on their receiver's statement, some of them a day later."""
    legs = transactions.filter(pl.col("payee_id").is_not_null(), pl.int_range(pl.len()) % 2 == 0).with_columns(
        pl.col("occurred_at") + pl.duration(days=pl.int_range(pl.len()) % 3 // 2),
        -pl.col("amount"),
        customer_id="payee_id",
        payee_id="customer_id",
        transaction_id="in " + pl.col("transaction_id"),
    )
    return pl.concat([transactions, legs])


def load_frames(workspace, frames, *options):
    """Load frames, or lists of rows, by table name."""
    with TemporaryDirectory() as folder:
        for name, rows in frames.items():
            if len(rows):
                pl.DataFrame(rows).write_parquet(path := Path(folder, f"{name}.parquet"))
                cli(workspace, "load", name, path, *options)


def known_between(frames, start=None, end=None):
    """The part of a simulated bank that became known from `start` up to, but without, `end`."""

    def cut(rows, column):
        after = pl.col(column) >= start if start else pl.lit(True)
        return rows.filter(after, pl.col(column) < end if end else pl.lit(True))

    transactions = cut(frames["transactions"], "occurred_at")
    return {
        "transactions": transactions,
        "decisions": frames["decisions"].join(transactions, "transaction_id", "semi"),
        "labels": cut(frames["labels"], "reported_at"),
        "customers": cut(frames["customers"], "opened_at"),
        "links": cut(frames["links"], "known_at"),
    }


def deliver(workspace, frames, name):
    for folder, rows in frames.items():
        if len(rows):
            rows.write_parquet(workspace.inbox / folder / f"{name}.parquet")


def records(workspace):
    """All that scoring has written, in a fixed order."""
    return {
        name: table(workspace, f"from ml.{name} order by all")
        for name in ("transaction_scores", "drop_scores", "alerts", "ring_members")
    }
