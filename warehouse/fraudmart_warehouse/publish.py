"""Writes the risk views to a file of their own, which BI tools may hold open while the warehouse is rebuilt."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

import duckdb

from fraudmart_warehouse.engines import Engine
from fraudmart_warehouse.engines.duck import DuckEngine, quoted, text
from fraudmart_warehouse.warehouse import Warehouse

FILE_NAME = "fraudmart.duckdb"
# Row-level views and the column by which `publish_days` bounds them. The aggregates are published whole.
WINDOWED = {"transaction_risk": "day", "alerts": "alert_date"}


def publish(warehouse: Warehouse) -> Path:
    """Everything is written to the side and then renamed, so a reader sees the old file or the new one."""
    folder = warehouse.workspace.published
    draft = folder / ".draft"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        _write(warehouse, draft)
        for file in sorted(draft.glob("*.parquet")):
            put_in_place(file, folder / "parquet" / file.name)
        put_in_place(draft / FILE_NAME, folder / FILE_NAME)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return folder / FILE_NAME


def put_in_place(draft: Path, target: Path) -> None:
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    target.parent.mkdir(parents=True, exist_ok=True)
    draft.replace(target)


def _write(warehouse: Warehouse, folder: Path) -> None:
    engine = warehouse.engine
    views = [node for node in warehouse.workspace.nodes().values() if node["fqn"][:2] == ["fraudmart", "risk"]]
    with _draft_database(engine, folder / FILE_NAME) as writer:
        for view in views:
            table, query = f"draft.risk.{view['name']}", _query(warehouse, view["name"])
            if not isinstance(engine, DuckEngine):
                writer.register("fetched", engine.read(query))
                query = "from fetched"
            writer.execute(f"create table {table} as {query}")
            comments = [f"comment on table {table} is {text(view['description'])}"] + [
                f"comment on column {table}.{quoted(column)} is {text(details['description'])}"
                for column, details in view["columns"].items()
            ]
            writer.execute(";".join(comments))
            if warehouse.settings.publish_parquet:
                writer.execute(f"copy {table} to {text(folder / (view['name'] + '.parquet'))}")


def _query(warehouse: Warehouse, view: str) -> str:
    everything = f"select * from {warehouse.risk}.{view}"
    last_scored = view in WINDOWED and warehouse.value(f"select max(day) from {warehouse.ml}.scored_days")
    if not last_scored:
        return everything
    return f"{everything} where {WINDOWED[view]} > date '{last_scored - timedelta(warehouse.settings.publish_days)}'"


@contextmanager
def _draft_database(engine: Engine, path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection with the new file attached as `draft`. On DuckDB it also sees the warehouse."""
    with engine.connection.cursor() if isinstance(engine, DuckEngine) else duckdb.connect() as writer:
        # BI drivers embed older DuckDB releases, which cannot open a newer storage format.
        writer.execute(f"attach {text(path)} as draft (storage_version 'v1.0.0'); begin; create schema draft.risk")
        yield writer
        # Detaching alone would pass over a checkpoint that failed, as on a full disk.
        writer.execute("commit; checkpoint draft; detach draft")
