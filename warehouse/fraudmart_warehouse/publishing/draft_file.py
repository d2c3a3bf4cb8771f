"""The next published file, while it is being written."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import duckdb

from fraudmart_warehouse.card_numbers import masked_columns, masked_text
from fraudmart_warehouse.dbt.manifest import Node, models_by_name
from fraudmart_warehouse.engines.duck import DuckEngine, quoted, text
from fraudmart_warehouse.publishing.file_tables import PublishedFile, opened
from fraudmart_warehouse.workspace.masking import masking_key
from fraudmart_warehouse.workspace.warehouse import Warehouse

# Row-level views and the column by which `publish_days` bounds them. The aggregates are published whole.
WINDOWED = {
    "transaction_risk": "day",
    "replaced_scores": "day",
    "alerts": "alert_date",
    "withdrawn_alerts": "alert_date",
}
FREE_TEXT = ("message", "merchant_name", "reasons", "reviewer", "notes", "details")
# The one view so large that its unchanged days are neither written nor digested again.
SCORES = "transaction_risk"

ScoredDay = dict[str, str]
"""The `checksum` of a day's scores in the warehouse, and perhaps the `digest` of them as they were published."""


class DraftFile:
    def __init__(self, warehouse: Warehouse, path: Path) -> None:
        self.path = path
        self._warehouse = warehouse
        self._key = masking_key(warehouse)
        self.scored_days: dict[str, ScoredDay] = {}
        self._copied_days: dict[str, ScoredDay] = {}
        models = models_by_name(warehouse.workspace)
        self._views = {name: node for name, node in models.items() if node["fqn"][:2] == ["fraudmart", "risk"]}

    def start_from(self, last_file: Path, unchanged_days: dict[str, ScoredDay]) -> None:
        """Copying a file is much quicker than writing its scores again."""
        shutil.copyfile(last_file, self.path)
        self._copied_days = unchanged_days

    def write_views(self) -> None:
        warehouse = self._warehouse
        last_scored = warehouse.value(f"select max(day) from {warehouse.ml}.scored_days") or date(1900, 1, 1)
        in_window = f"> date '{last_scored - timedelta(warehouse.settings.publish_days)}'"
        self.scored_days = self._survey_scores(f"day {in_window}")
        kept = {day: each for day, each in self._copied_days.items() if each["checksum"] == self._checksum(day)}
        self.scored_days |= kept
        grown = self._days_with_only_late_rows([day for day in self._copied_days if day not in kept])
        with self._writer() as writer:
            for name, view in self._views.items():
                if name == SCORES and (kept or grown):
                    self._renew_scores(writer, kept, grown)
                else:
                    self._write(writer, view, f"{WINDOWED[name]} {in_window}" if name in WINDOWED else "true")

    def end_run(self, last_step: dict[str, Any]) -> None:
        """A reader can see this file only if the run that wrote it got to its end, so it shows the run as ended."""
        names, values = ", ".join(last_step), list(last_step.values())
        with self._writer() as writer:
            self._write(writer, self._views["runs"], "true")
            self.path.with_name("runs.parquet").unlink(missing_ok=True)
            writer.execute(f"insert into draft.risk.runs ({names}) values ({', '.join('?' * len(values))})", values)
            writer.execute(
                "update draft.risk.runs set run_outcome = ? where run_id = ?",
                [last_step["outcome"], last_step["run_id"]],
            )

    def write_parquet(self) -> list[Path]:
        files = [self.path.with_name(f"{name}.parquet") for name in self._views]
        with self._writer() as writer:
            for file in (each for each in files if not each.exists()):
                writer.execute(f"copy draft.risk.{file.stem} to {text(file)}")
        return files

    def opened(self) -> AbstractContextManager[PublishedFile]:
        return opened(self.path, self._warehouse.settings.memory_limit)

    def digests(self, file: PublishedFile) -> dict[str, dict[str, str]]:
        """By table and day."""
        known = {day: each["digest"] for day, each in self.scored_days.items() if "digest" in each}
        found = {name: file.digests(table, known if name == SCORES else ()) for name, table in file.tables.items()}
        for day, digest in found[SCORES].items():
            self.scored_days[day]["digest"] = digest
        return found | {SCORES: known | found[SCORES]}

    def _checksum(self, day: str) -> str | None:
        return self.scored_days.get(day, {}).get("checksum")

    def _write(self, writer: duckdb.DuckDBPyConnection, view: Node, wanted: str) -> None:
        table = f"draft.risk.{view['name']}"
        writer.execute(f"create or replace table {table} as {self._rows(writer, view['name'], wanted)}")
        for column in (name for name in FREE_TEXT if name in view["columns"] and self._key is not None):
            suspects = f"select distinct {column} from {table} where regexp_matches({column}, '[0-9 -]{{13}}')"
            for (value,) in writer.execute(suspects).fetchall():
                writer.execute(f"update {table} set {column} = ? where {column} = ?", [masked_text(value), value])
        comments = [f"comment on table {table} is {text(view['description'])}"] + [
            f"comment on column {table}.{quoted(column)} is {text(details['description'])}"
            for column, details in view["columns"].items()
        ]
        writer.execute(";".join(comments))

    def _survey_scores(self, in_window: str) -> dict[str, ScoredDay]:
        """The log of scores misses a row that was changed in place, as an erased id is. A quick checksum finds it."""
        view = f"{self._warehouse.risk}.{SCORES}"
        engine = self._warehouse.engine
        columns = ", ".join(map(engine.quoted, engine.columns(view)))
        found = engine.rows(f"select day, sum(hash({columns})) as checksum from {view} where {in_window} group by day")
        return {str(each["day"]): {"checksum": str(each["checksum"])} for each in found}

    def _days_with_only_late_rows(self, days: Collection[str]) -> list[str]:
        """Those of the copied days that lack nothing else. A checksum is a sum, so the two parts must add up."""
        late = self._survey_scores(self._is_late_row(days)) if days else {}
        return [
            day
            for day, each in late.items()
            if str(int(self._copied_days[day]["checksum"]) + int(each["checksum"])) == self._checksum(day)
        ]

    def _is_late_row(self, days: Collection[str]) -> str:
        """Scored since the copy was made. Such a row waits for a queue that is later than any day in it."""
        return f"""{_is_among(days)} and transaction_id in (
            select transaction_id from {self._warehouse.ml}.transaction_scores
            where {_is_among(days)} and queue_day > date {text(max(self._copied_days))}
        )"""

    def _renew_scores(self, writer: duckdb.DuckDBPyConnection, kept: Collection[str], grown: Collection[str]) -> None:
        writer.execute(f"delete from draft.risk.{SCORES} where not {_is_among([*kept, *grown])}")
        missing = [day for day in self.scored_days if day not in kept and day not in grown]
        for wanted in [self._is_late_row(grown)] * bool(grown) + [_is_among(missing)]:
            writer.execute(f"insert into draft.risk.{SCORES} {self._rows(writer, SCORES, wanted)}")

    def _rows(self, writer: duckdb.DuckDBPyConnection, name: str, wanted: str) -> str:
        """A query that the writer can run."""
        engine, view = self._warehouse.engine, f"{self._warehouse.risk}.{name}"
        source = f"{view} where {wanted}"
        if not isinstance(engine, DuckEngine):
            writer.register("fetched", engine.read(f"select * from {source}"))
            source = "fetched"
        return f"select {masked_columns(list(engine.columns(view)), self._key)} from {source}"

    @contextmanager
    def _writer(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """A connection with the new file attached as `draft`. On DuckDB it also sees the warehouse."""
        engine = self._warehouse.engine
        with engine.cursor() if isinstance(engine, DuckEngine) else duckdb.connect() as writer:
            # BI drivers embed older DuckDB releases, which cannot open a newer storage format.
            writer.execute(f"attach {text(self.path)} as draft (storage_version 'v1.0.0')")
            writer.execute("begin; create schema if not exists draft.risk")
            yield writer
            # Detaching alone would pass over a checkpoint that failed, as on a full disk.
            writer.execute("commit; checkpoint draft; detach draft")


def _is_among(days: Collection[str]) -> str:
    return f"day in ({', '.join(f'date {text(day)}' for day in days)})" if days else "false"
