"""Writes the risk views to a file of their own, which BI tools may hold open while the warehouse is rebuilt."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from fraudmart_warehouse.atomic_write import put_in_place
from fraudmart_warehouse.progress import Progress
from fraudmart_warehouse.publishing.destinations import send
from fraudmart_warehouse.publishing.draft_file import DraftFile, ScoredDay
from fraudmart_warehouse.workspace.warehouse import Warehouse

FILE_NAME = "fraudmart.duckdb"


def publish(warehouse: Warehouse, progress: Progress = lambda _: None, afresh: bool = False) -> Path:
    """To the file, and wherever else the settings say. With `afresh`, unchanged days are written again too."""
    with publishing(warehouse, afresh) as draft:
        draft.write_views()
        failure = send(warehouse, draft, progress, afresh)
    progress(f"Published {published_file(warehouse)}")
    if failure:
        raise failure
    return published_file(warehouse)


def published_file(warehouse: Warehouse) -> Path:
    return warehouse.workspace.published / FILE_NAME


@contextmanager
def publishing(warehouse: Warehouse, afresh: bool = False) -> Iterator[DraftFile]:
    """A draft that takes the published file's place, unless the block fails."""
    file = published_file(warehouse)
    folder = file.with_name(".draft")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        draft = DraftFile(warehouse, folder / FILE_NAME)
        if not afresh and file.exists() and warehouse.mark("published_file") == _stamp(warehouse):
            draft.start_from(file, _days_not_scored_again(warehouse))
        yield draft
        for parquet in draft.write_parquet() if warehouse.settings.publish_parquet else ():
            put_in_place(parquet, file.with_name("parquet") / parquet.name, like_folder=True)
        # A BI tool that wrote to the old file leaves a log of it, which DuckDB would replay on the new one.
        file.with_name(f"{FILE_NAME}.wal").unlink(missing_ok=True)
        put_in_place(draft.path, file, like_folder=True)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    with warehouse.engine.atomic():
        warehouse.set_mark("published_scores", warehouse.mark("scores") or "0")
        warehouse.set_mark("published_days", json.dumps(draft.scored_days, sort_keys=True))
        warehouse.set_mark("published_file", _stamp(warehouse))
        warehouse.set_mark("published", results_state(warehouse))


def results_state(warehouse: Warehouse) -> str:
    """Differs whenever there could be something new to score or publish."""
    tables = [f"{warehouse.ml}.{name}" for name in ("models", "model_events", "score_changes")]
    sizes = ", ".join(f"(select count(*) from {table}) as size_{at}" for at, table in enumerate(tables))
    (found,) = warehouse.engine.rows(f"select {sizes}, count(*) as builds from {warehouse.state}.builds")
    return repr([*found.values(), warehouse.mark("project")])


def _stamp(warehouse: Warehouse) -> str:
    status = published_file(warehouse).stat()
    return f"{status.st_size} {status.st_mtime_ns} {warehouse.mark('project')}"


def _days_not_scored_again(warehouse: Warehouse) -> dict[str, ScoredDay]:
    since = warehouse.mark("published_scores") or 0
    first = warehouse.value(
        f"select min(day) from {warehouse.ml}.score_changes where score_change_id > {since} and reason != 'late_rows'"
    )
    days = json.loads(warehouse.mark("published_days") or "{}")
    return {day: each for day, each in days.items() if date.fromisoformat(day) < (first or date.max)}
