"""Copies a simulated bank's day-partitioned Parquet with one thing altered: `late|uuids SOURCE TARGET HISTORY_DAYS`."""

import shutil
import sys
from pathlib import Path

import duckdb

LATE_PERCENT = 1
MOST_DAYS_LATE = 20
IDS = ("transaction_id", "customer_id", "payee_id", "merchant_id")


def with_late_rows(source: Path, target: Path, history_days: int) -> None:
    """After the history, some of each file's transactions took place on earlier days."""
    shutil.copytree(source, target, dirs_exist_ok=True)
    draw = "md5_number_lower(transaction_id)"
    days_late = f"if({draw} % 100 < {LATE_PERCENT}, 1 + {draw} // 100 % {MOST_DAYS_LATE}, 0)::int"
    for path in sorted((source / "transactions").glob("*.parquet"))[history_days:]:
        rows = duckdb.read_parquet(str(path)).select(f"* replace (occurred_at - to_days({days_late}) as occurred_at)")
        rows.write_parquet(str(target / path.relative_to(source)))


def with_uuids(source: Path, target: Path, _history_days: int) -> None:
    for path in source.glob("*/*.parquet"):
        rows = duckdb.read_parquet(str(path))
        ids = ", ".join(f"md5({name})::uuid::varchar as {name}" for name in IDS if name in rows.columns)
        (target / path.parent.name).mkdir(exist_ok=True)
        rows.select(f"* replace ({ids})").write_parquet(str(target / path.relative_to(source)))


if __name__ == "__main__":
    alteration, source, target, days = sys.argv[1:]
    {"late": with_late_rows, "uuids": with_uuids}[alteration](Path(source), Path(target), int(days))
