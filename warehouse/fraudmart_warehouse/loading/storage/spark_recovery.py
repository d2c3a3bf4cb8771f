"""Changing the partitions of earlier batches on Spark, in steps that can be taken up again after a kill."""

import json
from collections.abc import Collection
from dataclasses import replace
from typing import cast

from fraudmart_warehouse.engines import spark_files
from fraudmart_warehouse.engines.spark import SparkEngine, explained
from fraudmart_warehouse.loading.storage.interface import same
from fraudmart_warehouse.workspace.tables import REJECTS, InputTable, input_tables, python_tables
from fraudmart_warehouse.workspace.warehouse import Warehouse

SUPERSEDED = "raw.superseded"
RESTORED = "raw.restored_rows"
"""Shaped like `raw.superseded`, and there only until its rows are back in their tables."""
_COPY = "raw.rewritten_rows"


@explained()
def recover(warehouse: Warehouse) -> None:
    """Drop the batches that were not committed, and complete those that were."""
    engine = cast(SparkEngine, warehouse.engine)
    # This runs before an upgrade, when tables and columns may be missing.
    present = {f"raw.{row['tableName']}" for row in engine.rows("show tables in raw")}
    if _COPY in present:
        _finish_rewrite(warehouse, engine)
    last = warehouse.value("select coalesce(max(batch), 0) from raw.loads")
    batched = [name for name, columns in python_tables().items() if "_batch" in columns]
    changing: set[int] = set()
    for relation in present.intersection([*batched, RESTORED]):
        batches = set(map(int, engine.partitions(relation)))
        engine.drop_partitions(relation, "_batch", [str(batch) for batch in batches if batch > last])
        if relation in (SUPERSEDED, RESTORED):
            changing |= {batch for batch in batches if batch <= last}
    done = int(warehouse.mark("replaced_batch") or 0) if changing else 0
    for batch in sorted(each for each in changing if each > done):
        _apply(warehouse, engine, batch)
        warehouse.set_mark("replaced_batch", str(batch))
    if RESTORED in present:
        engine.execute(f"drop table {RESTORED}")
    # These are created with their rows, so a killed command may leave files that the catalog does not know.
    of_dbt = [f"{warehouse.state}.{name}" for name in ("input_changes", "late_parties", "next_day_customers")]
    for relation in (RESTORED, _COPY, *of_dbt, f"{warehouse.marts}.ring_money"):
        spark_files.remove_unlisted_table(engine.spark, relation)


def from_json(relation: str, table: InputTable, condition: str) -> str:
    columns = (
        f"cast(get_json_object(content, '$.{name}') as {type}) as {name}" for name, type in table.columns.items()
    )
    return f"(select {', '.join(columns)} from {relation} where {condition} and table_name = '{table.name}')"


def after_batch(engine: SparkEngine, table: InputTable, batch: int) -> str:
    """A table without the rows that a batch removes and with those that it restores, even if that was done already."""
    stored = f"select {', '.join(table.columns)} from raw.{table.name} as stored"
    kept = f"{stored} anti join {_changed(engine, table, batch)} as new on {same([*table.identity, '_batch'])}"
    restored = f"union all select * from {from_json(RESTORED, table, f'_batch = {batch}')}"
    return f"({kept} {restored if engine.columns(RESTORED) else ''})"


def rewrite(warehouse: Warehouse, relation: str, batches: Collection[int], rows: str) -> None:
    """Replace these partitions with their rows in `rows`. Overwriting is not one step, so they are copied first."""
    engine = cast(SparkEngine, warehouse.engine)
    engine.create(_COPY, engine.columns(relation))
    listed = ", ".join(map(str, batches))
    engine.execute(f"insert overwrite {_COPY} by name select * from {rows} where _batch in ({listed})")
    warehouse.set_mark("rewriting", json.dumps([relation, sorted(batches)]))
    _finish_rewrite(warehouse, engine)


def _finish_rewrite(warehouse: Warehouse, engine: SparkEngine) -> None:
    if complete_copy := warehouse.mark("rewriting"):
        relation, batches = json.loads(complete_copy)
        engine.execute(f"insert overwrite {relation} by name select * from {_COPY}")
        engine.drop_partitions(relation, "_batch", set(map(str, batches)) - set(engine.partitions(_COPY)))
        warehouse.set_mark("rewriting", "")
    engine.execute(f"drop table {_COPY}")


def _lists(engine: SparkEngine) -> list[str]:
    return [SUPERSEDED, RESTORED] if engine.columns(RESTORED) else [SUPERSEDED]


def _changed(engine: SparkEngine, table: InputTable, batch: int) -> str:
    queries = (f"select * from {from_json(each, table, f'_batch = {batch}')}" for each in _lists(engine))
    return f"({' union all '.join(queries)})"


def _apply(warehouse: Warehouse, engine: SparkEngine, batch: int) -> None:
    names = " union ".join(f"select distinct table_name from {each} where _batch = {batch}" for each in _lists(engine))
    for row in engine.rows(names):
        table = (input_tables() | {REJECTS.name: REJECTS})[row["table_name"]]
        present = engine.columns(f"raw.{table.name}")
        table = replace(table, columns={name: type for name, type in table.columns.items() if name in present})
        touched = engine.rows(f"select distinct _batch from {_changed(engine, table, batch)}")
        rewrite(warehouse, f"raw.{table.name}", [each["_batch"] for each in touched], after_batch(engine, table, batch))
