"""The daily job's files: from `inbox/TABLE/` into the warehouse, and then to `archive/TABLE/`."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from fraudmart_warehouse.errors import FraudmartError
from fraudmart_warehouse.loading.paths import files_in
from fraudmart_warehouse.loading.result import LoadResult
from fraudmart_warehouse.tables import input_tables

if TYPE_CHECKING:
    from fraudmart_warehouse.warehouse import Warehouse


def load_inbox(warehouse: Warehouse, progress: Callable[[str], None]) -> list[LoadResult]:
    """Load each file by itself, in order of name. A refused file stays where it is, and stops the job.

    A file is moved only once its rows are committed. After a kill in between, it is loaded again and adds nothing.
    """
    inbox, results = warehouse.workspace.inbox, []
    for table, path in waiting_files(inbox, progress):
        from fraudmart_warehouse.loading.loader import load

        before = _stamp(path)
        try:
            result = load(warehouse, table, [path])
        except FraudmartError as error:
            raise FraudmartError(
                f"{error}\nThe file is still in the inbox. To give `run` an option, "
                f"pass it once to `fraudmart load {table} FILE --save`."
            ) from None
        for each in (result, *result.others):
            progress("\n  ".join([f"{path.name} -> {each}", *each.notes]))
            results.append(each)
        if _stamp(path) == before:
            _archive(path, warehouse.workspace.root / "archive" / path.relative_to(inbox))
        else:
            progress(f"Warning: {path} changed while it was read, so it stays in the inbox for the next run.")
    return results


def waiting_files(inbox: Path, progress: Callable[[str], None]) -> list[tuple[str, Path]]:
    """Each file with its table, in loading order. Transactions may need the rates that came with them."""
    by_table: dict[str, list[Path]] = {name: [] for name in ("rates", *input_tables())}
    for path in files_in(inbox):
        folder, *below = path.relative_to(inbox).parts
        if below and folder in by_table:
            by_table[folder].append(path)
        else:
            progress(f"Warning: {path} was not loaded. Move it to a table's folder: {', '.join(input_tables())}.")
    return [(table, path) for table, paths in by_table.items() for path in paths]


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _archive(path: Path, target: Path) -> None:
    """A second `day.csv.gz` becomes `day~2.csv.gz`."""
    stem, dot, suffixes = target.name.partition(".")
    numbers = count(2)
    while target.exists():
        target = target.with_name(f"{stem}~{next(numbers)}{dot}{suffixes}")
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(path, target)
