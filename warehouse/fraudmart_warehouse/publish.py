"""Writes the risk views to a file of their own, which BI tools may hold open while the warehouse is rebuilt."""

import os
import shutil
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import duckdb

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
    last_scored = warehouse.value(f"select max(day) from {warehouse.ml}.scored_days")
    with closing(engine.connection.cursor() if isinstance(engine, DuckEngine) else duckdb.connect()) as writer:
        # BI drivers embed older DuckDB releases, which cannot open a newer storage format.
        writer.execute(f"attach {text(folder / FILE_NAME)} as draft (storage_version 'v1.0.0')")
        try:
            writer.execute("begin; create schema draft.risk")
            for view in views:
                name = view["name"]
                query = f"select * from {warehouse.risk}.{name}"
                if name in WINDOWED and last_scored:
                    query += (
                        f" where {WINDOWED[name]} > date '{last_scored - timedelta(warehouse.settings.publish_days)}'"
                    )
                if not isinstance(engine, DuckEngine):
                    writer.register("fetched", engine.read(query))
                    query = "from fetched"
                table = f"draft.risk.{name}"
                writer.execute(f"create table {table} as {query}")
                comments = [f"comment on table {table} is {text(view['description'])}"] + [
                    f"comment on column {table}.{quoted(column)} is {text(details['description'])}"
                    for column, details in view["columns"].items()
                ]
                writer.execute(";".join(comments))
                if warehouse.settings.publish_parquet:
                    writer.execute(f"copy {table} to {text(folder / f'{name}.parquet')}")
            # Detaching would pass over a checkpoint that failed, as on a full disk.
            writer.execute("commit; checkpoint draft")
        finally:
            engine.connection.execute("detach draft") if isinstance(engine, DuckEngine) else None
